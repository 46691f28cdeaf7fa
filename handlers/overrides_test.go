package handlers_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const overridesKey = "overrides-test-key-0123456789"

var teamDraft = registry.ServerEdit{Server: "team"}

// startOverridden serves the tool issues, whose backend answers with the query that it was sent.
func startOverridden(t *testing.T, more string) *apptest.App {
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `[{"id":12345678901234567890,"body":"long","query":%q,"user":{"login":"ann","bio":"x"}}]`,
			r.URL.RawQuery)
	}))
	t.Cleanup(backend.Close)
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(`
toolSpecs:
  - name: issues
    description: Old words
    inputSchema:
      type: object
      required: [owner, repo]
      properties: {owner: {type: string}, repo: {type: string}, $top: {type: integer}, extra: {type: object}}
servers:
  - uniqueKey: team
    keys: [{name: agent, secret: %s, scopes: [tools.call, web.write]}]
    tools:
      - {toolName: issues, routeRule: {method: GET, url: "%s/issues", convertType: JSON_TO_URL}}
      - {builtin: web_add_memory}
%s`, overridesKey, backend.URL, more))
	return app
}

func listedBy(app *apptest.App, key string) gjson.Result {
	return gjson.Get(app.RPC("team", key, "tools/list", "{}").Body, "result.tools")
}

func wantNames(t *testing.T, app *apptest.App, key, want string) {
	t.Helper()
	got := listedBy(app, key).Get("#.name").Raw
	if got != want {
		t.Errorf("listed %s, want %s", got, want)
	}
}

func publishOverrides(app *apptest.App, overrides ...model.Override) {
	apptest.Do(app, registry.UpdateServer{ServerEdit: teamDraft, Overrides: append([]model.Override{}, overrides...)})
	apptest.Do(app, registry.PublishServer{ServerEdit: teamDraft})
}

const issuesOverride = `
    overrides:
      - {tool: issues, as: list_issues, description: New words, pin: {owner: acme, top: 5}, fields: [query, user.login, id]}
`

func TestOverrideOfHTTPTool(t *testing.T) {
	app := startOverridden(t, issuesOverride)
	listed := listedBy(app, overridesKey).Get("0")
	want := `["list_issues","New words",["repo"],["repo","extra"]]`
	got := listed.Get("[name,description,inputSchema.required,inputSchema.properties.@keys]").Raw
	if got != want {
		t.Errorf("listed %s, want %s", got, want)
	}
	for _, arguments := range []string{`{"repo":"r"}`, `{"owner":"acme","repo":"r"}`} {
		text, _ := app.CallTool("team", overridesKey, "list_issues", arguments)
		if text != `[{"id":12345678901234567890,"query":"repo=r&%24top=5&owner=acme","user":{"login":"ann"}}]` {
			t.Errorf("%s gave %s", arguments, text)
		}
	}
	text, failed := app.CallTool("team", overridesKey, "list_issues", `{}`)
	if !failed || !strings.Contains(text, "repo") {
		t.Errorf("the other arguments are not validated: %s", text)
	}
}

func TestPinHoldsInEverySpelling(t *testing.T) {
	app := startOverridden(t, issuesOverride)
	for _, member := range []string{
		`"owner":"evil"`, `"owner":null`, `"OWNER":"evil"`, `"\u006fwner":"evil"`, `"%6fwner":"evil"`, `"ｏwner":"evil"`,
		`"owner ":"evil"`, `"owner[]":"evil"`, `"owner[0]":"evil"`, `"owner.id":"evil"`, `"owner\u0000x":"evil"`,
		`"owner":"acme","owner":"evil"`, `"extra":{"owner":"evil"}`, `"other":{"Owner":"evil"}`, `"$top":9`, `"top":9`,
	} {
		params := `{"name":"list_issues","arguments":{"repo":"r",` + member + `}}`
		body := app.RPC("team", overridesKey, "tools/call", params).Body
		if !strings.Contains(body, "is set by this server") && !gjson.Get(body, "error").Exists() {
			t.Errorf("%s gave %s", member, body)
		}
	}
}

