package connect_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const (
	aliceToken = "alice-Zq81xKpw03LmVt"
	bobToken   = "bobby-Hd72nRcy55TgWe"
	botKey     = "a-key-that-is-nobodys-0123456789"
)

var git = connect.Ref{Name: "git"}

const gitConfig = `
connections: [{name: git, per: person, origins: [URL], token: {header: Authorization, prefix: "token "}}]
toolSpecs: [{name: me}, {name: away}]
servers:
  - uniqueKey: team
    access: [{group: eng}]
    keys: [{name: bot, secret: ` + botKey + `}]
    tools:
      - {toolName: me, routeRule: {url: "URL/me?key=fixed", connection: git}}
      - {toolName: away, routeRule: {url: URL/away, connection: git}}
`

// startGit runs an API that tells its token: whole, and by its first five letters. /away leads to another server.
func startGit(t *testing.T, replacements ...string) (app *apptest.App, config string) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a request left the origins")
	}))
	t.Cleanup(other.Close)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "token ")
		if token == "" {
			token = r.FormValue("key")
		}
		switch {
		case r.URL.Path == "/away":
			http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
		case token == "revoked":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			fmt.Fprintf(w, "%.5s has %[1]s", token)
		}
	}))
	t.Cleanup(api.Close)
	config = strings.ReplaceAll(strings.NewReplacer(replacements...).Replace(gitConfig), "URL", api.URL)
	app = apptest.Start(t)
	app.Apply(config)
	return app, config
}

func TestEachPersonsCallsTakeTheirOwnToken(t *testing.T) {
	header := `{header: Authorization, prefix: "token "}`
	for _, place := range []string{header, "{query: key}"} {
		app, _ := startGit(t, header, place)
		alice, bob := newPerson(t, app, "alice"), newPerson(t, app, "bob")
		do(alice, connect.SetToken{Ref: git, Token: aliceToken})
		alice.gets("me", "alice has "+model.Masked)
		alice.gets("away", "redirects must stay on the same host")
		bob.gets("me", `"code":"connection_required"`, `"url":"`+app.URL+"/me")
		person{t: t, app: app, key: botKey}.gets("me", "connection_required", "not a person")

		_, err := try(bob, connect.SetToken{Ref: connect.Ref{Name: "git", User: "alice"}, Token: bobToken})
		apptest.WantCode(t, err, model.PermissionDenied, "signed in as bob")
		do(bob, connect.SetToken{Ref: git, Token: "revoked"})
		bob.gets("me", "connection_required", "401")
		do(bob, connect.SetToken{Ref: git, Token: bobToken})
		bob.gets("me", "bobby has "+model.Masked)

		elsewhere := alice
		elsewhere.app = apptest.StartWith(t, apptest.Options{DataDir: app.DataDir})
		elsewhere.gets("me", "alice has")
		do(alice, connect.Disconnect{Ref: git})
		alice.gets("me", "connection_required")
		eventually(t, "the other node follows", func() bool {
			return strings.Contains(elsewhere.gets("me"), "connection_required")
		})
		apptest.Do(app, account.DeleteUser{Name: "bob"})
		left := apptest.Do(app, registry.GetConnection{ConnectionRef: registry.ConnectionRef{Name: "git"}}).Grants
		if len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

func TestOnlyAnAdministratorConnectsTheTeam(t *testing.T) {
	app, config := startGit(t, "per: person", "per: team")
	alice := newPerson(t, app, "alice")
	alice.gets("me", "connection_required", "ask an administrator")
	_, err := try(alice, connect.SetToken{Ref: git, Token: aliceToken})
	apptest.WantCode(t, err, model.NotFound, "git")
	apptest.Do(app, connect.SetToken{Ref: git, Token: "token " + bobToken})
	alice.gets("me", "bobby has")
	person{t: t, app: app, key: botKey}.gets("me", "bobby has")

	app.Apply(strings.Replace(config, "per: team", "per: person", 1))
	alice.gets("me", "connection_required")
}

func TestATokenGoesOnlyWhereItsOwnerAgreed(t *testing.T) {
	app, config := startGit(t)
	alice := newPerson(t, app, "alice")
	do(alice, connect.SetToken{Ref: git, Token: aliceToken})
	exported := apptest.Do(app, apply.Export{}).Config
	text, _ := json.Marshal(exported)
	holds(t, string(text), `"connection":"git"`, `"prefix":"token "`, "!"+aliceToken)

	// A key with the admin scope may apply a file, but not one that changes a connection.
	keyHolder := &op.Caller{Principal: "key:ci", Scopes: model.Scopes{model.Admin}, Confirmed: true}
	_, err := op.Do(t.Context(), app.Ops, keyHolder, apply.Apply{Config: exported})
	apptest.Check(t, err)
	wider := strings.Replace(config, "origins: [", "origins: [https://more.example, ", 1)
	_, err = op.Do(t.Context(), app.Ops, keyHolder, apply.Apply{Config: apptest.Config(t, wider)})
	apptest.WantCode(t, err, model.PermissionDenied, "administrator")

	holds(t, fmt.Sprint(app.Apply(wider).Changes), "must be connected again: 1")
	alice.gets("me", "connection_required")
	do(alice, connect.SetToken{Ref: git, Token: aliceToken})
	app.Apply(`connections: [{name: git, origins: ["https://more.example"], token: {}}]`)
	alice.gets("me", "not among the origins")
	_, err = apptest.Try(app, registry.DeleteConnection{ConnectionRef: registry.ConnectionRef{Name: "git"}})
	apptest.WantCode(t, err, model.Conflict, "used by team")
}

func TestMistakesInTheFileAreNamed(t *testing.T) {
	app := apptest.Start(t)
	const known = `connections: [{name: c, origins: ["http://127.0.0.1:1"], token: {}}]` + "\n"
	route := func(rule string) string {
		return known + "toolSpecs: [{name: t}]\nservers: [{uniqueKey: s, tools: [{toolName: t, routeRule: " + rule + "}]}]"
	}
	for config, want := range map[string]string{
		`connections: [{name: c, token: {}}]`:                                                "connections.0.origins → is required",
		`connections: [{name: c, origins: ["https://a.example"]}]`:                           "or else oauth",
		`connections: [{name: c, origins: ["https://a.example/api"], token: {}}]`:            "no path",
		`connections: [{name: c, token: {env: A, query: a}}]`:                                "only one of",
		`connections: [{name: c, origins: ["https://a.example"], token: {header: Host}}]`:    "cannot set Host",
		`connections: [{name: c, origins: ["https://a.example"], oauth: {clientSecret: x}}]`: "clientId → is required",

		route(`{url: "http://127.0.0.1:2/", connection: c}`):                             "may not be sent to",
		route(`{url: "http://127.0.0.1:1/", connection: d}`):                             `connection "d" was not found`,
		route(`{url: "http://127.0.0.1:1/", connection: c, additionHeaders: {host: x}}`): "Host header",
	} {
		_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, config), DryRun: true})
		holds(t, fmt.Sprint(err), want)
	}
}

