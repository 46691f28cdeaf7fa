package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

func showOverview(v *visit) (err error) {
	var view web.Overview
	view.Span, _ = web.CallSpans.Named(v.query("period"))
	now := model.Now()
	view.Stats, err = do(v, system.CallStats{
		Server: v.query("server"), Period: model.Period{Since: view.Span.Since(now), Until: now + 1}, Top: 100,
		User: v.query("user"),
	})
	if err != nil {
		return err
	}
	view.Servers, err = v.serverChoices()
	if err != nil {
		return err
	}
	days, same := web.UsageSpans.Named(view.Span.Name)
	if !same {
		days = web.UsageSpans[0]
	}
	view.Usage, err = v.tokenUse(days, "")
	if err != nil {
		return err
	}
	if web.May(v.ctx, model.Host) {
		backups, err := do(v, system.GetBackups{})
		if err != nil {
			return err
		}
		view.Backup = backups.Last
		view.Upload = backups.Upload
		view.BucketPaused = backups.Schedule.BucketPaused
	}
	troubles, err := v.troubles()
	if err != nil {
		return err
	}
	return v.render(web.OverviewPage(view, troubles))
}

func (v *visit) tokenUse(span web.Span, modelName string) (web.TokenUse, error) {
	use := web.NewTokenUse(span, model.Now())
	use.User = v.query("user")
	usage, err := do(
		v,
		agent.GetTokenUsage{
			ModelName: modelName, FirstDay: use.FirstDay(), LastDay: use.LastDay(), User: use.User, ByDay: true,
		},
	)
	use.Days = usage.Days
	return use, err
}

func showTokenUse(v *visit) error {
	span, _ := web.UsageSpans.Named(v.query("period"))
	use, err := v.tokenUse(span, v.query("model"))
	if err != nil {
		return err
	}
	models, paging := pageOf(v, use.ByModel())
	return v.render(web.TokenUsePage(use, models, paging))
}
