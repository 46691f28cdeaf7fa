package db

import (
	"database/sql"

	"github.com/catflap/catflap/db/model"
)

const connectionColumns = `id, namespace, definition, client_secret, revision, applied_digest`

func connectionFields(c *model.Connection) []any {
	return []any{&c.ID, &c.Namespace, asJSON(&c.ConnectionDefinition), &c.SealedSecret, &c.Revision, &c.AppliedDigest}
}

// EveryConnection lists the connections of all namespaces.
func (tx *Tx) EveryConnection() ([]model.Connection, error) {
	return all(tx, connectionFields, `SELECT `+connectionColumns+` FROM connections ORDER BY namespace, name`)
}

// Connections lists a namespace's connections by name.
func (tx *Tx) Connections(namespace string) ([]model.Connection, error) {
	return all(tx, connectionFields, `SELECT `+connectionColumns+` FROM connections WHERE namespace = ? ORDER BY name`,
		namespace)
}

// Connection finds a connection of a namespace.
func (tx *Tx) Connection(namespace, name string) (model.Connection, error) {
	found, err := one(tx, connectionFields,
		`SELECT `+connectionColumns+` FROM connections WHERE namespace = ? AND name = ?`, namespace, name)
	return found, orMissing(err, model.Kind("connection"), name)
}

// ConnectionByID finds a connection of any namespace.
func (tx *Tx) ConnectionByID(id string) (model.Connection, error) {
	found, err := one(tx, connectionFields, `SELECT `+connectionColumns+` FROM connections WHERE id = ?`, id)
	return found, orMissing(err, model.Kind("connection"), id)
}

// SaveConnection creates or replaces a connection.
func (tx *Tx) SaveConnection(c *model.Connection) error {
	tx.watchConnection(c.Namespace, c.Name)
	return tx.changeConnections(`INSERT INTO connections (name, `+connectionColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET definition = excluded.definition, client_secret = excluded.client_secret,
			revision = excluded.revision, applied_digest = excluded.applied_digest`,
		c.Name, c.ID, c.Namespace, asJSON(&c.ConnectionDefinition),
		sql.Null[[]byte]{V: c.SealedSecret, Valid: len(c.SealedSecret) > 0}, c.Revision, c.AppliedDigest)
}

// DeleteConnection removes a connection with its grants.
func (tx *Tx) DeleteConnection(c *model.Connection) error {
	tx.watchConnection(c.Namespace, c.Name)
	return tx.changeConnections(`DELETE FROM connections WHERE id = ?`, c.ID)
}

// namesConnection is how a stored route or upstream names a connection. No name needs escaping in JSON.
func namesConnection(c *model.Connection) string { return escapeLike(`"connection":"` + c.Name + `"`) }

// ConnectionUpstreams lists the upstreams that use a connection.
func (tx *Tx) ConnectionUpstreams(c *model.Connection) (using []model.Upstream, err error) {
	found, err := all(tx, upstreamFields, `SELECT `+upstreamColumns+` FROM upstreams
		WHERE namespace = ? AND `+contains("definition")+` ORDER BY name`, c.Namespace, namesConnection(c))
	for _, u := range found {
		if u.Connection == c.Name {
			using = append(using, u)
		}
	}
	return using, err
}

// ConnectionServers lists the unique keys of the servers whose draft or live release has a route with a connection.
func (tx *Tx) ConnectionServers(c *model.Connection) ([]string, error) {
	return all(tx, column[string], `SELECT s.unique_key FROM servers s WHERE s.namespace = ? AND EXISTS (
		SELECT 1 FROM bindings b WHERE b.server_id = s.id AND b.release_number IN (0, s.live_release)
		AND `+contains("b.definition")+`) ORDER BY s.unique_key`, c.Namespace, namesConnection(c))
}

// ConnectionsTick is a number that changes whenever a connection or a grant does.
func (tx *Tx) ConnectionsTick() (int64, error) {
	// A deleted user takes their grants along.
	return one(tx, column[int64], `SELECT connections + people FROM catalog_clock`)
}

func (tx *Tx) changeConnections(query string, args ...any) error {
	if err := tx.exec(query, args...); err != nil {
		return err
	}
	return tx.execAndTick(`UPDATE catalog_clock SET connections = connections + 1`)
}
