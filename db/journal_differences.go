package db

import (
	"cmp"
	"slices"
	"strings"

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
	for _, change := range w.before.changesTo(after) {
		differences = append(differences, Difference{
			Kind: w.kind, Server: cmp.Or(after.server, w.before.server), Group: change.group, Name: change.name,
			Action: change.action, Fields: change.wholeFields(),
		})
	}
	return differences
}

// wholeFields adds the values that are left out of the audit trail only for their length.
func (c settingChange) wholeFields() []model.FieldChange {
	before, after := flatFields(c.was), flatFields(c.is)
	changes := slices.Clone(c.fields)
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
