package console

import (
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func upstreamInPath(v *visit) registry.UpstreamRef {
	return registry.UpstreamRef{Name: v.param("name")}
}

func getUpstream(v *visit) (*registry.UpstreamDetail, error) {
	detail, err := do(v, registry.GetUpstream{UpstreamRef: upstreamInPath(v)})
	return &detail, err
}

func listUpstreams(v *visit) error {
	window := v.window()
	list, err := do(v, registry.ListUpstreams{NameFilter: v.searchText(), Limit: window.Limit, Offset: window.Offset})
	if err != nil {
		return err
	}
	return v.render(web.UpstreamsPage(list.Upstreams, v.pagingUpTo(list.NextOffset, list.Total)))
}

func showUpstream(list string) func(*visit, *registry.UpstreamDetail) error {
	return func(v *visit, detail *registry.UpstreamDetail) error {
		offer := &detail.Offer
		all := map[string][]model.Listed{
			"tools":     offer.Tools,
			"prompts":   offer.Prompts,
			"resources": slices.Concat(offer.Resources, offer.Templates),
		}[list]
		shown, paging := pageOf(
			v,
			searched(v, all, func(entry model.Listed) string { return entry.Key + " " + web.DescriptionOf(entry) }),
		)
		return v.render(web.UpstreamPage(detail, list, shown, paging))
	}
}

func refreshUpstream(v *visit) error {
	detail, err := do(v, registry.RefreshUpstream{UpstreamRef: upstreamInPath(v), Restart: v.query("restart") != ""})
	if err != nil {
		return err
	}
	u := &detail.Upstream
	if u.Problem == "" {
		return v.done(web.UpstreamPath(u.Name, "tools"), "upstreams.refreshed", "Name", u.Name)
	}
	return v.redirect(web.UpstreamPath(detail.Upstream.Name, "tools"))
}

func deleteUpstream(v *visit, detail *registry.UpstreamDetail) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.DeleteUpstream{UpstreamRef: upstreamInPath(v)})
	if ok {
		return v.done("/upstreams", "common.deleted", "Name", detail.Upstream.Name)
	}
	return v.render(web.DeleteUpstreamPage(f, &detail.Upstream))
}

func pasteUpstreams(v *visit) error {
	f := web.FormOf(nil)
	var in struct {
		Text   string `json:"text"`
		DryRun bool   `json:"dryRun"`
		Force  bool   `json:"force"`
	}
	if !v.decode(f, &in) {
		return v.render(web.PasteUpstreamsPage(f, nil))
	}
	report, err := do(v, imports.Import{
		Sources: []*imports.File{
			imports.InMemory(imports.MCPServersFile, []byte(in.Text)),
		}, DryRun: in.DryRun, Options: imports.Options{Force: in.Force},
	})
	if !v.accept(f, err) {
		blameInstead(f, "text")
		return v.render(web.PasteUpstreamsPage(f, nil))
	}
	if !in.DryRun && report.Skipped == 0 {
		return v.done("/upstreams", "upstreams.imported")
	}
	return v.render(web.PasteUpstreamsPage(f, &report))
}

func redirectToUpstreamTools(v *visit) error {
	return v.redirect(web.UpstreamPath(v.param("name"), "tools"))
}
