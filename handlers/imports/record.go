package imports

import (
	"bytes"
	"encoding/gob"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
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
	// Family is the digest of what the versions of its file share.
	Family string `json:"family,omitzero"`
	// Folder is the id of the folder on disk that a document came from.
	Folder string `json:"folder,omitzero"`
	// Revision and Parts, a digest of entries or messages, are as the import left them.
	Revision int64  `json:"revision"`
	Parts    string `json:"parts,omitzero"`
}

func stampOf(r *model.Record) (s stamp) {
	_ = json.Unmarshal(loose.Parse(r.Extra).Raw(stampName), &s) // A record made here has none.
	return s
}

// incoming is a record of agent data that is being imported.
type incoming struct {
	kind, name string
	notes      model.Phrase
	record     *model.Record
	stamp
	// find reads the stored record of an id; later calls of storedParts and save are about that one.
	find        func(id string) (*model.Record, error)
	storedParts func() (string, error)
	save        func(replacing bool) error
	// found is where find puts the stored record, for the kinds whose replacement undo.go can take back.
	found interface{ Base() *model.Record }
	// namesake is set by assignID, where there was a choice.
	namesake *Namesake

	// The rest are optional. edited stands in for comparing revisions.
	edited func() bool
	// isExport reports whether the file is what exporting the stored record would give.
	isExport func() (bool, error)
	// mend is for a stored record that is not replaced. It says what it did to it, if anything.
	mend func() (model.Phrase, error)
}

// finder adapts a query for incoming.find, and keeps what it found in old.
func finder[T any, P interface {
	*T
	Base() *model.Record
}](w *Writer, old P, get func(tx *db.Tx, namespace, id string) (T, error)) func(string) (*model.Record, error) {
	return func(id string) (_ *model.Record, err error) {
		*old, err = get(w.Tx, w.Namespace(), id)
		if model.CodeOf(err) == model.NotFound {
			return w.previewed[id], nil
		}
		return old.Base(), err
	}
}

// put stores a record unless it is there already, or would overwrite an edit made here.
func (w *Writer) put(in *incoming) (Action, error) {
	old, err := in.find(in.record.ID)
	if err != nil {
		return "", err
	}
	action := Created
	in.Revision = 1
	if old != nil {
		if action, err = w.compare(in, old); err != nil {
			return "", err
		}
		in.Revision = old.Revision + 1
	}
	if action == Changed && w.slicer != nil && in.found == nil {
		return action, w.inLast(func(w *Writer) error { return w.store(in) })
	}
	switch action {
	case Unchanged:
		in.notes = model.Phrase{}
		in.namesake = nil
	case Skipped:
		in.notes = model.Phrasef("imports.edited_here",
			"it was edited here, and the file differs too; force the import to overwrite it")
	default:
		extra := loose.Parse(in.record.Extra)
		extra.Set(stampName, in.stamp)
		in.record.Namespace = w.Namespace()
		in.record.Extra = extra.JSON()
		err = w.save(in, old != nil)
	}
	if in.mend != nil && (action == Unchanged || action == Skipped) {
		var mended model.Phrase
		mended, err = in.mend()
		in.notes = model.JoinPhrases(in.notes, mended)
		if action == Unchanged && mended.Text != "" {
			action = Changed
		}
	}
	w.report.add(Change{
		File: w.file, Kind: in.kind, Name: in.name, ID: in.record.ID, Action: action, Phrase: in.notes,
		Namesake: in.namesake,
	})
	return action, err
}

func (w *Writer) save(in *incoming, replacing bool) error {
	if w.savesNothing {
		if w.placed[in.record.ID] {
			w.previewed[in.record.ID] = in.record
		}
		return nil
	}
	if w.slicer != nil {
		var before bytes.Buffer
		if replacing {
			if err := gob.NewEncoder(&before).Encode(in.found); err != nil {
				return err
			}
		}
		slice := &w.slicer.slice
		record := db.ImportedRecord{Kind: in.kind, ID: in.record.ID, Before: before.Bytes()}
		slice.Records = append(slice.Records, record)
	}
	return in.save(replacing)
}

func (w *Writer) compare(in *incoming, old *model.Record) (Action, error) {
	last := stampOf(old)
	parts := ""
	if last.Digest == in.Digest && !w.Options.Force {
		return Unchanged, nil
	}
	if in.isExport != nil {
		same, err := in.isExport()
		if same || err != nil {
			return Unchanged, err
		}
	}
	if in.storedParts != nil {
		var err error
		if parts, err = in.storedParts(); err != nil {
			return "", err
		}
	}
	edited := last.Revision != old.Revision
	if in.edited != nil {
		edited = in.edited()
	}
	edited = edited || last.Parts != parts
	switch {
	case edited && !w.Options.Force:
		return Skipped, nil
	case !edited && last.Digest == in.Digest:
		return Unchanged, nil
	default:
		return Changed, nil
	}
}

// store is put for a caller that need not know what was done.
func (w *Writer) store(in *incoming) error {
	_, err := w.put(in)
	return err
}