func TestACommandGetsEachPersonsTokenInAProcessOfTheirOwn(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(`
connections: [{name: git, token: {env: SERVICE_TOKEN}}]
upstreams: [{name: git, command: [%q], env: {BE_UPSTREAM: "1"}, connection: git}]
servers: [{uniqueKey: team, access: [{group: eng}], tools: [{upstream: git}]}]`, os.Args[0]))
	alice, bob := newPerson(t, app, "alice"), newPerson(t, app, "bob")
	do(alice, connect.SetToken{Ref: git, Token: aliceToken})
	alice.gets("whoami", "alice has "+model.Masked)
	bob.gets("whoami", "connection_required")
	do(bob, connect.SetToken{Ref: git, Token: bobToken})
	bob.gets("whoami", "bobby has "+model.Masked)

	get := registry.GetUpstream{UpstreamRef: registry.UpstreamRef{Name: "git"}}
	holds(t, fmt.Sprint(apptest.Do(app, get).Stderr), "started with "+model.Masked, "!"+aliceToken)
	do(alice, connect.Disconnect{Ref: git})
	eventually(t, "her process ends", func() bool { return apptest.Do(app, get).Upstream.Connections == 1 })

	editor := &op.Caller{Principal: "user:e", Scopes: model.Editor.Scopes(), Confirmed: true}
	definition := apptest.Do(app, get).Upstream.UpstreamDefinition
	definition.Connection = "another"
	_, err := op.Do(t.Context(), app.Ops, editor, registry.SaveUpstream{UpstreamDefinition: definition})
	apptest.WantCode(t, err, model.PermissionDenied, "command")
}

func TestAClientThatOpensURLsIsAskedTo(t *testing.T) {
	app, _ := startGit(t)
	alice := newPerson(t, app, "alice")
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		do(alice, connect.Disconnect{Ref: git})
		var opened atomic.Value
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
			Capabilities: &mcp.ClientCapabilities{
				Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}},
			},
			ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				opened.Store(r.Params.URL)
				_, err := try(alice, connect.SetToken{Ref: git, Token: aliceToken})
				return &mcp.ElicitResult{Action: "accept"}, err
			},
		})
		transport := &mcp.StreamableClientTransport{Endpoint: app.URL + "/rnacos/mcp/team/" + alice.key}
		session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
		apptest.Check(t, err)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "me"})
		apptest.Check(t, session.Close())
		if revision == "2025-11-25" {
			refusal, ok := errors.AsType[*jsonrpc.Error](err)
			if !ok || refusal.Code != mcp.CodeURLElicitationRequired {
				t.Fatalf("got %v, %v", result, err)
			}
			holds(t, string(refusal.Data), `"mode":"url"`, "elicitationId", app.URL+"/me")
			continue
		}
		apptest.Check(t, err)
		holds(t, fmt.Sprint(opened.Load(), result.Content[0].(*mcp.TextContent).Text), app.URL+"/me", "alice has")
	}
}

func TestAStatelessUpstreamIsNotSharedBetweenPeoplesTokens(t *testing.T) {
	server := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		server := mcp.NewServer(&mcp.Implementation{Name: "git"}, nil)
		mcp.AddTool(server, &mcp.Tool{Name: "whoami"},
			func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
				text := fmt.Sprintf("%.5s has %[1]s", r.URL.Query().Get("key"))
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
			})
		return server
	}, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(server.Close)
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(`
connections: [{name: git, origins: [%q], token: {query: key}}]
upstreams: [{name: git, url: %[1]q, connection: git}]
servers: [{uniqueKey: team, access: [{group: eng}], tools: [{upstream: git}]}]`, server.URL))
	alice, bob := newPerson(t, app, "alice"), newPerson(t, app, "bob")
	do(alice, connect.SetToken{Ref: git, Token: aliceToken})
	alice.gets("whoami", "alice has "+model.Masked)
	bob.gets("whoami", "connection_required")
	do(bob, connect.SetToken{Ref: git, Token: bobToken})
	bob.gets("whoami", "bobby has "+model.Masked)
	alice.gets("whoami", "alice has "+model.Masked)
}
