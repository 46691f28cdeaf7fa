package db

import (
	"database/sql"
	"math"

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
	bindings, err := tx.bindingsBetween(serverID, release, 0, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	return bindings, tx.AttachSources(serverID, bindings)
}

// DraftBeside is the draft's Bindings for one who has those of the live release. It reads only the stretch in which
// they differ, and shares the others' routes and specs with live.
func (tx *Tx) DraftBeside(server *model.Server, live []model.Binding) ([]model.Binding, error) {
	type stretch struct{ length, first, last int }
	differing, err := one(tx, func(s *stretch) []any { return []any{&s.length, &s.first, &s.last} },
		`SELECT count(*), coalesce(min(d.position) FILTER (WHERE l.position IS NULL), 0),
			coalesce(max(d.position) FILTER (WHERE l.position IS NULL), -1)
		FROM bindings d LEFT JOIN bindings l ON l.server_id = d.server_id AND l.release_number = ?
			AND l.position = d.position AND l.definition = d.definition
			AND l.credentials IS NOT DISTINCT FROM d.credentials
			AND coalesce(l.spec_id, '') = coalesce(d.spec_id, '')
			AND coalesce(l.spec_version, 0) = coalesce(d.spec_version, 0)
		WHERE d.server_id = ? AND d.release_number = ?`, server.LiveRelease, server.ID, model.Draft)
	if err != nil {
		return nil, err
	}
	read, err := tx.bindingsBetween(server.ID, model.Draft, differing.first, differing.last)
	if err != nil {
		return nil, err
	}
	draft := make([]model.Binding, differing.length)
	copy(draft, live)
	copy(draft[differing.first:], read)
	return draft, tx.AttachSources(server.ID, draft)
}

// bindingsBetween reads the entries from one position to another, with their specs.
func (tx *Tx) bindingsBetween(serverID string, release, first, last int) ([]model.Binding, error) {
	const wanted = ` WHERE b.server_id = ? AND b.release_number = ? AND b.position BETWEEN ? AND ?`
	bindings, err := all(tx, func(b *model.Binding) []any { return []any{asJSON(b), &b.Credentials} },
		`SELECT definition, credentials FROM bindings b`+wanted+` ORDER BY position`, serverID, release, first, last)
	if err != nil {
		return nil, err
	}
	var position int
	var spec model.ToolSpec
	err = tx.each(append(specFields(&spec), &position), func() error {
		bindings[position-first].Spec = new(spec)
		spec = model.ToolSpec{}
		return nil
	}, `SELECT `+specColumns+`, b.position `+specJoin+
		` JOIN bindings b ON b.spec_id = v.spec_id AND b.spec_version = v.version`+wanted,
		serverID, release, first, last)
	return bindings, err
}

// AttachSources gives bindings what changes while their release does not: their upstreams and prefixes.
func (tx *Tx) AttachSources(serverID string, bindings []model.Binding) error {
	if err := tx.attachUpstreams(serverID, bindings); err != nil {
		return err
	}
	return tx.AttachPrefixes(serverID, bindings)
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