func TestOverridesArePartOfARelease(t *testing.T) {
	app := startOverridden(t, "")
	apptest.Do(app, registry.SetOverride{ServerEdit: teamDraft, Override: model.Override{Tool: "issues", As: "a"}})
	wantNames(t, app, overridesKey, `["issues","web_add_memory"]`)
	detail := apptest.Do(app, registry.GetServer{ServerRef: registry.ServerRef{Server: "team"}})
	encoded, _ := json.Marshal(detail)
	if len(detail.Changes) != 1 || gjson.GetBytes(encoded, "[draft.#,overrides.0.as]").Raw != `[2,"a"]` {
		t.Errorf("the draft is %s", encoded)
	}
	// Replacing the tools, or adding one, keeps the overrides.
	apptest.Do(app, registry.UpdateServer{ServerEdit: teamDraft, Tools: model.WithoutOverrides(detail.Draft)[:1]})
	apptest.Do(app, registry.SetServerTool{ServerEdit: teamDraft, Binding: model.Binding{Builtin: "web_add_memory"}})
	apptest.Do(app, registry.PublishServer{ServerEdit: teamDraft})
	wantNames(t, app, overridesKey, `["a","web_add_memory"]`)

	exported := apptest.Do(app, apply.Export{}).Config
	apptest.Do(app, apply.Apply{Config: exported})
	if apptest.Do(app, registry.GetServer{ServerRef: registry.ServerRef{Server: "team"}}).Server.LiveRelease != 2 {
		t.Error("applying an export made a release")
	}
	apptest.Do(app, registry.RollbackServer{ServerEdit: teamDraft, Release: 1})
	wantNames(t, app, overridesKey, `["issues","web_add_memory"]`)
}

func TestRulesFollowARenamedTool(t *testing.T) {
	app := startOverridden(t, "")
	team := registry.ServerRef{Server: "team"}
	publishOverrides(app, model.Override{Tool: "issues", As: "first"}, model.Override{Tool: "web_add_*", As: "note"})
	var keys []string
	for _, denied := range []string{"issues", "first"} {
		key := registry.KeyDefinition{Name: denied, Tools: model.Globs{"!" + denied}}
		keys = append(keys, apptest.Do(app, registry.CreateKey{ServerRef: team, KeyDefinition: key}).Secret)
	}
	apptest.Do(app, registry.SetSwitch{ServerRef: team, Switch: model.Switch{Tool: "note", Enabled: new(false)}})
	// More renamings than releases are kept.
	for i := range 12 {
		publishOverrides(app, model.Override{Tool: "issues", As: fmt.Sprint("name", i)})
	}
	wantNames(t, app, overridesKey, `["name11"]`)
	publishOverrides(app)
	wantNames(t, app, overridesKey, `["issues"]`)
	for _, key := range keys {
		wantNames(t, app, key, `[]`)
	}

	// An export carries the names to data that never had them.
	exported := apptest.Do(app, apply.Export{}).Config
	exported.Servers = exported.Servers[len(exported.Servers)-1:]
	exported.Servers[0].Keys = []registry.KeyDefinition{{Name: "k", Secret: overridesKey, Tools: model.Globs{"!first"}}}
	elsewhere := apptest.Start(t)
	apptest.Do(elsewhere, apply.Apply{Config: exported})
	wantNames(t, elsewhere, overridesKey, `[]`)
}

func TestBadOverrides(t *testing.T) {
	app := startOverridden(t, "")
	for want, override := range map[string]model.Override{
		"would be named web_add_memory": {Tool: "issues", As: "web_add_memory"},
		"would be named one":            {Tool: "*", As: "one"},
		"Catflap's own":                 {Tool: "issues", As: "read_result"},
		"is required":                   {Tool: "issues", Pin: jsontext.Value(`{}`)},
		"joined by dots":                {Tool: "issues", Fields: []string{"a..b"}},
		"does not suit issues":          {Tool: "issues", Pin: jsontext.Value(`{"owner":7}`)},
		"use a switch":                  {Tool: "web_*", Pin: jsontext.Value(`{"confirm":true}`)},
	} {
		_, err := apptest.Try(app, registry.SetOverride{ServerEdit: teamDraft, Override: override})
		apptest.WantCode(t, err, model.InvalidInput, want)
	}
	for want, override := range map[string]model.Override{
		"matches no tool": {Tool: "isues", As: "x"},
		`pins "ownr"`:     {Tool: "issues", Pin: jsontext.Value(`{"ownr":"acme"}`)},
	} {
		warnings := apptest.Do(app, registry.SetOverride{ServerEdit: teamDraft, Override: override}).Warnings
		if len(warnings) != 1 || !strings.Contains(warnings[0], want) {
			t.Errorf("warnings %q lack %s", warnings, want)
		}
	}
}

