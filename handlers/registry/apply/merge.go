package apply

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// Merge adds a document's tools to a server, which it creates if need be, inside the caller's transaction.
// Unlike an apply it takes nothing away, and replaces work done by hand only when told to overwrite.
func Merge(
	s *registry.Service, tx *db.Tx, caller *op.Caller, uniqueKey string, from *DocumentTools, overwrite bool,
) ([]Change, error) {
	server, action, err := registry.FindOrCreateServer(tx, caller.Namespace, &registry.ServerDefinition{
		UniqueKey: uniqueKey, Name: fmt.Sprintf("%.200s", from.Title),
	})
	if err != nil {
		return nil, err
	}
	var reason model.Phrase
	if action == registry.Created {
		reason = model.Phrasef("apply.server_needs_key", "clients need a key to it")
	}
	before, err := tx.Bindings(server.ID, model.Draft)
	if err != nil {
		return nil, err
	}
	m := &merger{
		Service: s, tx: tx, caller: caller, overwrite: overwrite, draft: slices.Clone(before), at: map[string]int{},
		origin: fmt.Sprintf("%.4x-", sha256.Sum256([]byte(from.Title))),
	}
	changes, err := m.mergeAll(from)
	if err != nil {
		return nil, err
	}
	if registry.SameBindings(m.draft, before) {
		return append(changes, NewChange("server", uniqueKey, registry.Unchanged, reason)), nil
	}
	live, err := tx.Bindings(server.ID, server.LiveRelease)
	if err != nil {
		return nil, err
	}
	if err := s.CheckNames(m.draft); err != nil {
		return nil, err
	}
	if err := registry.StoreDraft(tx, &server, m.draft); err != nil {
		return nil, err
	}
	if !registry.SameBindings(before, live) {
		reason = model.Phrasef("apply.not_published",
			"not published, because its draft has other unpublished changes; publish it to offer these tools")
	} else if err := s.Publish(tx, &server, m.draft, caller, fmt.Sprintf("imported %.200s", from.Title)); err != nil {
		return nil, err
	}
	return append(changes, NewChange("server", uniqueKey, action, reason)), tx.SaveServer(&server)
}

// merger is one Merge in progress.
type merger struct {
	*registry.Service
	tx        *db.Tx
	caller    *op.Caller
	overwrite bool
	draft     []model.Binding
	// at finds a tool in the draft by its name.
	at map[string]int
	// origin is the prefix of Binding.Imported for the tools of this document.
	origin string
}

func (m *merger) mergeAll(from *DocumentTools) (changes []Change, err error) {
	for i, binding := range m.draft {
		if binding.Spec != nil {
			m.at[binding.ToolName] = i
		}
		if strings.HasPrefix(binding.Imported, m.origin) && !from.described[binding.ToolName] {
			changes = append(changes, NewChange(kindTool, binding.ToolName, registry.Skipped,
				model.Phrasef("apply.tool_not_in_document",
					"the document has no tool of this name any more; it is kept")))
		}
	}
	for i := range from.Tools {
		tool := &from.Tools[i]
		action, reasons, err := m.merge(tool)
		if err != nil {
			return nil, model.Within(tool.Spec.Name, err)
		}
		if action == registry.Created || action == registry.Changed {
			reasons = append(reasons, tool.Notes...)
		}
		changes = append(changes, NewChange(kindTool, tool.Spec.Name, action, reasons...))
	}
	return append(changes, from.Remarks...), nil
}
