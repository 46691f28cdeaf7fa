package db

import "github.com/catflap/catflap/db/model"

// RestoreToolSpecs undeletes the specs that a server's draft or live release holds, as one made live again may.
func (tx *Tx) RestoreToolSpecs(server *model.Server) error {
	deleted, err := all(tx, func(s *model.ToolSpec) []any { return []any{&s.ID, &s.Namespace, &s.Group, &s.Name} },
		`SELECT id, namespace, group_name, name FROM tool_specs WHERE namespace = ? AND deleted = 1
		AND id IN (SELECT spec_id FROM bindings WHERE server_id = ? AND release_number IN (0, ?))`,
		server.Namespace, server.ID, server.LiveRelease)
	if err != nil || len(deleted) == 0 {
		return err
	}
	for _, spec := range deleted {
		tx.watchSpec(&spec)
		if err := tx.exec(`UPDATE tool_specs SET deleted = 0 WHERE id = ?`, spec.ID); err != nil {
			return err
		}
	}
	return tx.tally(server.Namespace, specTable, int64(len(deleted)))
}
