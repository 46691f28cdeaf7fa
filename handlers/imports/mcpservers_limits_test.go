package imports_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/registry"
)

func TestToolsThatAClientWithheldStayWithheld(t *testing.T) {
	app, command := apptest.Start(t), upstreamtest.Command()
	importInto := func(server, limit string) imports.Report {
		in := files("config.toml", "[mcp_servers.a]\ncommand = '"+command[0]+"'\nargs = ['"+command[1]+"']\n"+limit)
		in.Server = server
		return apptest.Do(app, in)
	}
	const denial = "disabled_tools = ['environment']"
	wantReport(t, importInto("", denial), "created upstream a", "skipped field a/tools: the file limits its tools")
	wantReport(t, importInto("team", denial), "unchanged upstream a", "created server team")
	wantReport(t, importInto("team", denial), "unchanged upstream a", "unchanged server team")
	wantReport(t, importInto("team", "enabled_tools = ['environment']"),
		"unchanged upstream a", "unchanged server team", "skipped field a/tools: the draft already has")

	apptest.Do(app, registry.PublishServer{ServerEdit: registry.ServerEdit{Server: "team"}})
	key := apptest.Do(app, registry.CreateKey{
		ServerRef: registry.ServerRef{Server: "team"}, KeyDefinition: registry.KeyDefinition{Name: "k"},
	}).Secret
	listed := app.RPC("team", key, "tools/list", "").Body
	equal(t, "whether echo is listed", strings.Contains(listed, `"name":"echo"`), true)
	equal(t, "whether environment is listed", strings.Contains(listed, `"name":"environment"`), false)
}
