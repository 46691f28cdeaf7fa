package db

import (
	"database/sql"

	"github.com/catflap/catflap/db/model"
)

const upstreamColumns = `id, namespace, definition, credentials, generation, revision, applied_digest,
	listed_at, problem, problem_id, problem_params, created_at, updated_at, offer, approved`

func upstreamFields(u *model.Upstream) []any {
	return []any{
		&u.ID, &u.Namespace, asJSON(&u.UpstreamDefinition), &u.Credentials, &u.Generation, &u.Revision,
		&u.AppliedDigest,
		&u.ListedAt, &u.ListProblem.Text, &u.ListProblem.ID, asJSON(&u.ListProblem.Params),
		&u.CreatedAt, &u.UpdatedAt, asJSON(&u.Offer), asJSON(&u.Approved),
	}
}

// Upstreams lists a namespace's upstreams by name.
func (tx *Tx) Upstreams(namespace, nameFilter string, window model.Window) ([]model.Upstream, int, error) {
	return page(tx, upstreamFields, upstreamColumns, `FROM upstreams WHERE namespace = ? AND `+contains("name"), "name",
		window, namespace, escapeLike(nameFilter))
}

// Upstream finds an upstream of a namespace.
func (tx *Tx) Upstream(namespace, name string) (model.Upstream, error) {
	found, err := one(tx, upstreamFields, `SELECT `+upstreamColumns+` FROM upstreams WHERE namespace = ? AND name = ?`,
		namespace, name)
	return found, orMissing(err, model.Kind("upstream"), name)
}

// UpstreamRevisions lists the upstreams of all namespaces, with only their ids, names and revisions.
func (tx *Tx) UpstreamRevisions() ([]model.Upstream, error) {
	return all(tx, func(u *model.Upstream) []any { return []any{&u.ID, &u.Namespace, &u.Name, &u.Revision} },
		`SELECT id, namespace, name, revision FROM upstreams`)
}

// SaveUpstream creates or updates an upstream and raises its revision, which tells every process
// to compile the servers that use it again.
func (tx *Tx) SaveUpstream(u *model.Upstream) error {
	tx.watchUpstream(u.Namespace, u.Name)
	u.Revision++
	err := tx.exec(`INSERT INTO upstreams (name, `+upstreamColumns+`)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET definition = excluded.definition, credentials = excluded.credentials,
			generation = excluded.generation, revision = excluded.revision, applied_digest = excluded.applied_digest,
			listed_at = excluded.listed_at, problem = excluded.problem, problem_id = excluded.problem_id,
			problem_params = excluded.problem_params, updated_at = excluded.updated_at, offer = excluded.offer,
			approved = excluded.approved`,
		u.Name, u.ID, u.Namespace, asJSON(&u.UpstreamDefinition),
		sql.Null[[]byte]{V: u.Credentials, Valid: len(u.Credentials) > 0},
		u.Generation, u.Revision, u.AppliedDigest, u.ListedAt, u.ListProblem.Text, string(u.ListProblem.ID),
		asJSON(&u.ListProblem.Params), u.CreatedAt, u.UpdatedAt, asJSON(&u.Offer), asJSON(&u.Approved))
	if err != nil {
		return err
	}
	return tx.tickCatalog()
}

// DeleteUpstream removes an upstream.
func (tx *Tx) DeleteUpstream(u *model.Upstream) error {
	tx.watchUpstream(u.Namespace, u.Name)
	if err := tx.exec(`DELETE FROM upstreams WHERE id = ?`, u.ID); err != nil {
		return err
	}
	return tx.tickCatalog()
}

// UpstreamUsers lists the unique keys of the servers whose draft or live release names an upstream.
func (tx *Tx) UpstreamUsers(u *model.Upstream) ([]string, error) {
	return all(tx, column[string], `SELECT DISTINCT s.unique_key FROM bindings b JOIN servers s ON s.id = b.server_id
		WHERE b.upstream = ? AND s.namespace = ? AND b.release_number IN (0, s.live_release) ORDER BY s.unique_key`,
		u.Name, u.Namespace)
}

// attachUpstreams gives each binding that names an upstream its Source, if that still exists.
// It lacks what waits for approval, so that no list, search or call can reach that.
func (tx *Tx) attachUpstreams(serverID string, bindings []model.Binding) error {
	for i := range bindings {
		if bindings[i].Upstream == "" {
			continue
		}
		found, err := all(tx, upstreamFields, `SELECT `+upstreamColumns+` FROM upstreams
			WHERE name = ? AND namespace = (SELECT namespace FROM servers WHERE id = ?)`,
			bindings[i].Upstream, serverID)
		if err != nil {
			return err
		}
		bindings[i].Source = nil
		if len(found) > 0 {
			bindings[i].Source = found[0].Served()
		}
	}
	return nil
}
