package db

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

// Difference is what a write does to one setting. Unlike an audit entry it has whole values, and like one no secret.
type Difference struct {
	Kind   model.AuditKind     `json:"kind"`
	Server string              `json:"server,omitzero"`
	Group  string              `json:"group,omitzero"`
	Name   string              `json:"name"`
	Action model.AuditAction   `json:"action"`
	Fields []model.FieldChange `json:"fields,omitempty"`
}

// Differences tells what an audited write has changed so far.
func (tx *Tx) Differences() (differences []Difference, err error) {
	j := tx.journal
	if j.err != nil {
		return nil, j.err
	}
	for _, w := range j.watches {
		after, err := w.read()
		if err != nil {
			return nil, err
		}
		differences = append(differences, w.differences(after)...)
	}
	return differences, nil
}

func (w watch) differences(after snapshot) (differences []Difference) {
	either := map[string]settingState{}
	maps.Copy(either, w.before.byID)
	maps.Copy(either, after.byID)
	for _, id := range slices.Sorted(maps.Keys(either)) {
		was, existed := w.before.byID[id]
		is, exists := after.byID[id]
		if bytes.Equal(was.fields, is.fields) && was.secrets == is.secrets {
			continue
		}
		d := Difference{
			Kind: w.kind, Server: cmp.Or(after.server, w.before.server), Name: either[id].name,
			Group: gjson.GetBytes(either[id].fields, "group").String(), Fields: wholeChanges(was, is),
		}
		switch {
		case !existed:
			d.Action = model.AuditCreated
		case !exists:
			d.Action = model.AuditDeleted
		case len(d.Fields) == 0:
			continue
		default:
			d.Action = model.AuditChanged
		}
		differences = append(differences, d)
	}
	return differences
}

// wholeChanges is fieldChanges with the values that are left out of the audit trail only for their length.
func wholeChanges(was, is settingState) []model.FieldChange {
	before, after := flatFields(was), flatFields(is)
	changes := fieldChanges(was, is)
	for i, change := range changes {
		outer, _, _ := strings.Cut(change.Field, ".")
		if slices.Contains(unquoted, outer) && outer != "inputSchema" {
			continue
		}
		changes[i].After = after[change.Field]
		if change.Before != model.Masked && !masksMore(before[change.Field], after[change.Field]) {
			changes[i].Before = before[change.Field]
		}
	}
	return changes
}
