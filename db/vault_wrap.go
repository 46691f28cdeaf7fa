package db

import (
	"context"
	"crypto/cipher"
	"encoding/hex"
	"runtime/debug"
	"sync"

	"golang.org/x/crypto/argon2"
)

// Argon2id's costs, as OWASP recommends them. A wrap's first byte stands for this set.
const (
	wrapFormat    = 1
	wrapPasses    = 2
	wrapMemoryKiB = 19 << 10
	wrapSaltSize  = 16
)

const (
	backupTokenHolder = "backup-token"
	// backupTokenSetting marks which token is wrapped, so that Argon2 runs only when it changes.
	backupTokenSetting = "backup_token_mark"
)

// argon2Lock lets one Argon2 run at a time, which bounds the memory that it takes.
var argon2Lock sync.Mutex

func passwordCipher(password string, salt []byte) cipher.AEAD {
	argon2Lock.Lock()
	defer argon2Lock.Unlock()
	defer debug.FreeOSMemory() // An idle process would otherwise keep the 19 MiB for minutes.
	return newCipher(argon2.IDKey([]byte(password), salt, wrapPasses, wrapMemoryKiB, 1, keySize))
}

// Wrap encrypts the secret key under a password, for SaveKeyWrap. It is slow, so call it outside
// a write. It returns nil while the key is lost.
func (v *Vault) Wrap(password string) ([]byte, error) {
	if v.key == nil {
		return nil, nil
	}
	salt := randomBytes(wrapSaltSize)
	return passwordCipher(password, salt).Seal(append([]byte{wrapFormat}, salt...), nil, v.key, nil), nil
}

// unwrap returns nil when the password is not the wrap's.
func unwrap(wrap []byte, password string) secretKey {
	const header = 1 + wrapSaltSize
	if len(wrap) < header || wrap[0] != wrapFormat {
		return nil
	}
	key, _ := passwordCipher(password, wrap[1:header]).Open(nil, nil, wrap[header:], nil)
	return key
}

// SaveKeyWrap stores a holder's wrap. A nil one changes nothing: while the key is lost, the
// holder's earlier wrap may be the only way back to it.
func (tx *Tx) SaveKeyWrap(holder string, wrap []byte) error {
	if wrap == nil {
		return nil
	}
	return tx.exec(`INSERT INTO key_wraps (holder, wrap) VALUES (?, ?)
		ON CONFLICT (holder) DO UPDATE SET wrap = excluded.wrap`, holder, wrap)
}

// DeleteKeyWrap removes a holder's wrap, if there is one.
func (tx *Tx) DeleteKeyWrap(holder string) error {
	return tx.exec(`DELETE FROM key_wraps WHERE holder = ?`, holder)
}

// HasKeyWrap reports whether a holder has a wrap. Resetting the key removes them all.
func (tx *Tx) HasKeyWrap(holder string) (bool, error) {
	return one(tx, column[bool], `SELECT EXISTS (SELECT 1 FROM key_wraps WHERE holder = ?)`, holder)
}

// SetBackupToken makes token the one that unlocks the key in later snapshots; "" leaves none.
func (s *Store) SetBackupToken(ctx context.Context, token string) error {
	if s.vault.key == nil {
		return nil
	}
	var mark string
	if token != "" {
		mark = hex.EncodeToString(s.vault.key.derive("backup token " + token))
	}
	current, err := Get(ctx, s, func(tx *Tx) (string, error) { return tx.Setting(backupTokenSetting) })
	if err != nil || current == mark {
		return err
	}
	var wrap []byte
	if token != "" {
		wrap, err = s.vault.Wrap(token)
		if err != nil {
			return err
		}
	}
	return s.Write(ctx, func(tx *Tx) error {
		if err := tx.SetSetting(backupTokenSetting, mark); err != nil {
			return err
		}
		if wrap == nil {
			return tx.DeleteKeyWrap(backupTokenHolder)
		}
		return tx.SaveKeyWrap(backupTokenHolder, wrap)
	})
}
