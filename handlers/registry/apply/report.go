package apply

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// Removed is done only by a prune or a sync.
const Removed registry.Action = "removed"

// Change is one line of the report of an apply.
type Change struct {
	Kind   string          `json:"kind"`
	Name   string          `json:"name"`
	Action registry.Action `json:"action"`
	Reason string          `json:"reason,omitzero"`
	// Phrase is Reason in a form that can be translated.
	Phrase model.Phrase `json:"-"`
	// Tool is set for an imported tool or tool spec that exists.
	Tool ToolRef `json:"-"`
}

// ToolRef names a tool spec, or with a Server that server's tool.
type ToolRef struct{ Server, Group, Name string }

// NewChange makes a line of a report. Its reason is all of reasons, joined.
func NewChange(kind, name string, action registry.Action, reasons ...model.Phrase) Change {
	reason := model.JoinPhrases(reasons...)
	return Change{Kind: kind, Name: name, Action: action, Reason: reason.Text, Phrase: reason}
}

func (a *applier) report(kind, name string, action registry.Action, reasons ...model.Phrase) {
	a.changes = append(a.changes, NewChange(kind, name, action, reasons...))
}

// countChanges counts the changes that did something.
func countChanges(changes []Change) (count int) {
	for _, change := range changes {
		if change.Action != registry.Unchanged && change.Action != registry.Skipped && change.Action != registry.Noted {
			count++
		}
	}
	return count
}
