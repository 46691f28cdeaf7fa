package registry_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func disable(app *apptest.App, tool string) {
	apptest.Do(app, registry.SetSwitch{ServerRef: shop, Switch: model.Switch{Tool: tool, Enabled: new(false)}})
}

func TestApplyDoesNotUndoASwitchUnforced(t *testing.T) {
	app, backend := startShop(t)
	switched := shopConfig(backend) + "    switches: [{tool: registry_export, enabled: false}]"
	app.Apply(switched)
	app.Apply(strings.Replace(switched, "registry_export", "registry_apply", 1))
	disable(app, "query")

	app.Apply(strings.Replace(shopConfig(backend), "/v1", "/v2", 1))
	_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, switched)})
	apptest.WantCode(t, err, model.Conflict, "--force")
	wantCall(t, app, "ci-key", "query", "", "tool_disabled")

	apptest.Do(app, apply.Apply{Config: apptest.Config(t, switched), Force: true})
	wantCall(t, app, "ci-key", "query", "", "/v1")
}

func TestAnExportLeavesTheSwitchOfAToolThatIsNotLive(t *testing.T) {
	app, _ := startShop(t)
	disable(app, "query")
	disable(app, "registry_export")
	apptest.Do(app, registry.RemoveServerTool{ServerEdit: editShop, Tool: "query"})
	apptest.Do(app, registry.PublishServer{ServerEdit: editShop})
	wantNoChange(t, app.Apply(exported(t, app)))
	apptest.Do(app, registry.RollbackServer{ServerEdit: editShop, Release: 1})
	wantCall(t, app, "ci-key", "query", "", "tool_disabled")
}

func TestSwitchesOfAnUpstreamWhoseToolsAreNotKnownYet(t *testing.T) {
	app := apptest.Start(t)
	named := `{upstreams: [{name: u, url: "` + echo(t) + `"}], servers: [{uniqueKey: s, tools: [{upstream: u}], switches: [{tool: wipe, enabled: false}]}]}`
	globbed := apptest.Config(t, strings.Replace(named, "wipe", `"wipe_*"`, 1))
	changes := apptest.Do(app, apply.Apply{Config: globbed}).Changes
	if last := changes[len(changes)-1]; !strings.Contains(last.Reason, "not known yet") {
		t.Errorf("the switch is reported as %+v", last)
	}
	app.Apply(named)
	wantNoChange(t, app.Apply(named))
}
