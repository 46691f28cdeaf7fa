package imports_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

func TestImportingAClientsServers(t *testing.T) {
	var requests atomic.Int32
	remote := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer remote.Close()
	app, command := apptest.Start(t), upstreamtest.Command()
	text := fmt.Sprintf("\uFEFF"+`{"mcpServers": { // Two that work.
		"local": {"command": %q, "args": [%q], "env": {"TOKEN": "first-secret", "FROM_HERE": "${PATH}"}, "alwaysAllow": ["echo"]},
		"remote": {"type": "http", "url": "%s/?token=url-secret", "headers": {"Authorization": "Bearer header-secret"}},
		"bare": {"url": "localhost"},
	}}`, command[0], command[1], remote.URL)
	omitted := []string{"skipped field local/env.FROM_HERE: only the client knows ${PATH}", "skipped field local/alwaysAllow", "skipped upstream bare: url"}

	in := files("claude_desktop_config.json", text)
	in.Server = "team"
	for _, dryRun := range []bool{true, false} {
		in.Sources, in.DryRun = files("claude_desktop_config.json", text).Sources, dryRun
		report := apptest.Do(app, in)
		wantReport(t, report, append(omitted, "created upstream local: will run ", "created upstream remote: connects to", "created server team")...)
		listed := apptest.Do(app, registry.ListUpstreams{})
		equal(t, "whether none is stored", listed.Total == 0, dryRun)
		equal(t, "whether a secret shows", strings.Contains(encoded(t, report)+encoded(t, listed), "-secret"), false)
	}
	in.Sources = files("renamed.json", text).Sources
	wantReport(t, apptest.Do(app, in), append(omitted, "unchanged upstream local", "unchanged upstream remote", "unchanged server team")...)
	local := registry.GetUpstream{UpstreamRef: registry.UpstreamRef{Name: "local"}}
	if before := apptest.Do(app, local); before.Upstream.State != upstream.Idle || len(before.Stderr) > 0 || requests.Load() > 0 {
		t.Errorf("importing made %d requests, and left %+v", requests.Load(), before)
	}

	apptest.Do(app, registry.PublishServer{ServerEdit: registry.ServerEdit{Server: "team"}})
	secret := apptest.Do(app, registry.CreateKey{ServerRef: registry.ServerRef{Server: "team"}, KeyDefinition: registry.KeyDefinition{Name: "k"}}).Secret
	if variables, _ := app.CallTool("team", secret, "environment", ""); !strings.Contains(variables, "TOKEN="+model.Masked) || strings.Contains(variables, "FROM_HERE") {
		t.Errorf("the command runs with %s", variables)
	}
}

func TestAnImportOverwritesOnlyItsOwnUnusedUpstreams(t *testing.T) {
	app := apptest.Start(t)
	with := func(argument string) string {
		return fmt.Sprintf(`{"servers": {"a": {"command": "no-such-program", "args": [%q]}}}`, argument)
	}
	editor := &op.Caller{Actor: "user:editor", Scopes: model.Editor.Scopes(), Confirmed: true}
	report, err := op.Do(t.Context(), app.Ops, editor, files("mcp.json", with("1")))
	apptest.Check(t, err)
	wantReport(t, report, "skipped upstream a: only an administrator")

	wantReport(t, apptest.Do(app, files("a.json", with("1"), "b.json", with("2"))), "created upstream a", "skipped upstream a: an earlier server")
	second := files("mcp.json", with("2"))
	second.Server = "team"
	wantReport(t, apptest.Do(app, second), "changed upstream a: will run no-such-program 2", "created server team")
	wantReport(t, apptest.Do(app, files("mcp.json", with("3"))), "skipped upstream a: the change would hold at once in team")

	apptest.Do(app, registry.SaveUpstream{UpstreamDefinition: model.UpstreamDefinition{Name: "a", Endpoint: model.Endpoint{Command: []string{"no-such-program"}}}})
	wantReport(t, apptest.Do(app, files("mcp.json", with("3"))), "skipped upstream a: it was made or edited")
	forced := files("mcp.json", with("3"))
	forced.Force = true
	wantReport(t, apptest.Do(app, forced), "changed upstream a")

	_, err = apptest.Try(app, files("mcp.json", with("4")[:30]))
	apptest.WantCode(t, err, model.InvalidInput, "mcp.json: the JSON is cut short")
}
