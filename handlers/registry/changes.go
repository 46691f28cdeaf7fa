package registry

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/secret"
)

// Entry gives a copy of the draft's entry of that name, for the caller to edit, or nil.
func (d *ServerDetail) Entry(name string) *model.Binding {
	at := indexOfBinding(d.Draft, name)
	if at < 0 {
		return nil
	}
	stored := &d.Draft[at]
	entry := &model.Binding{Spec: stored.Spec, Source: stored.Source, Credentials: bytes.Clone(stored.Credentials)}
	encoded, _ := json.Marshal(stored) // It was decoded from JSON.
	_ = json.Unmarshal(encoded, entry)
	return entry
}

// outline leaves only hosts and programs in a copy of a shared detail.
func (d *ServerDetail) outline() {
	d.Draft = secret.OutlineBindings(d.Draft)
	d.Live = secret.OutlineBindings(d.Live)
	d.Changes = slices.Clone(d.Changes)
	d.changeByName = map[string]*EntryChange{}
	for i := range d.Changes {
		change := &d.Changes[i]
		change.Before = outlineBinding(change.Before)
		change.After = outlineBinding(change.After)
		d.changeByName[change.Name] = change
	}
}

func outlineBinding(binding *model.Binding) *model.Binding {
	if binding == nil {
		return nil
	}
	return &secret.OutlineBindings([]model.Binding{*binding})[0]
}

// Change tells how an entry of the draft differs from the live release, or is nil.
func (d *ServerDetail) Change(name string) *EntryChange { return d.changeByName[name] }

// EntryChange is one entry that differs between two tool lists. It is nil in the list that lacks it.
type EntryChange struct {
	Name          string
	Before, After *model.Binding
}

// SecretsDiffer reports a difference that the masks hide.
func (c EntryChange) SecretsDiffer() bool {
	return c.Before != nil && c.After != nil && !bytes.Equal(c.Before.Credentials, c.After.Credentials)
}

// Compare lists the added and changed entries in the order of after, and then the removed ones.
func Compare(before, after []model.Binding) (changes []EntryChange) {
	unmatched := make(map[string]*model.Binding, len(before))
	for i := range before {
		unmatched[EntryName(&before[i])] = &before[i]
	}
	for i := range after {
		name := EntryName(&after[i])
		old := unmatched[name]
		if old == nil || !SameBinding(old, &after[i]) {
			changes = append(changes, EntryChange{name, old, &after[i]})
		}
		delete(unmatched, name)
	}
	for i := range before {
		name := EntryName(&before[i])
		if unmatched[name] != nil {
			changes = append(changes, EntryChange{Name: name, Before: &before[i]})
		}
	}
	return changes
}
