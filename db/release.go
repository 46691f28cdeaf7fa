package db

import (
	"database/sql"

	"github.com/catflap/catflap/db/model"
)

// Releases lists a server's releases, the newest first.
func (tx *Tx) Releases(serverID string) ([]model.Release, error) {
	fields := func(r *model.Release) []any {
		return []any{&r.Number, &r.Note, &r.CreatedAt, &r.CreatedBy, &r.Replaced}
	}
	return all(tx, fields,
		`SELECT number, note, created_at, created_by, replaced FROM releases WHERE server_id = ? AND number > 0
		ORDER BY number DESC`, serverID)
}

// Bindings lists the tools of a release or of the draft, each HTTP tool with its pinned spec.
func (tx *Tx) Bindings(serverID string, release int) ([]model.Binding, error) {
	bindings, err := all(tx, func(b *model.Binding) []any { return []any{asJSON(b), &b.Credentials} },
		`SELECT definition, credentials FROM bindings WHERE server_id = ? AND release_number = ? ORDER BY position`,
		serverID, release)
	if err == nil {
		err = tx.attachUpstreams(serverID, bindings)
	}
	if err == nil {
		err = tx.AttachPrefixes(serverID, bindings)
	}
	if err != nil {
		return nil, err
	}
	var position int
	var spec model.ToolSpec
	err = tx.each(append(specFields(&spec), &position), func() error {
		bindings[position].Spec = new(spec)
		spec = model.ToolSpec{}
		return nil
	}, `SELECT `+specColumns+`, b.position `+specJoin+
		` JOIN bindings b ON b.spec_id = v.spec_id AND b.spec_version = v.version
		WHERE b.server_id = ? AND b.release_number = ?`, serverID, release)
	return bindings, err
}

// SaveRelease stores a release, or the draft, with its tools in place of any that it had.
func (tx *Tx) SaveRelease(serverID string, release model.Release, bindings []model.Binding) error {
	tx.watchRelease(serverID, release.Number)
	if err := tx.exec(`DELETE FROM releases WHERE server_id = ? AND number = ?`, serverID, release.Number); err != nil {
		return err
	}
	err := tx.exec(
		`INSERT INTO releases (server_id, number, note, created_at, created_by, replaced) VALUES (?, ?, ?, ?, ?, ?)`,
		serverID, release.Number, release.Note, release.CreatedAt, release.CreatedBy, release.Replaced)
	if err != nil {
		return err
	}
	// Overrides always come last, so that equal tool lists compare equal.
	for position, binding := range model.WithOverrides(bindings, model.OverridesOf(bindings)) {
		var specID sql.NullString
		var version sql.NullInt64
		spec := binding.Spec
		if spec != nil {
			specID = sql.NullString{String: spec.ID, Valid: true}
			version = sql.NullInt64{Int64: int64(spec.Version), Valid: true}
		}
		credentials := sql.Null[[]byte]{V: binding.Credentials, Valid: len(binding.Credentials) > 0}
		err := tx.exec(
			`INSERT INTO bindings
				(server_id, release_number, position, spec_id, spec_version, definition, credentials, upstream)
			VALUES (?, ?, ?, ?, ?, ?, ?, NULLIF(?, ''))`, serverID, release.Number, position, specID, version,
			asJSON(&binding), credentials, binding.Upstream)
		if err != nil {
			return err
		}
		if err := tx.rememberImportPrefix(serverID, &binding); err != nil {
			return err
		}
	}
	return nil
}

// DeleteReleasesBefore removes a server's oldest releases.
func (tx *Tx) DeleteReleasesBefore(server *model.Server, number int) error {
	if err := tx.RememberPrefixes(server.ID); err != nil {
		return err
	}
	pruned, err := tx.change(`DELETE FROM releases WHERE server_id = ? AND number > 0 AND number < ?`, server.ID,
		number)
	if err != nil || pruned == 0 {
		return err
	}
	return tx.purgeToolSpecs(server.Namespace)
}
