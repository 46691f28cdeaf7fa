package console_test

import (
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func TestAnUpstreamsConnectionLimitsInABrowser(t *testing.T) {
	app := apptest.Start(t)
	app.Apply("upstreams: [{name: shop, maxConnections: 40, url: " + mockUpstream(t) + "}]")
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "editor", model.Editor))
	b.Open("/upstreams/shop/edit")
	b.Submit("maxConnectionsPerCaller", "40", "idleTimeout", "2h")
	b.Sees("one caller cannot take them all")
	b.Screenshot("upstream-limits")
	b.Submit("maxConnectionsPerCaller", "4")
	b.Sees("Saved shop")
	want := model.ConnectionLimits{MaxConnections: 40, MaxPerCaller: 4, IdleTimeout: model.Duration(2 * time.Hour)}
	if got := apptest.Do(app, apply.Export{}).Config.Upstreams[0].ConnectionLimits; got != want {
		t.Errorf("the export has %+v", got)
	}
}
