package console

import (
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/web"
)

func showListSize(v *visit, s shownServer) error {
	draft := s.Unpublished && v.query("draft") != ""
	trial, err := v.Catalog.Trial(v.ctx, v.caller, s.key(), draft)
	if err != nil {
		return err
	}
	size := trial.ListSize()
	shown, paging := pageOf(v, searched(v, size.Tools, func(tool catalog.ToolSize) string { return tool.Name }))
	return v.render(web.ListSizePage(s.ServerDetail, &size, draft, shown, paging))
}
