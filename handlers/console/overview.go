package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

func init() { register(page("/overview", model.RegistryRead, showOverview)) }

func showOverview(v *visit) (err error) {
	var view web.Overview
	view.Span, _ = web.SpanNamed(v.query("period"))
	now := model.Now()
	view.Stats, err = do(v, system.CallStats{
		Server: v.query("server"), Period: model.Period{Since: now.Add(-view.Span.Length), Until: now + 1}, Top: 100,
	})
	if err != nil {
		return err
	}
	if view.Servers, err = v.serverChoices(); err != nil {
		return err
	}
	if web.May(v.ctx, model.Host) {
		backups, err := do(v, system.GetBackups{})
		if err != nil {
			return err
		}
		view.Backup = backups.Last
	}
	return v.render(web.OverviewPage(view))
}
