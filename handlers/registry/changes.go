package registry

import (
	"bytes"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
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
