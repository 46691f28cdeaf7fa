package db

import "github.com/catflap/catflap/db/model"

// AddSignIn records a sign-in, and forgets those that have expired.
func (tx *Tx) AddSignIn(token model.Hash, userID string, expiresAt model.Time) error {
	if err := tx.exec(`DELETE FROM sign_ins WHERE expires_at <= ?`, model.Now()); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO sign_ins (token_hash, user_id, expires_at) VALUES (?, ?, ?)`, token[:], userID,
		expiresAt)
}

// SignedInUser finds the user of a live sign-in.
func (tx *Tx) SignedInUser(token model.Hash) (model.User, error) {
	user, err := one(tx, userFields, "SELECT "+userColumns+` FROM sign_ins JOIN users ON users.id = user_id
		WHERE token_hash = ? AND expires_at > ? AND disabled = 0`, token[:], model.Now())
	return user, orMissing(err, model.Kind("sign-in"), model.Masked)
}

// EndSignIn ends one sign-in.
func (tx *Tx) EndSignIn(token model.Hash) error {
	return tx.exec(`DELETE FROM sign_ins WHERE token_hash = ?`, token[:])
}

// EndSignInsOf signs a user out everywhere, their OAuth clients included.
func (tx *Tx) EndSignInsOf(userID string) error {
	if err := tx.revokeAuthorizations(`user_id = ?`, userID); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM sign_ins WHERE user_id = ?`, userID)
}

// AddSetupLink records a set-up link, and forgets those that have expired.
func (tx *Tx) AddSetupLink(token model.Hash, expiresAt model.Time) error {
	if err := tx.exec(`DELETE FROM setup_links WHERE expires_at <= ?`, model.Now()); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO setup_links (token_hash, expires_at) VALUES (?, ?)`, token[:], expiresAt)
}

// SetupLinkIsLive reports whether a set-up link can still be used.
func (tx *Tx) SetupLinkIsLive(token model.Hash) (bool, error) {
	return one(tx, column[bool], `SELECT count(*) > 0 FROM setup_links WHERE token_hash = ? AND expires_at > ?`,
		token[:], model.Now())
}

// DeleteSetupLinks ends every set-up link.
func (tx *Tx) DeleteSetupLinks() error { return tx.exec(`DELETE FROM setup_links`) }
