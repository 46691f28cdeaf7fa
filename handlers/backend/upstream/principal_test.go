package upstream_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

const (
	keyB, keyC, keyD = "the-second-key", "the-third-key", "another-servers-key"
	teamConfig       = `
upstreams: [{name: u, %s}]
servers:
  - uniqueKey: s
    logBodies: true
    keys: [{name: k, secret: ` + key + `}, {name: b, secret: ` + keyB + `}, {name: c, secret: ` + keyC + `}]
    tools: [{upstream: u}]
  - {uniqueKey: other, keys: [{name: k, secret: ` + keyD + `}], tools: [{upstream: u}]}`
)

func team(t *testing.T, settings string) *apptest.App {
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(teamConfig, settings))
	return app
}

func callAs(app *apptest.App, secret, tool, arguments string) string {
	text, _ := app.CallTool("s", secret, tool, arguments)
	return text
}

func loggedCalls(app *apptest.App) string {
	return fmt.Sprintf("%+v", apptest.Do(app, system.ListCalls{}))
}

func TestStateInAnUpstreamIsOnePrincipals(t *testing.T) {
	for _, transport := range []string{"stdio", "sessions", "sse"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			app := team(t, endpoint(t, transport))
			callAs(app, key, "keep", `{"value":"a's cart"}`)
			holds(t, callAs(app, keyB, "kept", ""), "kept: nothing")
			text, _ := app.CallTool("other", keyD, "kept", "")
			holds(t, text, "kept: nothing")
			for secret, want := range map[string]string{key: "a's cart", keyB: "nothing"} {
				holds(t, app.RPC("s", secret, "resources/read", `{"uri":"test://kept"}`).Body, "kept: "+want)
				holds(t, app.RPC("s", secret, "prompts/get", `{"name":"kept"}`).Body, "kept: "+want)
			}

			// The playground and chats call through a trial.
			try := func(person, tool, arguments string) string {
				caller := op.Local(model.DoorConsole, "")
				caller.Principal = model.PersonPrincipal(person)
				trial, err := app.Catalog.Trial(t.Context(), caller, "s", false)
				apptest.Check(t, err)
				bound, _ := trial.Tool(tool)
				return string(trial.Call(t.Context(), bound, jsontext.Value(arguments)).Result)
			}
			try("1", "keep", `{"value":"a login"}`)
			holds(t, try("2", "kept", ""), "kept: nothing")
			holds(t, try("1", "kept", ""), "kept: a login")
			holds(t, connect(t, app, older, "").call("kept", nil, nil), "kept: a's cart")

			app.Apply(fmt.Sprintf(teamConfig, "shared: true, "+endpoint(t, transport)))
			callAs(app, key, "keep", `{"value":"for all"}`)
			holds(t, callAs(app, keyB, "kept", ""), "kept: for all")
		})
	}
}

func TestAServerWithoutSessionsHasOneConnection(t *testing.T) {
	t.Parallel()
	app := team(t, "maxConnections: 1, "+endpoint(t, "stateless"))
	for _, secret := range []string{key, keyB, keyC} {
		holds(t, callAs(app, secret, "echo", `{"count":1}`), `{"count":1}`)
	}
	if open := detail(app, "u").Upstream.Connections; open != 1 {
		t.Errorf("got %d connections", open)
	}
}

func TestResourcesAndTheirUpdatesStayWithTheirPrincipal(t *testing.T) {
	t.Parallel()
	const uri = "test://watched-resource"
	app := team(t, endpoint(t, "stdio"))
	watcher := connect(t, app, older, "")
	apptest.Check(t, watcher.Subscribe(t.Context(), &mcp.SubscribeParams{URI: uri}))
	callAs(app, keyB, "touch", `{"uri":"`+uri+`"}`)
	callAs(app, keyB, "add_resource", `{"uri":"test://screenshot"}`)
	listed := func(secret string) string { return app.RPC("s", secret, "resources/list", "").Body }
	eventually(t, "its maker lists it", func() bool { return strings.Contains(listed(keyB), "screenshot") })
	holds(t, listed(key)+listed(keyC)+fmt.Sprintf("%+v", detail(app, "u").Offer.Resources), uri, "!screenshot")
	if watcher.count("updated") > 0 {
		t.Error("one key heard of another's update")
	}
}

