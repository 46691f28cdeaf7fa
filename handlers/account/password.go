package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// The cost is OWASP's recommendation for Argon2id.
const (
	hashMemoryKiB = 19 << 10
	hashPasses    = 2
	maxHashing    = 2
)

// hashPassword returns a PHC string.
func hashPassword(password string, salt []byte) string {
	key := argon2.IDKey([]byte(password), salt, hashPasses, hashMemoryKiB, 1, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$m=%d,t=%d,p=1$%s$%s", argon2.Version, hashMemoryKiB, hashPasses, encode(salt),
		encode(key))
}

// passwordMatches takes as long for an empty hash as for a real one, so that timing reveals no user names.
func passwordMatches(password, hash string) bool {
	var salt []byte
	parts := strings.Split(hash, "$")
	if len(parts) == 6 {
		salt, _ = base64.RawStdEncoding.DecodeString(parts[4]) // A damaged salt matches nothing.
	}
	return subtle.ConstantTimeCompare([]byte(hashPassword(password, salt)), []byte(hash)) == 1
}

// withHashSlot runs Argon2id work once there is room for it.
func (s *Service) withHashSlot(ctx context.Context, work func() error) error {
	select {
	case s.hashing <- struct{}{}:
		defer func() { <-s.hashing }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// credential is what a new password becomes. It is slow to make, so that happens outside any write.
type credential struct {
	hash string
	// wrap is the secret key under an administrator's password, from which a restore can recover it.
	wrap []byte
}

func (s *Service) newCredential(ctx context.Context, password string, role model.Role) (c credential, err error) {
	err = s.withHashSlot(ctx, func() error {
		c.hash = hashPassword(password, []byte(rand.Text()))
		return nil
	})
	if err == nil && role == model.Administrator {
		c.wrap, err = s.wrapKey(ctx, password)
	}
	return c, err
}

func (s *Service) wrapKey(ctx context.Context, password string) (wrap []byte, err error) {
	err = s.withHashSlot(ctx, func() error {
		wrap, err = s.store.Vault().Wrap(password)
		return err
	})
	return wrap, err
}

// missingWrap makes the wrap of an administrator who was promoted, or whose key was reset.
func (s *Service) missingWrap(ctx context.Context, user *model.User, password string) ([]byte, error) {
	has, err := db.Get(ctx, s.store, func(tx *db.Tx) (bool, error) { return tx.HasKeyWrap(wrapName(user)) })
	if err != nil || has || user.Role != model.Administrator {
		return nil, err
	}
	return s.wrapKey(ctx, password)
}

func wrapName(user *model.User) string { return "user:" + user.ID }

// save gives a user the credential, and ends the sign-ins made with the old password.
func (c credential) save(tx *db.Tx, user *model.User) error {
	user.PasswordHash = c.hash
	if err := saveAndSignOut(tx, user); err != nil {
		return err
	}
	return saveWrap(tx, user, c.wrap)
}

func saveWrap(tx *db.Tx, user *model.User, wrap []byte) error {
	if user.Role != model.Administrator {
		return nil
	}
	return tx.SaveKeyWrap(wrapName(user), wrap)
}

func saveAndSignOut(tx *db.Tx, user *model.User) error {
	if err := tx.SaveUser(user); err != nil {
		return err
	}
	if err := tx.EndSignInsOf(user.ID); err != nil {
		return err
	}
	if user.Role == model.Administrator {
		return tx.DeleteSetupLinks()
	}
	return tx.DeleteKeyWrap(wrapName(user))
}
