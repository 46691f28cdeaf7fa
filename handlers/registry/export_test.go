package registry_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

// rolledBack has a shop whose live release is its first, after a second without one of its entries.
func rolledBack(t *testing.T, entry string, meanwhile func(*apptest.App)) *apptest.App {
	app := apptest.Start(t)
	app.Apply(`
toolSpecs: [{name: query}]
upstreams: [{name: gone, url: "` + echo(t) + `"}]
servers: [{uniqueKey: shop, tools: [{toolName: query, routeRule: {url: "http://h.test"}}, {upstream: gone}, {builtin: "web_*"}]}]`)
	apptest.Do(app, registry.RemoveServerTool{ServerEdit: editShop, Tool: entry})
	apptest.Do(app, registry.PublishServer{ServerEdit: editShop})
	meanwhile(app)
	apptest.Do(app, registry.RollbackServer{ServerEdit: editShop, Release: 1})
	return app
}

func withoutKeepDraft(file string) string {
	return strings.Replace(file, `"keepDraft":true`, `"keepDraft":false`, 1)
}

func TestAnExportAppliesAfterARollback(t *testing.T) {
	for entry, meanwhile := range map[string]func(*apptest.App){
		"web_*": func(*apptest.App) {},
		"upstream:gone": func(app *apptest.App) {
			apptest.Do(app, registry.DeleteUpstream{UpstreamRef: registry.UpstreamRef{Name: "gone"}})
		},
		"query": func(app *apptest.App) {
			apptest.Do(app, registry.DeleteToolSpec{SpecRef: registry.SpecRef{Name: "query"}})
		},
	} {
		t.Run(entry, func(t *testing.T) {
			app := rolledBack(t, entry, meanwhile)
			file, offered := exported(t, app), len(apptest.Do(app, registry.GetServer{ServerRef: shop}).Tools)
			wantNoChange(t, app.Apply(file))
			file = withoutKeepDraft(file)
			for _, target := range []*apptest.App{app, apptest.Start(t)} {
				target.Apply(file)
				wantNoChange(t, target.Apply(file))
				if now := apptest.Do(target, registry.GetServer{ServerRef: shop}); len(now.Tools) != offered || now.Unpublished {
					t.Errorf("it offers %d tools for %d, and unpublished is %t", len(now.Tools), offered, now.Unpublished)
				}
			}
		})
	}
}

func TestAnApplyUndoesNoRollbackAndLosesNoDraftUnforced(t *testing.T) {
	app := rolledBack(t, "web_*", func(*apptest.App) {})
	file := exported(t, app)
	_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, strings.Replace(file, `,{"builtin":"web_*"}`, "", 1))})
	apptest.WantCode(t, err, model.Conflict, "--force")

	apptest.Check(t, setRoute(app, model.RouteRule{URL: "http://h.test/unpublished"}))
	wantNoChange(t, app.Apply(exported(t, app)))
	_, err = apptest.Try(app, apply.Apply{Config: apptest.Config(t, withoutKeepDraft(file))})
	apptest.WantCode(t, err, model.Conflict, "unpublished")
}
