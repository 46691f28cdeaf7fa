package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func showUpstreamChanges(v *visit, detail *registry.UpstreamDetail) error {
	return renderChanges(v, detail, nil, false)
}

func showWaitingChanges(v *visit, detail *registry.UpstreamDetail) error {
	return renderChanges(v, detail, nil, true)
}

// renderChanges shows a page of an upstream's history or of what waits, under any refusal of an approval.
func renderChanges(v *visit, detail *registry.UpstreamDetail, refusal *model.Error, waiting bool) error {
	window := v.window()
	list, err := do(v, registry.ListUpstreamChanges{
		UpstreamRef: upstreamInPath(v), Waiting: waiting, Limit: window.Limit, Offset: window.Offset,
	})
	if err != nil {
		return err
	}
	paging := v.pagingUpTo(list.NextOffset, list.Total)
	if waiting {
		return v.render(web.WaitingChangesPage(detail, list.Waiting, refusal, paging))
	}
	return v.render(web.UpstreamChangesPage(detail, list.Changes, paging))
}

func approveChanges(v *visit, detail *registry.UpstreamDetail) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, registry.ApproveUpstream{UpstreamRef: upstreamInPath(v)})
	if ok {
		return v.done(web.UpstreamPath(detail.Upstream.Name, "waiting"), "review.approved")
	}
	return renderChanges(v, detail, f.Error, true)
}
