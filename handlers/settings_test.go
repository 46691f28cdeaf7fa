package handlers_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func TestAFieldIsRefusedWhereItCannotWork(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	api := httptest.NewServer(http.NotFoundHandler())
	defer api.Close()
	const (
		onURL      = `upstreams: [{name: u, url: "API/mcp", %s}]`
		onCommand  = `upstreams: [{name: u, command: [a-program], %s}]`
		connection = `connections: [{name: c, origins: ["API"], %s}]`
		token      = `connections: [{name: c, origins: ["API"], token: {}}]` + "\n"
		variable   = `connections: [{name: c, token: {env: T}}]` + "\n"
		issuer     = `servers: [{uniqueKey: s, oauth: {issuer: "API", %s}}]`
		route      = "toolSpecs: [{name: t, description: d, inputSchema: {type: object}}]\n" +
			`servers: [{uniqueKey: s, tools: [{toolName: t, routeRule: {url: "API", ` +
			`oauth: {tokenUrl: "API/token", clientId: a, clientSecret: b}, %s}}]}]`
	)
	// An empty refusal means that the fields are accepted.
	for _, c := range []struct{ place, fields, refusal string }{
		{onURL, "env: {A: b}", "takes no env or cwd"},
		{onURL, "cwd: /", "takes no env or cwd"},
		{onURL, "command: [a]", "but not both"},
		{onURL, "urlSecrets: [misspelt]", "no piece of the URL"},
		{onURL, "urlSecrets: [mcp]", ""},
		{onURL, "plain: [misspelt]", "names no header"},
		{onURL, "headers: {mcp-session-id: a}", "belongs to MCP"},
		{onURL, "headers: {Accept: text/xml}", "belongs to MCP"},
		{onURL, "headers: {Content-Type: application/json}", ""},
		{onURL, "headers: {X-A: b}, forwardHeaders: [x-a]", "cannot hold X-A"},
		{onURL, "shared: true, maxConnections: 2", "means one connection"},
		{onURL, "shared: true, maxConnectionsPerCaller: 2", "means one connection"},
		{onURL, "maxConnections: 2, maxConnectionsPerCaller: 2", "less than maxConnections"},
		{onCommand, "headers: {X-A: b}", "takes no headers"},
		{onCommand, "transport: sse", "takes no headers or transport"},
		{onCommand, "forwardHeaders: [X-A]", "takes no tls or forwardHeaders"},
		{onCommand, "tls: {}", "takes no tls"},
		{onCommand, "urlSecrets: [misspelt]", "urlSecrets"},
		{onCommand, "plain: [misspelt]", "names no header"},
		{token + onCommand, "connection: c", "cannot go to a command"},
		{token + onURL, "connection: c, shared: true", "each person's own"},
		{variable + onURL, "connection: c", "only for commands"},
		{variable + onCommand, "connection: c", ""},
		{connection, "token: {env: T}", "has no effect with token.env"},
		{connection, "token: {header: A, query: a}", "only one of"},
		{connection, "token: {}, oauth: {}", "but not both"},
		{connection, "oauth: {clientSecret: a}", "clientId"},
		{connection, `oauth: {clientId: a, tokenUrl: "API/token"}`, "go together"},
		{connection, "oauth: {resource: api}", "full URL"},
		{issuer, "scopes: {host: a}", "is not one of Catflap's scopes"},
		{issuer, "scopes: {tools.call: a b}", "one token scope"},
		{route, "additionHeaders: {Authorization: a}", "only one is sent"},
		{route, "forwardHeaders: [authorization]", "takes its place"},
		{route, "forwardHeaders: [X-A]", ""},
		{token + route, "connection: c", "oauth"},
	} {
		config := strings.ReplaceAll(fmt.Sprintf(c.place, c.fields), "API", api.URL)
		_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, config), DryRun: true})
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s\ngot %v, want %q", config, err, c.refusal)
		}
	}
}

func TestTheValuesOfArgumentsAreLimited(t *testing.T) {
	t.Parallel()
	app := startOverridden(t, "")
	arguments := `{"owner":"a","repo":"b","extra":{"list":[` + strings.Repeat("0,", 200_000) + `0]}}`
	reply := app.RPC("team", overridesKey, "tools/call", `{"name":"issues","arguments":`+arguments+`}`)
	if !strings.Contains(reply.Body, "more values than the limit of 200000") {
		t.Errorf("got %.300s", reply.Body)
	}
	_, err := app.Ops.Call(t.Context(), app.Admin, "web_list_memories", jsontext.Value(arguments))
	apptest.WantCode(t, err, model.InvalidInput, "limit of 200000")
}

func TestAPinnedArgumentLeavesNoDefinitionBehind(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	app.Apply(`
toolSpecs:
  - name: t
    description: d
    inputSchema:
      type: object
      $ref: "#/$defs/Input"
      $defs:
        Input: {properties: {tenant: {$ref: "#/$defs/Tenant"}, state: {$ref: "#/$defs/State"}}, required: [tenant]}
        Tenant: {type: string, description: The tenant}
        State: {type: array, items: {$ref: "#/$defs/Word"}}
        Word: {type: string}
servers:
  - uniqueKey: team
    keys: [{name: agent, secret: ` + overridesKey + `}]
    tools: [{toolName: t, routeRule: {url: "` + app.URL + `"}}]
    overrides: [{tool: t, pin: {tenant: a}}]`)
	schema := listedBy(app, overridesKey).Get("0.inputSchema")
	kept := gjson.Get(schema.Raw, "$defs.@keys").Raw
	if strings.Contains(strings.ToLower(schema.Raw), "tenant") || kept != `["State","Word"]` {
		t.Errorf("the schema is %s", schema.Raw)
	}
	apptest.Check(t, op.NewSchema(jsontext.Value(schema.Raw)).Check("schema"))
}
