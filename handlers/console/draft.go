package console

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func listDraft(v *visit, s shownServer) error {
	tools := s.Draft[:len(s.Draft)-len(s.Overrides)] // Overrides are stored last.
	entries, paging := pageOf(v, searched(v, tools, func(b model.Binding) string { return registry.EntryName(&b) }))
	rows := make([]web.DraftRow, len(entries))
	for i, entry := range entries {
		rows[i] = web.DraftRow{Binding: &entry, Change: s.Change(registry.EntryName(&entry)), FirstTool: entry.ToolName}
		if entry.Spec == nil {
			selected := v.Catalog.Selection(entry)
			rows[i].Selected = s.CountEnabled(selected)
			if len(selected) > 0 {
				rows[i].FirstTool = selected[0].Name
			}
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
// entry may hold the only copy of a spec that has been deleted.
func specVersions(v *visit, entry *model.Binding) ([]model.ToolSpec, error) {
	detail, err := do(v, registry.GetToolSpec{
		SpecRef: registry.SpecRef{Group: entry.ToolGroup, Name: entry.ToolName}, EveryVersion: true,
	})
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
	paging := v.pagingUpTo(list.NextOffset, list.Total)
	return v.render(web.PickSpecPage(s.ServerDetail, list.ToolSpecs, paging))
}

// saveSelector lays a posted form over an entry and saves it, unless it was posted only to preview what it selects.
func saveSelector(v *visit, f *web.Form, in *registry.SetServerTool) (saved bool) {
	if !v.decode(f, in) || v.r.PostForm.Has("preview") {
		return false
	}
	_, err := do(v, *in)
	return v.accept(f, err)
}

func addBuiltin(v *visit, s shownServer) error {
	in := registry.SetServerTool{ServerEdit: s.edit(), Binding: model.Binding{Builtin: "web_*"}}
	f := web.FormOf(in.Binding)
	if saveSelector(v, f, &in) {
		return v.done(s.path("tools"), "draft.saved", "Name", in.Builtin)
	}
	return v.render(web.BuiltinPage(s.key(), f, v.Catalog.Selection(in.Binding)))
}

// bindUpstream edits the entry of the upstream that the query names, or adds one that the draft lacks.
func bindUpstream(v *visit, s shownServer) error {
	in := registry.SetServerTool{ServerEdit: s.edit(), Binding: model.Binding{Upstream: v.query("name")}}
	var choices []string
	entry := s.Entry(registry.EntryName(&in.Binding))
	if entry != nil && entry.Source == nil {
		return v.render(web.DeletedUpstreamPage(s.key(), entry.Upstream))
	}
	if entry != nil {
		in.Binding = *entry
		choices = []string{entry.Upstream}
	} else {
		names, err := upstreamNames(v)
		if err != nil {
			return err
		}
		for _, name := range names {
			if s.Entry(registry.EntryName(&model.Binding{Upstream: name})) == nil {
				choices = append(choices, name)
			}
		}
		if len(choices) == 0 {
			return v.render(web.NoUpstreamPage(s.key()))
		}
		in.Upstream = cmp.Or(in.Upstream, choices[0])
	}
	f := s.editForm(v, in.Binding, s.seenEntry(registry.EntryName(&in.Binding)))
	if saveSelector(v, f, &in) {
		return v.done(s.path("tools"), "draft.saved", "Name", in.Upstream)
	}
	source, err := do(v, registry.GetUpstream{UpstreamRef: registry.UpstreamRef{Name: in.Upstream}})
	if err != nil {
		return err
	}
	in.Source = &source.Upstream.Upstream
	warnings := s.warningsOf(v, in.Binding)
	return v.render(web.BindUpstreamPage(s.key(), f, choices, v.Catalog.Selection(in.Binding), warnings))
}

func removeEntry(v *visit, s shownServer) error {
	name := v.query("entry")
	f := s.editForm(v, nil, s.seenEntry(name))
	if s.Entry(name) == nil {
		return model.Missing("draft entry", name)
	}
	_, ok := submit(v, f, registry.RemoveServerTool{ServerEdit: s.edit(), Tool: name})
	if ok {
		return v.done(s.path("tools"), "draft.removed", "Name", name)
	}
	return v.render(web.RemoveEntryPage(s.key(), name, f))
}

func upstreamNames(v *visit) (names []string, err error) {
	for {
		list, err := do(v, registry.ListUpstreams{Offset: len(names)})
		for _, upstream := range list.Upstreams {
			names = append(names, upstream.Name)
		}
		if err != nil || list.NextOffset == 0 {
			return names, err
		}
	}
}
