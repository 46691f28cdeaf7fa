package db

import "github.com/catflap/catflap/db/model"

// RestoreToolSpecs undeletes the specs that a server's draft or live release holds, as one made live again may.
func (tx *Tx) RestoreToolSpecs(server *model.Server) error {
	restored, err := tx.change(`UPDATE tool_specs SET deleted = 0 WHERE namespace = ? AND deleted = 1
		AND id IN (SELECT spec_id FROM bindings WHERE server_id = ? AND release_number IN (0, ?))`,
		server.Namespace, server.ID, server.LiveRelease)
	if err != nil || restored == 0 {
		return err
	}
	return tx.tally(server.Namespace, specTable, restored)
}
