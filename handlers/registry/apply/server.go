package apply

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// switchesMark separates the two halves of a server's AppliedDigest: its ServerDigest and its switchesDigest.
const switchesMark = " switches:"

func (a *applier) applyServer(written *ConfigServer) error {
	entry := new(*written)
	presetSwitches := entry.ExpandPreset()
	server, action, err := registry.FindOrCreateServer(a.tx, a.caller.Namespace, &entry.ServerDefinition)
	if err != nil {
		return err
	}
	draft, live, err := registry.DraftAndLive(a.tx, &server)
	if err != nil {
		return err
	}
	tools, err := a.ResolveAll(a.tx, server.Namespace, a.withStoredVersions(entry.Tools), live, draft)
	if err != nil {
		return err
	}
	if tools, err = a.WithOverrides(a.tx, &server, tools, entry.Overrides); err != nil {
		return err
	}
	if presetSwitches != nil && (entry.Switches != nil || action == registry.Created) {
		entry.Switches = append(presetSwitches, entry.Switches...)
	}

	stored := server
	server.Instructions = entry.Instructions
	server.Name = cmp.Or(entry.Name, entry.UniqueKey)
	server.Description = entry.Description
	server.LogBodies = entry.LogBodies
	server.ToolSearch = entry.ToolSearch
	server.ResultBudget = entry.ResultBudget
	before, after := registry.ServerDigest(&stored, draft, live), registry.ServerDigest(&server, tools, tools)
	lastApplied, lastSwitches, _ := strings.Cut(stored.AppliedDigest, switchesMark)
	switch {
	case action == registry.Created:
	case before == after:
		action = registry.Unchanged
	case before == lastApplied || a.force:
	case server != stored || !sameTools(tools, withoutDeletedUpstreams(live)):
		return editedOutside(model.Kind("server"), entry.UniqueKey)
	case entry.KeepDraft:
		action = registry.Unchanged
		after = lastApplied
	default: // The file says what is live, so only the draft could be lost.
		if err := a.checkPublished(&server, draft); err != nil {
			return err
		}
	}
	if err := a.install(&server, action, tools, live, "applied"); err != nil {
		return err
	}

	if err := a.recordFile(&server, action == registry.Created); err != nil {
		return err
	}
	if err := a.recordDocuments(&server); err != nil {
		return err
	}

	first := len(a.changes)
	a.report("server", entry.UniqueKey, action, a.Catalog.Warnings(&server, tools)...)
	if err := a.applyPrefixes(&server, entry.FormerPrefixes); err != nil {
		return err
	}
	if err := a.applyPrefixes(&server, entry.FormerNames.Prefixes()); err != nil {
		return err
	}
	inventory, err := a.Catalog.Inventory(a.tx, &server)
	if err != nil {
		return err
	}
	if err := a.applyKeys(&server, entry.Keys, inventory, before != lastApplied); err != nil {
		return err
	}
	if err := a.applyAccess(&server, entry.Access); err != nil {
		return err
	}
	if err := a.applyIssuer(&server, entry.OAuth); err != nil {
		return err
	}
	if entry.Switches != nil {
		if lastSwitches, err = a.applySwitches(&server, entry.Switches, inventory, lastSwitches); err != nil {
			return err
		}
	}
	server.AppliedDigest = after
	if lastSwitches != "" {
		server.AppliedDigest += switchesMark + lastSwitches
	}
	if countChanges(a.changes[first:]) == 0 && server.AppliedDigest == stored.AppliedDigest {
		return nil
	}
	return a.tx.SaveServer(&server)
}

// sameTools compares tool lists by the content of their specs, ignoring version numbers.
func sameTools(a, b []model.Binding) bool {
	return slices.EqualFunc(a, b, func(x, y model.Binding) bool {
		x.ToolVersion, y.ToolVersion = 0, 0
		return registry.SameBinding(&x, &y) && (x.Spec == nil || registry.DefinitionOf(x.Spec).SameAs(y.Spec))
	})
}

// checkPublished refuses a draft that no kept release could bring back.
func (a *applier) checkPublished(server *model.Server, draft []model.Binding) error {
	releases, err := a.tx.Releases(server.ID)
	if err != nil {
		return err
	}
	for _, release := range releases {
		published, err := a.tx.Bindings(server.ID, release.Number)
		if err != nil || registry.SameBindings(published, draft) {
			return err
		}
	}
	return model.Errorf(model.Conflict, "apply.draft_unpublished",
		"server %q has unpublished changes; publish or discard them, or overwrite them with --force", server.UniqueKey)
}

// install makes tools a server's draft and its live release.
func (a *applier) install(
	server *model.Server, action registry.Action, tools, live []model.Binding, note string,
) error {
	if action == registry.Unchanged {
		return nil
	}
	if err := registry.StoreDraft(a.tx, server, tools); err != nil {
		return err
	}
	if action != registry.Created && registry.SameBindings(tools, live) {
		return nil
	}
	return a.Publish(a.tx, server, tools, a.caller, note)
}

// withStoredVersions turns the file's own version numbers into those of the stored specs.
func (a *applier) withStoredVersions(tools []model.Binding) []model.Binding {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		label := model.SpecName(cmp.Or(tool.ToolGroup, model.DefaultGroup), tool.ToolName, tool.ToolVersion)
		if stored, ok := a.versions[label]; ok {
			tools[i].ToolVersion = stored
		}
	}
	return tools
}
