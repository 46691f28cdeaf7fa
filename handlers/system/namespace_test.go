package system_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

func TestANamespaceMadeAgainHidesTheLogsOfTheFirst(t *testing.T) {
	app := apptest.Start(t)
	team := func(server string) {
		app.Apply(`{namespace: team, servers: [{uniqueKey: ` + server +
			`, keys: [{name: k, secret: team-key, scopes: [admin]}], tools: [{builtin: "registry_*"}]}]}`)
		app.CallTool(server, "team-key", "registry_list_servers", "")
	}
	team("earlier")
	apptest.Do(app.In("team"), registry.DeleteServer{ServerRef: registry.ServerRef{Server: "earlier"}})
	apptest.Do(app, registry.DeleteNamespace{Name: "team"})
	for deleted := model.Now(); model.Now() == deleted; {
		continue
	}
	team("later")

	for log, entry := range map[string]string{
		"registry_list_calls": `"tool":"registry_list_servers"`, "registry_list_audit": `"kind":"key"`,
	} {
		text, _ := app.CallTool("later", "team-key", log, "")
		if strings.Contains(text, "earlier") || strings.Count(text, entry) != 1 {
			t.Errorf("%s gave %s", log, text)
		}
	}
	var filter system.ListCalls
	filter.Server = "earlier"
	if len(apptest.Do(app.In("team"), filter).Calls) != 1 {
		t.Error("the administrator no longer sees the earlier call")
	}
}
