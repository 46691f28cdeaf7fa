package apply

import (
	"fmt"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// applyConnections leaves alone those that the file does not name.
func (a *applier) applyConnections(definitions []model.ConnectionDefinition) error {
	seen := map[string]bool{}
	for i, d := range definitions {
		var err error
		if seen[d.Name] {
			err = model.Invalid("name", "apply.name_listed_twice", "%q is listed twice", d.Name)
		} else {
			err = a.applyConnection(d)
		}
		if err != nil {
			return model.Within(fmt.Sprintf("connections.%d", i), err)
		}
		seen[d.Name] = true
	}
	return nil
}

func (a *applier) applyConnection(d model.ConnectionDefinition) error {
	previous, next, err := a.DefineConnection(a.tx, a.caller, d)
	if err != nil {
		return err
	}
	action := registry.Changed
	before := registry.ConnectionDigest(&previous)
	next.AppliedDigest = registry.ConnectionDigest(&next)
	switch {
	case previous.ID == "":
		action = registry.Created
	case before == next.AppliedDigest:
		action = registry.Unchanged
	case before != previous.AppliedDigest && !a.force:
		return editedOutside(model.Kind("connection"), d.Name)
	}
	if action == registry.Unchanged && previous.AppliedDigest == next.AppliedDigest {
		a.report("connection", d.Name, action)
		return nil
	}
	was, err := registry.SummarizeConnection(a.tx, &previous)
	if err != nil {
		return err
	}
	if err := registry.StoreConnection(a.tx, &previous, &next); err != nil {
		return err
	}
	is, err := registry.SummarizeConnection(a.tx, &next)
	var reason model.Phrase
	if is.Connected < was.Connected {
		reason = model.Phrasef("connections.must_connect_again",
			"credentials that must be connected again: %d", was.Connected-is.Connected)
	}
	a.report("connection", d.Name, action, reason)
	return err
}

func exportConnections(tx *db.Tx, namespace string) (definitions []model.ConnectionDefinition, err error) {
	stored, err := tx.Connections(namespace)
	for _, c := range stored {
		definitions = append(definitions, c.ConnectionDefinition)
	}
	return definitions, err
}
