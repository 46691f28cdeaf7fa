package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

// editForm starts a form that edits one part of a server. The server's revision moves with every change to it,
// such as a new key, so a posted form whose own part is as it saw it goes on from the present revision.
func (s shownServer) editForm(v *visit, entity any, part op.Seen) *web.Form {
	f := s.form(entity)
	if v.seen(f, part) == part {
		v.r.PostForm.Set("ifRevision", f.Get("ifRevision"))
	}
	return f
}

// seenEntry is the digest of one entry of the draft, or of its absence.
func (s shownServer) seenEntry(name string) op.Seen {
	entry := s.Entry(name)
	if entry == nil {
		return op.SeenAs(entry)
	}
	return op.SeenAs(registry.Fingerprint([]model.Binding{*entry}))
}

// seenChanges is the digest of what publishing or discarding the draft would do.
func (s shownServer) seenChanges() op.Seen {
	return op.SeenAs([][]byte{registry.Fingerprint(s.Live), registry.Fingerprint(s.Draft)})
}

// seenSettings is the digest of what the settings page edits.
func (s shownServer) seenSettings() op.Seen {
	return op.SeenAs([]string{s.key(), registry.ServerDigest(&s.Server, nil, nil)})
}

// seenKey leaves out when a key was last used, which is nobody's edit.
func seenKey(key model.Key) op.Seen {
	key.LastUsedAt = 0
	return op.SeenAs(key)
}

// warningsOf says what in some entries would not do what their author meant.
func (s shownServer) warningsOf(v *visit, entries ...model.Binding) []model.Phrase {
	return v.Catalog.Warnings(&s.Server, entries)
}
