package account

import (
	"context"
	"crypto/rand"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

const maxHashing = 2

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
		c.hash = newHash(password, []byte(rand.Text())).String()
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

// strengthen hashes a verified password again, if its hash was made at a lower cost than today's.
func (s *Service) strengthen(ctx context.Context, user *model.User, password string) error {
	stored, _ := parseHash(user.PasswordHash)
	if !stored.weak() {
		return nil
	}
	// Keeping the salt makes two sign-ins at once agree on the new hash.
	var stronger string
	err := s.withHashSlot(ctx, func() error {
		stronger = newHash(password, stored.salt).String()
		return nil
	})
	if err != nil {
		return err
	}
	verified := user.PasswordHash
	user.PasswordHash = stronger
	return s.store.Write(ctx, func(tx *db.Tx) error {
		current, err := tx.User(user.Name)
		if err != nil || current.PasswordHash != verified {
			return err
		}
		current.PasswordHash = stronger
		return tx.SaveUser(&current)
	})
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
