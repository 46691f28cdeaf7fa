package db

import (
	"github.com/catflap/catflap/db/model"
)

const (
	specTable   = "tool_specs"
	specColumns = `s.id, s.namespace, s.group_name, s.name, v.version, v.description, v.input_schema, ` +
		`v.annotations, v.saved_at, v.saved_by`
	specJoin = `FROM tool_specs s JOIN tool_spec_versions v ON v.spec_id = s.id`
)

func specFields(s *model.ToolSpec) []any {
	return []any{
		&s.ID, &s.Namespace, &s.Group, &s.Name, &s.Version, &s.Description,
		(*[]byte)(&s.InputSchema), asJSON(&s.Annotations), &s.SavedAt, &s.SavedBy,
	}
}

// ToolSpecs lists the latest version of each spec, by group and name. An empty filter matches all.
func (tx *Tx) ToolSpecs(namespace, group, nameFilter string, window model.Window) ([]model.ToolSpec, int, error) {
	from := `FROM tool_specs s WHERE s.namespace = ? AND s.deleted = 0`
	args := []any{namespace}
	if group != "" {
		from += ` AND s.group_name = ?`
		args = append(args, group)
	}
	if nameFilter != "" {
		from = from + ` AND ` + contains("s.name")
		args = append(args, escapeLike(nameFilter))
	}
	// The page is chosen from the index alone; only its rows are joined to their schemas.
	const order = "s.group_name, s.name"
	var ids []string
	var total int
	var err error
	if group != "" || nameFilter != "" {
		ids, total, err = page(tx, column[string], "s.id", from, order, window, args...)
	} else {
		total, err = tx.tallied(namespace, specTable)
		if err != nil {
			return nil, 0, err
		}
		ids, err = pageRows(tx, column[string], "s.id", from, order, window, args...)
	}
	if err != nil {
		return nil, 0, err
	}
	specs := make([]model.ToolSpec, len(ids))
	room := window.Room()
	for i, id := range ids {
		specs[i], err = one(tx, specFields, `SELECT `+specColumns+` `+specJoin+
			` AND v.version = s.version WHERE s.id = ?`, id)
		if err != nil {
			return nil, 0, err
		}
		if !room.Take(len(specs[i].Description) + len(specs[i].InputSchema)) {
			return specs[:i], total, nil
		}
	}
	return specs, total, nil
}

// ToolSpec finds one version of a spec; version 0 is the latest.
func (tx *Tx) ToolSpec(namespace, group, name string, version int) (model.ToolSpec, error) {
	spec, err := one(tx, specFields, `SELECT `+specColumns+` `+specJoin+`
		WHERE s.namespace = ? AND s.group_name = ? AND s.name = ? AND s.deleted = 0
		AND v.version = coalesce(nullif(?, 0), s.version)`, namespace, group, name, version)
	return spec, orMissing(err, model.Kind("tool spec"), model.SpecName(group, name, version))
}

// ToolSpecVersions lists every version of a spec, the newest first.
func (tx *Tx) ToolSpecVersions(specID string) ([]model.ToolSpec, error) {
	return all(tx, specFields, `SELECT `+specColumns+` `+specJoin+` WHERE s.id = ? ORDER BY v.version DESC`, specID)
}

// ToolSpecVersionPage is a page of ToolSpecVersions, and their number.
func (tx *Tx) ToolSpecVersionPage(specID string, window model.Window) ([]model.ToolSpec, int, error) {
	return page(tx, specFields, specColumns, specJoin+` WHERE s.id = ?`, "v.version DESC", window, specID)
}

// AddToolSpecVersion stores spec as the next version of its name, and sets its ID and Version.
func (tx *Tx) AddToolSpecVersion(spec *model.ToolSpec) error {
	tx.watchSpec(spec)
	revived, err := tx.change(
		`UPDATE tool_specs SET deleted = 0 WHERE namespace = ? AND group_name = ? AND name = ? AND deleted = 1`,
		spec.Namespace, spec.Group, spec.Name)
	if err != nil {
		return err
	}
	err = tx.each([]any{&spec.ID, &spec.Version}, func() error { return nil },
		`INSERT INTO tool_specs (id, namespace, group_name, name, version, deleted) VALUES (?, ?, ?, ?, 1, 0)
		ON CONFLICT (namespace, group_name, name) DO UPDATE SET version = tool_specs.version + 1
		RETURNING id, version`, model.NewID(), spec.Namespace, spec.Group, spec.Name)
	if err == nil && (spec.Version == 1 || revived > 0) {
		err = tx.tally(spec.Namespace, specTable, 1)
	}
	if err != nil {
		return err
	}
	return tx.exec(
		`INSERT INTO tool_spec_versions (spec_id, version, description, input_schema, annotations, saved_at, saved_by)
		VALUES (?, ?, ?, ?, ?, ?, ?)`,
		spec.ID, spec.Version, spec.Description, string(spec.InputSchema), asJSON(&spec.Annotations), spec.SavedAt,
		spec.SavedBy)
}

// ToolSpecUsers lists the unique keys of the servers whose draft or live release holds a spec.
func (tx *Tx) ToolSpecUsers(specID string) ([]string, error) {
	return all(tx, column[string], `SELECT DISTINCT s.unique_key FROM bindings b JOIN servers s ON s.id = b.server_id
		WHERE b.spec_id = ? AND b.release_number IN (0, s.live_release) ORDER BY s.unique_key`, specID)
}

// DeleteToolSpec removes a spec. Old releases that pin it stay whole, so that they can be made live again.
func (tx *Tx) DeleteToolSpec(spec *model.ToolSpec) error {
	tx.watchSpec(spec)
	removed, err := tx.change(`UPDATE tool_specs SET deleted = 1 WHERE id = ? AND deleted = 0`, spec.ID)
	if err != nil {
		return err
	}
	if err := tx.tally(spec.Namespace, specTable, -removed); err != nil {
		return err
	}
	return tx.purgeToolSpecs(spec.Namespace)
}

func (tx *Tx) purgeToolSpecs(namespace string) error {
	return tx.exec(`DELETE FROM tool_specs WHERE namespace = ? AND deleted = 1
		AND NOT EXISTS (SELECT 1 FROM bindings WHERE spec_id = tool_specs.id)`, namespace)
}
