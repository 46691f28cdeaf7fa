package db

import "github.com/catflap/catflap/db/model"

const serverColumns = `id, namespace, unique_key, name, description, log_bodies, tool_search, live_release, revision,
	applied_digest, instructions, created_at, updated_at, result_budget`

func serverFields(s *model.Server) []any {
	return []any{
		&s.ID, &s.Namespace, &s.UniqueKey, &s.Name, &s.Description, &s.LogBodies, &s.ToolSearch, &s.LiveRelease,
		&s.Revision,
		&s.AppliedDigest, &s.Instructions, &s.CreatedAt, &s.UpdatedAt, &s.ResultBudget,
	}
}

// Servers lists a namespace's servers in creation order.
func (tx *Tx) Servers(namespace, nameFilter string, window model.Window) ([]model.Server, int, error) {
	return page(tx, serverFields, serverColumns, `FROM servers WHERE namespace = ? AND `+contains("name"), "id",
		window, namespace, escapeLike(nameFilter))
}

// EveryServer lists the servers of all namespaces.
func (tx *Tx) EveryServer() ([]model.Server, error) {
	return all(tx, serverFields, `SELECT `+serverColumns+` FROM servers`)
}

// Server finds a server of a namespace.
func (tx *Tx) Server(namespace, uniqueKey string) (model.Server, error) {
	server, err := one(tx, serverFields, `SELECT `+serverColumns+` FROM servers WHERE unique_key = ? AND namespace = ?`,
		uniqueKey, namespace)
	return server, orMissing(err, model.Kind("server"), uniqueKey)
}

// SaveServer creates or updates a server and raises its revision, which tells every process to
// compile it again. Call it after any change to the server's tools, keys or switches.
func (tx *Tx) SaveServer(s *model.Server) error {
	tx.watchServer(s.ID)
	if err := model.CheckResultBudget(s.ResultBudget); err != nil {
		return err
	}
	taken, err := one(tx, column[bool], `SELECT EXISTS (SELECT 1 FROM servers WHERE unique_key = ? AND id <> ?)`,
		s.UniqueKey, s.ID)
	if err != nil {
		return err
	}
	if taken {
		return model.Within("uniqueKey", model.Errorf(model.Conflict, "db.server_key_taken",
			"another server already has the key %q", s.UniqueKey))
	}
	s.Revision++
	s.UpdatedAt = model.Now()
	err = tx.exec(`INSERT INTO servers (`+serverColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET unique_key = excluded.unique_key, name = excluded.name,
			description = excluded.description, log_bodies = excluded.log_bodies, tool_search = excluded.tool_search,
			live_release = excluded.live_release, revision = excluded.revision,
			instructions = excluded.instructions,
			applied_digest = excluded.applied_digest, updated_at = excluded.updated_at,
			result_budget = excluded.result_budget`,
		s.ID, s.Namespace, s.UniqueKey, s.Name, s.Description, s.LogBodies, s.ToolSearch, s.LiveRelease, s.Revision,
		s.AppliedDigest, s.Instructions, s.CreatedAt, s.UpdatedAt, s.ResultBudget)
	if err != nil {
		return err
	}
	return tx.tickCatalog()
}

// DeleteServer removes a server with its releases, keys and switches.
func (tx *Tx) DeleteServer(s *model.Server) error {
	tx.watchServer(s.ID)
	if err := tx.RememberRevokedKeys(s); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM servers WHERE id = ?`, s.ID); err != nil {
		return err
	}
	if err := tx.purgeToolSpecs(s.Namespace); err != nil {
		return err
	}
	return tx.tickCatalog()
}

// CatalogTick is a number that changes whenever any server does.
func (tx *Tx) CatalogTick() (int64, error) {
	return one(tx, column[int64], `SELECT tick FROM catalog_clock`)
}

func (tx *Tx) tickCatalog() error {
	if err := tx.exec(`UPDATE catalog_clock SET tick = tick + 1`); err != nil {
		return err
	}
	return tx.conn.pool.announceChange(tx)
}
