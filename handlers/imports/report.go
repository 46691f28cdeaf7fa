package imports

import (
	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

// Action is what an import does to one thing.
type Action = registry.Action

const (
	Created   = registry.Created
	Changed   = registry.Changed
	Unchanged = registry.Unchanged
	Skipped   = registry.Skipped
	Noted     = registry.Noted
	Removed   = apply.Removed
)

// Report accounts for every file, and for everything in the files that were recognised.
type Report struct {
	DryRun    bool     `json:"dryRun"`
	Created   int      `json:"created"`
	Changed   int      `json:"changed"`
	Unchanged int      `json:"unchanged"`
	Skipped   int      `json:"skipped"`
	Removed   int      `json:"removed,omitzero"`
	Changes   []Change `json:"changes"`
	// Differences give the fields that change in settings. Agent data has none.
	Differences []db.Difference `json:"differences,omitempty"`
	// Unpublished says, for each server that an OpenAPI document filled, whether its draft waits to be published.
	Unpublished map[string]bool `json:"-"`
}

func (r *Report) addServer(uniqueKey string, unpublished bool) {
	if r.Unpublished == nil {
		r.Unpublished = map[string]bool{}
	}
	r.Unpublished[uniqueKey] = unpublished
}

// Change is one line of a Report.
type Change struct {
	File string `json:"file"`
	Kind string `json:"kind"`
	Name string `json:"name"`
	// ID is the id of a piece of agent data.
	ID     string `json:"id,omitzero"`
	Action Action `json:"action"`
	// Namesake is set where the caller can choose between replacing and adding.
	Namesake *Namesake `json:"namesake,omitzero"`
	// Reason says why a thing was skipped, or what had to be altered in one that was not.
	Reason string `json:"reason,omitzero"`
	// Phrase is Reason in a form that the console can translate.
	Phrase model.Phrase `json:"-"`
	// Tool is set for a tool or tool spec that exists.
	Tool apply.ToolRef `json:"-"`
}

func (r *Report) add(change Change) {
	change.Reason = change.Phrase.Text
	r.Changes = append(r.Changes, change)
	switch change.Action {
	case Created:
		r.Created++
	case Unchanged:
		r.Unchanged++
	case Skipped:
		r.Skipped++
	case Removed:
		r.Removed++
	case Noted:
	default:
		r.Changed++
	}
}

func (r *Report) changesAnything() bool { return r.Created+r.Changed+r.Removed > 0 }

// Writer is a format's view of the import's transaction.
type Writer struct {
	*Job
	Tx        *db.Tx
	file      string
	cancelled func() error
	// placed holds the ids that this import has given out, and characters the id that each reference resolved to.
	placed     map[string]bool
	characters map[string]string
	// choices is by file. named holds the ids of stored records, by kind and then by name in lower case.
	choices map[string]Existing
	named   map[string]map[string][]string
	// savesNothing is set for the preview of a large import, whose slices could not see each other's agent data.
	// previewed then holds the records that were given an id.
	savesNothing bool
	previewed    map[string]*model.Record
	// slicer is nil in the import's last or only transaction.
	slicer *slicer
}

// Namespace is the one namespace that the import may touch.
func (w *Writer) Namespace() string { return w.Caller.Namespace }

// Report adds a line about a thing in the file.
func (w *Writer) Report(kind, name string, action Action, reason model.Phrase) {
	w.report.add(Change{File: w.file, Kind: kind, Name: name, Action: action, Phrase: reason})
}

// ReportAll adds the lines of a change to the registry.
func (w *Writer) ReportAll(changes []apply.Change) {
	for _, change := range changes {
		w.report.add(Change{
			File: w.file, Kind: change.Kind, Name: change.Name, Action: change.Action, Phrase: change.Phrase,
			Tool: change.Tool,
		})
	}
}
