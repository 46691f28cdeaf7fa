package db

import "github.com/catflap/catflap/db/model"

const authorizationColumns = `id, user_id, server_id, client_id, client_name, redirect_uri, scopes, code_challenge,
	generation, created_at, refreshed_at, expires_at`

func authorizationFields(a *model.Authorization) []any {
	return []any{
		&a.ID, &a.UserID, &a.ServerID, &a.ClientID, &a.ClientName, &a.RedirectURI, asJSON(&a.Scopes), &a.CodeChallenge,
		&a.Generation, &a.CreatedAt, &a.RefreshedAt, &a.ExpiresAt,
	}
}

// AddAuthorization records a consent, and forgets those that have expired.
func (tx *Tx) AddAuthorization(a *model.Authorization) error {
	if err := tx.exec(`DELETE FROM authorizations WHERE expires_at <= ?`, model.Now()); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO authorizations (`+authorizationColumns+`, revoked)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)`,
		a.ID, a.UserID, a.ServerID, a.ClientID, a.ClientName, a.RedirectURI, asJSON(&a.Scopes), a.CodeChallenge,
		a.Generation, a.CreatedAt, a.RefreshedAt, a.ExpiresAt)
}

// Authorization finds one that is neither revoked nor expired.
func (tx *Tx) Authorization(id string) (model.Authorization, error) {
	found, err := one(tx, authorizationFields, `SELECT `+authorizationColumns+` FROM authorizations
		WHERE id = ? AND revoked = 0 AND expires_at > ?`, id, model.Now())
	return found, orMissing(err, model.Kind("sign-in"), id)
}

// AuthorizationsOf lists a person's that are neither revoked nor expired, the last used first.
func (tx *Tx) AuthorizationsOf(userID string) ([]model.Authorization, error) {
	return all(tx, authorizationFields, `SELECT `+authorizationColumns+` FROM authorizations
		WHERE user_id = ? AND revoked <> 1 AND expires_at > ? ORDER BY refreshed_at DESC, id DESC`, userID, model.Now())
}

// RenewAuthorization saves what an exchange changes.
func (tx *Tx) RenewAuthorization(a *model.Authorization) error {
	return tx.exec(`UPDATE authorizations SET generation = ?, refreshed_at = ?, expires_at = ? WHERE id = ?`,
		a.Generation, a.RefreshedAt, a.ExpiresAt, a.ID)
}

// RevokeAuthorization ends a client's tokens and streams, in every process.
func (tx *Tx) RevokeAuthorization(id string) error { return tx.revokeAuthorizations(`id = ?`, id) }

// revokeAuthorizations keeps the rows until their access tokens have expired, even by a slow clock.
func (tx *Tx) revokeAuthorizations(condition string, value any) error {
	revoked, err := tx.change(`UPDATE authorizations SET revoked = 1, expires_at = ? WHERE revoked <> 1 AND `+condition,
		model.Now().Add(2*model.AccessTokenLifetime), value)
	if err != nil || revoked == 0 {
		return err
	}
	return tx.TickPeople()
}

// RevokedAuthorizations lists the ids of those whose access tokens may not have expired yet.
func (tx *Tx) RevokedAuthorizations() ([]string, error) {
	return all(tx, column[string], `SELECT id FROM authorizations WHERE revoked = 1 AND expires_at > ?`, model.Now())
}