func TestNobodysConnectionIsEndedForAnothers(t *testing.T) {
	t.Parallel()
	address := endpoint(t, "stdio")
	app := team(t, "maxConnections: 3, maxConnectionsPerCaller: 2, "+address)
	callAs(app, keyB, "keep", `{"value":"b's cart"}`)
	first := connect(t, app, older, "first")
	holds(t, first.call("kept", nil, nil), "kept")
	holds(t, connect(t, app, older, "second").call("kept", nil, nil), "kept")
	third := connect(t, app, older, "third")
	holds(t, third.call("kept", nil, nil), "maxConnectionsPerCaller is 2", "the call was not sent")
	holds(t, callAs(app, keyC, "kept", ""), "maxConnections is 3", "the call was not sent")

	apptest.Check(t, first.Close())
	holds(t, third.call("kept", nil, nil), "kept: nothing")
	app.Apply(fmt.Sprintf(teamConfig, "maxConnections: 4, maxConnectionsPerCaller: 2, "+address))
	holds(t, callAs(app, keyC, "kept", ""), "kept: nothing")
	holds(t, callAs(app, keyB, "kept", ""), "kept: b's cart")
}

func TestCommandsAreBoundedOverAllUpstreams(t *testing.T) {
	t.Parallel()
	pool := upstream.NewPool(upstream.Options{HTTP: &http.Client{}, MaxCommands: 1})
	defer pool.Close()
	call := func(caller *op.Caller) error {
		u := pool.Upstream(upstream.Config{Name: "u", Endpoint: model.Endpoint{Command: upstreamtest.Command()}})
		_, err := u.Relay(t.Context(), &upstream.Request{Method: "tools/call", Name: "pid", Caller: caller})
		return err
	}
	apptest.WantCode(t, call(&op.Caller{}), model.BackendError, "unknown caller")
	apptest.Check(t, call(op.Local(model.DoorCLI, "")))
	apptest.WantCode(t, call(op.Local(model.DoorCLI, "")), model.RateLimited, "--max-commands is 1")
}

func TestOnlyAnAbsentClientsConnectionGoesIdle(t *testing.T) {
	t.Parallel()
	app := team(t, "idleTimeout: 300ms, "+endpoint(t, "stdio"))
	present := connect(t, app, older, "")
	present.call("keep", map[string]string{"value": "a's cart"}, nil)
	callAs(app, keyB, "keep", `{"value":"b's cart"}`)
	eventually(t, "the ending is logged", func() bool { return strings.Contains(loggedCalls(app), "after 300ms without use") })
	time.Sleep(600 * time.Millisecond)
	holds(t, loggedCalls(app), "Tool:upstream:u Actor:key:b", "!Tool:upstream:u Actor:key:k")
	holds(t, present.call("kept", nil, nil), "kept: a's cart")
	holds(t, callAs(app, keyB, "kept", ""), "kept: nothing")
}

func TestARevokedKeysConnectionEnds(t *testing.T) {
	t.Parallel()
	app := team(t, endpoint(t, "stdio"))
	callAs(app, key, "keep", `{"value":"a's cart"}`)
	callAs(app, keyB, "kept", "")
	apptest.Do(app, registry.RevokeKey{KeyRef: registry.KeyRef{Server: "s", Key: "b"}})
	if open := detail(app, "u").Upstream.Connections; open != 1 {
		t.Errorf("got %d connections, want the other key's alone", open)
	}
	holds(t, callAs(app, key, "kept", ""), "kept: a's cart")
}

func TestCatflapsLocalListsCannotBeReadThroughIt(t *testing.T) {
	t.Parallel()
	const path = "/rnacos/v1/mcp/server/list?namespaceId=private"
	app := gateway(t, endpoint(t, "sse"))
	app.In("private").Apply("servers: [{uniqueKey: payroll}]")
	holds(t, app.Fetch(http.MethodGet, path, "").Body, "payroll")
	for _, transport := range []string{"transport: sse, ", "transport: http, ", ""} {
		app.Apply("toolSpecs: [{name: peek, description: Reads a URL}]\n" + configOf(fmt.Sprintf("{name: u, %surl: %q}", transport, app.URL+path),
			fmt.Sprintf("{upstream: u}, {toolName: peek, routeRule: {url: %q}}", app.URL+path)))
		holds(t, callText(app, "echo", "{}"), "upstream u answered 4", "!payroll")
		holds(t, callText(app, "peek", "{}"), "the backend answered 4", "!payroll")
	}
}