// startEchoUpstream has the tools echo, add and get_page. Each answers with the params that it was sent.
func startEchoUpstream(t *testing.T) string {
	const tool = `{"name":%q,"inputSchema":{"type":"object","properties":{"tenant":{"type":"string"}}},
		"outputSchema":{"type":"object","required":["name","arguments"],"properties":{"name":{},"arguments":{}}}}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := gjson.ParseBytes(body)
		answer := map[string]string{
			"initialize": `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"e"},
				"instructions":"# Everything Server\nUse echo first, then get_page. Do not add noise."}`,
			"tools/list": fmt.Sprintf(`"result":{"tools":[`+tool+","+tool+","+tool+`]}`, "echo", "add", "get_page"),
			"tools/call": `"result":{"content":[],"structuredContent":` + request.Get("params").Raw + `}`,
		}[request.Get("method").Str]
		if !request.Get("id").Exists() {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		if answer == "" {
			answer = `"error":{"code":-32601,"message":"no such method"}`
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, request.Get("id").Raw, answer)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestOverrideOfFederatedToolAndInstructions(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(`
upstreams: [{name: one, url: %[1]q}, {name: two, url: %[1]q}]
servers:
  - uniqueKey: team
    keys: [{name: agent, secret: %s, scopes: [tools.call, web.write]}]
    tools: [{upstream: one, prefix: x_}, {upstream: two, prefix: x_, include: [echo]}]
    overrides:
      - {tool: two/echo, as: repeat}
      - {tool: repeat, pin: {tenant: acme}, fields: [arguments]}
`, startEchoUpstream(t), overridesKey))
	wantNames(t, app, overridesKey, `["x_echo","x_add","x_get_page","repeat"]`)
	listed := listedBy(app, overridesKey).Get("3.[inputSchema.properties,outputSchema.required]").Raw
	if listed != `[{},["arguments"]]` {
		t.Errorf("listed %s", listed)
	}
	body := app.RPC("team", overridesKey, "tools/call", `{"name":"repeat"}`).Body
	if gjson.Get(body, "result.structuredContent").Raw != `{"arguments":{"tenant":"acme"}}` {
		t.Errorf("got %s", body)
	}

	instructions := func() string {
		const hello = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`
		return gjson.Get(app.RPC("team", overridesKey, "initialize", hello).Body, "result.instructions").Str
	}
	gathered := instructions()
	const quoted = "add means x_add):\n> # Everything Server\n> Use x_echo first, then x_get_page. Do not add noise."
	if !strings.HasPrefix(gathered, `This server is "team".`) || !strings.Contains(gathered, quoted) ||
		!strings.Contains(gathered, "Use repeat first") {
		t.Errorf("gathered:\n%s", gathered)
	}
	apptest.Do(app, registry.UpdateServer{ServerEdit: teamDraft, Instructions: new("Ours.")})
	if instructions() != "Ours." {
		t.Errorf("got %q", instructions())
	}
}

func TestMemoryPreset(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`servers: [{uniqueKey: team, preset: memory, keys: [{name: a, scopes: [web.write], secret: ` +
		overridesKey + `}]}]`)
	wantNames(t, app, overridesKey, `["remember","recall","forget","search_documents","read_document"]`)
	listed := listedBy(app, overridesKey)
	// JSON of this kind takes more than four bytes a token, and the list may take 1,200.
	if len(listed.Raw) > 4800 || strings.Contains(listed.Raw, "web_") || strings.Contains(listed.Get("0").Raw, "confirm") {
		t.Errorf("listed %d bytes: %s", len(listed.Raw), listed.Raw)
	}
	call := func(tool, arguments string) gjson.Result {
		text, failed := app.CallTool("team", overridesKey, tool, arguments)
		if failed {
			t.Fatalf("%s: %s", tool, text)
		}
		return gjson.Parse(text)
	}
	id := call("remember", `{"title":"Indent","content":"We indent with tabs"}`).Get("memory_id").Raw
	id = call("remember", `{"title":"Indent","content":"We indent with spaces","replaces":`+id+`}`).Get("memory_id").Raw
	hit := call("recall", `{"query":"indent"}`).Get("results.0")
	if hit.Get("id").Raw != id || hit.Get("content").Str != "We indent with spaces" || hit.Get("priority").Exists() {
		t.Errorf("recalled %s", hit.Raw)
	}
	if _, failed := app.CallTool("team", overridesKey, "forget", `{"memory_id":`+id+`}`); !failed {
		t.Error("forget ran unconfirmed")
	}
	call("forget", `{"memory_id":`+id+`,"confirm":true}`)
	if call("recall", `{"query":"indent"}`).Get("results.#").Int() != 0 {
		t.Error("the memory is still there")
	}
}
