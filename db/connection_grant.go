package db

import "github.com/catflap/catflap/db/model"

const grantColumns = `connection_id, owner, id, version, sealed, origins, lapsed, wanted_scopes, leased_until,
	connected_at`

func grantFields(g *model.Grant) []any {
	return []any{
		&g.ConnectionID, &g.Owner, &g.ID, &g.Version, &g.Sealed, asJSON(&g.Origins), &g.Lapsed,
		asJSON(&g.WantedScopes), &g.LeasedUntil, &g.ConnectedAt,
	}
}

// ConnectionGrants lists all that were given for a connection.
func (tx *Tx) ConnectionGrants(connectionID string) ([]model.Grant, error) {
	return all(tx, grantFields, `SELECT `+grantColumns+` FROM connection_grants WHERE connection_id = ?`, connectionID)
}

// ConnectionGrant returns an owner's grant, or nil when there is none.
func (tx *Tx) ConnectionGrant(connectionID, owner string) (*model.Grant, error) {
	found, err := all(tx, grantFields,
		`SELECT `+grantColumns+` FROM connection_grants WHERE connection_id = ? AND owner = ?`, connectionID, owner)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// SaveConnectionGrant creates or replaces an owner's grant.
func (tx *Tx) SaveConnectionGrant(g *model.Grant) error {
	return tx.changeConnections(`INSERT INTO connection_grants (user_id, `+grantColumns+`)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (connection_id, owner) DO UPDATE
		SET id = excluded.id, version = excluded.version, sealed = excluded.sealed, origins = excluded.origins,
			lapsed = excluded.lapsed, wanted_scopes = excluded.wanted_scopes, leased_until = excluded.leased_until,
			connected_at = excluded.connected_at`,
		optional{&g.Owner}, g.ConnectionID, g.Owner, g.ID, g.Version, g.Sealed, asJSON(&g.Origins), g.Lapsed,
		asJSON(&g.WantedScopes), g.LeasedUntil, g.ConnectedAt)
}

// LeaseConnectionGrant stores LeasedUntil alone, which no process needs to be told of.
func (tx *Tx) LeaseConnectionGrant(g *model.Grant) error {
	return tx.exec(`UPDATE connection_grants SET leased_until = ? WHERE connection_id = ? AND owner = ?`,
		g.LeasedUntil, g.ConnectionID, g.Owner)
}

// DeleteConnectionGrant removes an owner's grant.
func (tx *Tx) DeleteConnectionGrant(connectionID, owner string) error {
	return tx.changeConnections(`DELETE FROM connection_grants WHERE connection_id = ? AND owner = ?`,
		connectionID, owner)
}

// DeleteConnectionGrants removes everyone's grant for a connection.
func (tx *Tx) DeleteConnectionGrants(connectionID string) error {
	return tx.changeConnections(`DELETE FROM connection_grants WHERE connection_id = ?`, connectionID)
}

// SavePendingSignIn replaces any sign-in that the user had begun for the connection.
func (tx *Tx) SavePendingSignIn(state string, p *model.PendingSignIn) error {
	hash := model.HashOf(state)
	return tx.exec(`INSERT INTO connection_sign_ins (connection_id, user_id, state_hash, sealed, expires_at)
		VALUES (?, ?, ?, ?, ?) ON CONFLICT (user_id, connection_id) DO UPDATE
		SET state_hash = excluded.state_hash, sealed = excluded.sealed, expires_at = excluded.expires_at`,
		p.ConnectionID, p.UserID, hash[:], p.Sealed, p.ExpiresAt)
}

// TakePendingSignIn removes and returns the sign-in that the user began with a state. It is nil for anyone else.
func (tx *Tx) TakePendingSignIn(state, userID string) (*model.PendingSignIn, error) {
	hash := model.HashOf(state)
	fields := func(p *model.PendingSignIn) []any { return []any{&p.ConnectionID, &p.UserID, &p.Sealed, &p.ExpiresAt} }
	found, err := all(tx, fields, `SELECT connection_id, user_id, sealed, expires_at FROM connection_sign_ins
		WHERE state_hash = ? AND user_id = ? AND expires_at > ?`, hash[:], userID, model.Now())
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], tx.exec(`DELETE FROM connection_sign_ins WHERE state_hash = ?`, hash[:])
}
