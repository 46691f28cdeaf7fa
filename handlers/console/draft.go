package console

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func init() {
	register(
		page("/servers/{server}/tools", model.RegistryRead, onServer(listDraft)),
		page("/servers/{server}/tools/add", model.RegistryWrite, onServer(pickSpec)),
		form("/servers/{server}/tools/remove", model.RegistryWrite, onServer(removeEntry)),
		form("/servers/{server}/builtin", model.RegistryWrite, onServer(addBuiltin)),
	)
}

func listDraft(v *visit, s shownServer) error {
	entries, paging := pageOf(v, searched(v, s.Draft, func(b model.Binding) string { return registry.EntryName(&b) }))
	changes := map[string]*registry.EntryChange{}
	for _, change := range registry.Compare(s.Live, entries) {
		changes[change.Name] = &change
	}
	rows := make([]web.DraftRow, len(entries))
	for i, entry := range entries {
		rows[i] = web.DraftRow{Binding: &entry, Change: changes[registry.EntryName(&entry)]}
		if entry.Spec == nil {
			rows[i].Builtins = len(v.Catalog.BuiltinInfos(entry.Builtin))
			continue
		}
		versions, err := specVersions(v, &entry)
		if err != nil {
			return err
		}
		rows[i].Latest = versions[0].Version
	}
	return v.render(web.DraftPage(s.ServerDetail, rows, paging))
}

// specVersions lists the versions of an HTTP tool's spec, the latest first. After a rollback, an
// entry may hold the last trace of a deleted one.
func specVersions(v *visit, entry *model.Binding) ([]model.ToolSpec, error) {
	detail, err := do(v, registry.GetToolSpec{SpecRef: registry.SpecRef{Group: entry.ToolGroup, Name: entry.ToolName}})
	if model.CodeOf(err) == model.NotFound && entry.Spec != nil {
		return []model.ToolSpec{*entry.Spec}, nil
	}
	return detail.Versions, err
}

func pickSpec(v *visit, s shownServer) error {
	list, err := specsOnPage(v)
	if err != nil {
		return err
	}
	return v.render(web.PickSpecPage(s.ServerDetail, list.ToolSpecs, v.paging(list.Total)))
}

func addBuiltin(v *visit, s shownServer) error {
	f := web.FormOf(model.Binding{Builtin: cmp.Or(v.query("builtin"), "web_*")})
	if _, ok := submit(v, f, registry.SetServerTool{ServerEdit: s.edit()}); ok {
		return v.done(s.path("tools"), "draft.saved", "Name", f.Get("builtin"))
	}
	return v.render(web.BuiltinPage(s.key(), f, v.Catalog.BuiltinInfos(f.Get("builtin"))))
}

func removeEntry(v *visit, s shownServer) error {
	name, f := v.query("entry"), s.form(nil)
	if s.Entry(name) == nil {
		return model.Missing("draft entry", name)
	}
	if _, ok := submit(v, f, registry.RemoveServerTool{ServerEdit: s.edit(), Tool: name}); ok {
		return v.done(s.path("tools"), "draft.removed", "Name", name)
	}
	return v.render(web.RemoveEntryPage(s.key(), name, f))
}
