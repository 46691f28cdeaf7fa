package db

import (
	"bytes"
	"context"
	"database/sql"
	"errors"

	"github.com/catflap/catflap/db/model"
)

// Vault encrypts the credentials that the database holds. When its key is lost, only Seal and
// Open fail, and no new key is made until someone asks for one.
type Vault struct {
	// key is nil while it is lost.
	key  secretKey
	lost error
	id   []byte
	seed []byte
}

// Vault returns the data folder's vault.
func (s *Store) Vault() *Vault { return s.vault }

// Lost is nil while the key is at hand, and otherwise a coded error that gives the cause and cure.
func (v *Vault) Lost() error { return v.lost }

// Seal encrypts a credential.
func (v *Vault) Seal(plain []byte) ([]byte, error) {
	if v.lost != nil {
		return nil, v.lost
	}
	return newCipher(v.key.derive("seal")).Seal(bytes.Clone(v.id), nil, plain, nil), nil
}

// Open decrypts what Seal returned.
func (v *Vault) Open(sealed []byte) ([]byte, error) {
	if v.lost != nil {
		return nil, v.lost
	}
	body, ours := bytes.CutPrefix(sealed, v.id)
	if !ours {
		return nil, model.Errorf(model.Conflict, "db.earlier_key",
			"this credential was saved under an earlier secret key; enter it again")
	}
	plain, err := newCipher(v.key.derive("seal")).Open(nil, nil, body, nil)
	if err != nil {
		return nil, model.Errorf(model.Conflict, "db.credential_damaged",
			"this stored credential is damaged; enter it again")
	}
	return plain, nil
}

// Derive returns 32 bytes for signing: the same for one label on every process, and unrelated
// between labels. It works while the key is lost, though earlier signatures then stop matching.
func (v *Vault) Derive(label string) []byte {
	if v.lost != nil {
		return secretKey(v.seed).derive("sign " + label)
	}
	return v.key.derive("sign " + label)
}

// openVault finds the database's key, or gives a new database its first.
func (s *Store) openVault(ctx context.Context) (*Vault, error) {
	given, err := environmentKey()
	if err != nil {
		return nil, err
	}
	v, err := Get(ctx, s, (*Tx).vault)
	if errors.Is(err, sql.ErrNoRows) {
		// Inside the write, so that of several processes that start together only one makes a key.
		err = s.Write(ctx, func(tx *Tx) (err error) {
			v, err = tx.vault()
			if !errors.Is(err, sql.ErrNoRows) {
				return err
			}
			key, err := firstKey(s.dir, given)
			if err != nil {
				return model.Errorf(model.SaveFailed, "db.key_setup", "cannot set up the secret key: %v", err)
			}
			v = &Vault{id: key.id(), seed: newSecretKey()}
			return tx.exec(`INSERT INTO vault (key_id, seed) VALUES (?, ?)`, v.id, v.seed)
		})
	}
	if err != nil {
		return nil, err
	}
	v.key, v.lost = findKey(s.dir, given, v.id)
	return v, nil
}

func (tx *Tx) vault() (*Vault, error) {
	v, err := one(tx, func(v *Vault) []any { return []any{&v.id, &v.seed} }, `SELECT key_id, seed FROM vault`)
	return &v, err
}
