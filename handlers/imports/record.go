package imports

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// stampName is the member of a record's Extra that holds its stamp.
const stampName = "import"

// stamp is what an import leaves on a record, so that the next can tell a changed file from an edit made here.
type stamp struct {
	// Digest is of what was read, and Origin is the name of its file.
	Digest string `json:"digest"`
	Origin string `json:"origin,omitzero"`
	// Revision and Parts, a digest of entries or messages, are as the import left them.
	Revision int64  `json:"revision"`
	Parts    string `json:"parts,omitzero"`
}

func stampOf(r *model.Record) (s stamp) {
	_ = json.Unmarshal(loose.Parse(r.Extra).Raw(stampName), &s) // A record made here has none.
	return s
}

// incoming is a record of agent data on its way in.
type incoming struct {
	kind, name, notes string
	record            *model.Record
	stamp
	// find reads the stored record of an id; later calls of storedParts and save are about that one.
	find        func(id string) (*model.Record, error)
	storedParts func() (string, error)
	save        func(replacing bool) error
}

// finder adapts a query for incoming.find, and keeps what it found in old.
func finder[T any, P interface {
	*T
	Base() *model.Record
}](w *Writer, old P, get func(namespace, id string) (T, error)) func(string) (*model.Record, error) {
	return func(id string) (_ *model.Record, err error) {
		if *old, err = get(w.Namespace(), id); model.CodeOf(err) == model.NotFound {
			return nil, nil
		}
		return old.Base(), err
	}
}

// place gives an id to a record whose file has none. Records that look alike share a family, and
// are told apart by content and then by file name: a stranger's card never replaces its namesake.
func (w *Writer) place(in *incoming, family ...string) error {
	in.Origin = path.Base(strings.TrimSuffix(strings.ToLower(w.file), "/card.json")) // Every CHARX has a card.json.
	stem, sameFile := loose.Digest(append(family, in.kind)...), ""
	for id, n := stem, 2; ; id, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		old, err := in.find(id)
		if err != nil {
			return err
		}
		if old == nil && sameFile != "" {
			id = sameFile
		} else if old != nil && stampOf(old).Digest != in.Digest {
			if sameFile == "" && stampOf(old).Origin == in.Origin && !w.placed[id] {
				sameFile = id
			}
			continue
		}
		in.record.ID, w.placed[id] = id, true
		return nil
	}
}

// put stores a record unless it is there already, or would overwrite an edit made here.
func (w *Writer) put(in *incoming) (Action, error) {
	old, err := in.find(in.record.ID)
	if err != nil {
		return "", err
	}
	action := Created
	if in.Revision = 1; old != nil {
		if action, err = w.compare(in, old); err != nil {
			return "", err
		}
		in.Revision = old.Revision + 1
	}
	switch action {
	case Unchanged:
		in.notes = ""
	case Skipped:
		in.notes = "it was edited here, and the file differs too; force the import to overwrite it"
	default:
		extra := loose.Parse(in.record.Extra)
		extra.Set(stampName, in.stamp)
		in.record.Namespace, in.record.Extra = w.Namespace(), extra.JSON()
		err = in.save(old != nil)
	}
	w.report.add(Change{File: w.file, Kind: in.kind, Name: in.name, ID: in.record.ID, Action: action, Reason: in.notes})
	return action, err
}

func (w *Writer) compare(in *incoming, old *model.Record) (Action, error) {
	last, parts := stampOf(old), ""
	if last.Digest == in.Digest && !w.Options.Force {
		return Unchanged, nil
	}
	if in.storedParts != nil {
		var err error
		if parts, err = in.storedParts(); err != nil {
			return "", err
		}
	}
	switch edited := last.Revision != old.Revision || last.Parts != parts; {
	case edited && !w.Options.Force:
		return Skipped, nil
	case !edited && last.Digest == in.Digest:
		return Unchanged, nil
	default:
		return Changed, nil
	}
}

func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}

// store is put for a caller that need not know what was done.
func (w *Writer) store(in *incoming) error {
	_, err := w.put(in)
	return err
}
