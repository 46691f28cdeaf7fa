package db

import "github.com/catflap/catflap/db/model"

const keyColumns = `id, server_id, name, hash, scopes, tools, read_only, expires_at, rate_per_minute, applied,
	created_at, last_used_at, revoked_at, user_id`

const selectKeys = `SELECT ` + keyColumns + `,
	coalesce((SELECT users.name FROM users WHERE users.id = user_id), '') FROM access_keys`

func keyFields(k *model.Key) []any {
	return []any{
		&k.ID, &k.ServerID, &k.Name, hashColumn{&k.Hash}, asJSON(&k.Scopes), asJSON(&k.Tools), &k.ReadOnly,
		&k.ExpiresAt, &k.RatePerMinute, &k.Applied, &k.CreatedAt, &k.LastUsedAt, &k.RevokedAt, &k.UserID, &k.User,
	}
}

// Keys lists a server's keys in creation order, revoked ones included.
func (tx *Tx) Keys(serverID string) ([]model.Key, error) {
	return all(tx, keyFields, selectKeys+` WHERE server_id = ? ORDER BY id`, serverID)
}

// KeysOf lists a person's keys that are not revoked, on every server.
func (tx *Tx) KeysOf(userID string) ([]model.Key, error) {
	return all(tx, keyFields, selectKeys+` WHERE user_id = ? AND revoked_at = 0 ORDER BY id`, userID)
}

// SaveKey creates a key, or updates all but its secret, its person and its last use.
func (tx *Tx) SaveKey(k *model.Key) error {
	tx.watchKeys(k.ServerID)
	return tx.exec(`INSERT INTO access_keys (`+keyColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET name = excluded.name, scopes = excluded.scopes, tools = excluded.tools,
			expires_at = excluded.expires_at, rate_per_minute = excluded.rate_per_minute, applied = excluded.applied,
			read_only = excluded.read_only, revoked_at = excluded.revoked_at`,
		k.ID, k.ServerID, k.Name, k.Hash[:], asJSON(&k.Scopes), asJSON(&k.Tools), k.ReadOnly, k.ExpiresAt,
		k.RatePerMinute, k.Applied, k.CreatedAt, k.LastUsedAt, k.RevokedAt, k.UserID)
}

// MarkKeyUsed records when a key was last used.
func (tx *Tx) MarkKeyUsed(id string, at model.Time) error {
	return tx.exec(`UPDATE access_keys SET last_used_at = ? WHERE id = ? AND last_used_at < ?`, at, id, at)
}
