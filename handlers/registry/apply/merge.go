package apply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// MergeOptions say how far a Merge may go.
type MergeOptions struct {
	// Overwrite replaces work done by hand.
	Overwrite bool
	// Rename gives an earlier import's tools this one's prefix, or none. Otherwise they stay beside the new ones.
	Rename bool
	// Draft leaves the publishing to someone else.
	Draft bool
	// Sample, from Recall, is the tool whose credentials new tools get.
	Sample *model.Binding
}

// Merged is what a Merge did. Its last change is the server's.
type Merged struct {
	Changes []Change
	// Unpublished is set when the server's draft now differs from its live release.
	Unpublished bool
}

// Merge adds a document's tools to a server, which it creates if need be, inside the caller's transaction.
// Unlike an apply it takes nothing away.
func Merge(
	s *registry.Service, tx *db.Tx, caller *op.Caller, uniqueKey string, from *DocumentTools, options MergeOptions,
) (out Merged, err error) {
	server, action, err := registry.FindOrCreateServer(tx, caller.Namespace, &registry.ServerDefinition{
		UniqueKey: uniqueKey, Name: fmt.Sprintf("%.200s", from.Title),
	})
	if err != nil {
		return out, err
	}
	var reason model.Phrase
	if action == registry.Created {
		reason = model.Phrasef("apply.server_needs_key", "clients need a key to it")
	}
	if action == registry.Created && options.Draft { // Until it has a release, a server serves its draft.
		if err := s.Publish(tx, &server, nil, caller, ""); err != nil {
			return out, err
		}
	}
	before, live, err := registry.DraftAndLive(tx, &server)
	if err != nil {
		return out, err
	}
	m := &merger{
		Service: s, tx: tx, caller: caller, serverID: server.ID, uniqueKey: uniqueKey,
		overwrite: options.Overwrite, rename: options.Rename,
		draft: slices.Clone(before), at: map[string]int{},
		origin: originOf(from.Title), sample: options.Sample,
	}
	if out.Changes, err = m.mergeAll(from); err != nil {
		return out, err
	}
	out.Unpublished = !registry.SameBindings(before, live)
	if registry.SameBindings(m.draft, before) {
		out.Changes = append(out.Changes, NewChange("server", uniqueKey, registry.Unchanged, reason))
		return out, nil
	}
	if err := s.CheckNames(m.draft); err != nil {
		return out, err
	}
	if err := registry.StoreDraft(tx, &server, m.draft); err != nil {
		return out, err
	}
	switch {
	case options.Draft:
		out.Unpublished = true
		reason = model.Phrasef("apply.in_draft", "in its draft; publish it to offer these tools")
	case out.Unpublished:
		reason = model.Phrasef("apply.not_published",
			"not published, because its draft has other unpublished changes; publish it to offer these tools")
	default:
		if err := s.Publish(tx, &server, m.draft, caller, fmt.Sprintf("imported %.200s", from.Title)); err != nil {
			return out, err
		}
	}
	out.Changes = append(out.Changes, NewChange("server", uniqueKey, action, reason))
	return out, tx.SaveServer(&server)
}

// merger is one Merge in progress.
type merger struct {
	*registry.Service
	tx        *db.Tx
	caller    *op.Caller
	serverID  string
	uniqueKey string
	overwrite bool
	rename    bool
	sample    *model.Binding
	draft     []model.Binding
	// at finds a tool in the draft by its name, or by the name that it is to get.
	at map[string]int
	// origin is the prefix of Binding.Imported for the tools of this document.
	origin string
	// leftOut is what earlier imports left out, by name without a prefix.
	leftOut map[string]model.LeftOut
}

func (m *merger) mergeAll(from *DocumentTools) (changes []Change, err error) {
	for i, binding := range m.draft {
		if binding.Spec != nil {
			m.at[binding.ToolName] = i
		}
		described := from.described[binding.ToolName] || m.rename && from.operations[operationOf(&binding)]
		if strings.HasPrefix(binding.Imported, m.origin) && !described {
			changes = append(changes, m.toolChange(binding.ToolName, registry.Skipped,
				model.Phrasef("apply.tool_not_in_document",
					"the document has no tool of this name any more; it is kept")))
		}
	}
	if m.rename {
		m.findUnderOtherPrefixes(from)
	}
	if err := m.rememberLeftOut(from); err != nil {
		return nil, err
	}
	for i := range from.Tools {
		tool := &from.Tools[i]
		staysOut, err := m.staysOut(tool, from.include)
		if err != nil {
			return nil, err
		}
		if staysOut {
			changes = append(changes, NewChange(kindTool, tool.Spec.Name, registry.Skipped,
				model.Phrasef("apply.left_out_before",
					"it was left out before; to add it, name it among the operations to include")))
			continue
		}
		action, reasons, err := m.merge(tool)
		if err != nil {
			return nil, model.Within(tool.Spec.Name, err)
		}
		if action == registry.Created || action == registry.Changed {
			reasons = append(reasons, tool.Notes...)
		}
		changes = append(changes, m.toolChange(tool.Spec.Name, action, reasons...))
	}
	return append(changes, from.Remarks...), nil
}

// toolChange is the line about a tool that is in the draft.
func (m *merger) toolChange(name string, action registry.Action, reasons ...model.Phrase) Change {
	tool := &m.draft[m.at[name]]
	change := NewChange(kindTool, tool.ToolName, action, reasons...)
	change.Tool = ToolRef{Server: m.uniqueKey, Group: tool.ToolGroup, Name: tool.ToolName}
	return change
}
