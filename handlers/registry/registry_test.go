package registry_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/registry"
)

// echo is an HTTP API that answers with the address and credential that it was called with. It respells
// them, as they would otherwise be masked; wantCall undoes that.
func echo(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.ReplaceAll(r.URL.RequestURI()+" "+r.Header.Get("X-Token"), "secret", "SECRET"))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func shopConfig(backend string) string {
	return `
toolSpecs:
  - {name: query, description: Look a key up, inputSchema: {type: object, properties: {key: {type: string}}}}
servers:
  - uniqueKey: shop
    keys: [{name: ci, secret: ci-key}, {name: boss, secret: boss-key, scopes: [admin]}]
    tools:
      - toolName: query
        routeRule: {url: "` + backend + `/v1?api_key=url-secret", additionHeaders: {X-Token: header-secret}}
      - builtin: registry_*
`
}

var (
	shop     = registry.ServerRef{Server: "shop"}
	editShop = registry.ServerEdit{Server: "shop"}
)

func startShop(t *testing.T) (app *apptest.App, backend string) {
	app, backend = apptest.Start(t), echo(t)
	app.Apply(shopConfig(backend))
	return app, backend
}

func setRoute(app *apptest.App, rule model.RouteRule) error {
	_, err := apptest.Try(app, registry.SetServerTool{ServerEdit: editShop, Binding: model.Binding{ToolName: "query", RouteRule: &rule}})
	return err
}

func wantCall(t *testing.T, app *apptest.App, key, tool, arguments, want string) {
	t.Helper()
	text, _ := app.CallTool("shop", key, tool, arguments)
	if !strings.Contains(strings.ReplaceAll(text, "SECRET", "secret"), want) {
		t.Errorf("%s answered %q, want %q", tool, text, want)
	}
}

func TestDraftPublishAndRollback(t *testing.T) {
	app, backend := startShop(t)
	apptest.Check(t, setRoute(app, model.RouteRule{URL: backend + "/v2"}))
	wantCall(t, app, "ci-key", "query", "", "/v1?")
	if !apptest.Do(app, registry.GetServer{ServerRef: shop}).Unpublished {
		t.Error("the edited draft is not marked as unpublished")
	}

	apptest.Do(app, registry.PublishServer{ServerEdit: editShop})
	wantCall(t, app, "ci-key", "query", "", "/v2")
	if again := apptest.Do(app, registry.PublishServer{ServerEdit: editShop}); again.Server.LiveRelease != 2 {
		t.Errorf("an unchanged draft made release %d", again.Server.LiveRelease)
	}

	created := apptest.Do(app, registry.CreateKey{ServerRef: shop, KeyDefinition: registry.KeyDefinition{Name: "later"}})
	apptest.Do(app, registry.RollbackServer{ServerEdit: editShop, Release: 1})
	wantCall(t, app, created.Secret, "query", "", "/v1?api_key=url-secret header-secret")

	apptest.Do(app, registry.DiscardDraft{ServerEdit: editShop})
	if apptest.Do(app, registry.GetServer{ServerRef: shop}).Unpublished {
		t.Error("the draft still differs after it was discarded")
	}
}

func TestTenReleasesAreKept(t *testing.T) {
	app, backend := startShop(t)
	for i := range 11 {
		apptest.Check(t, setRoute(app, model.RouteRule{URL: fmt.Sprint(backend, "/", i)}))
		apptest.Do(app, registry.PublishServer{ServerEdit: editShop})
	}
	_, err := apptest.Try(app, registry.RollbackServer{ServerEdit: editShop, Release: 2})
	apptest.WantCode(t, err, model.NotFound, "no release 2")
	apptest.Do(app, registry.RollbackServer{ServerEdit: editShop, Release: 3})
	wantCall(t, app, "ci-key", "query", "", "/1")
}

func TestStaleEditIsRefused(t *testing.T) {
	app, _ := startShop(t)
	seen := registry.ServerEdit{Server: "shop", IfRevision: apptest.Do(app, registry.GetServer{ServerRef: shop}).Server.Revision}
	apptest.Do(app, registry.UpdateServer{ServerEdit: seen, Name: new("First")})
	_, err := apptest.Try(app, registry.UpdateServer{ServerEdit: seen, Name: new("Second")})
	apptest.WantCode(t, err, model.Conflict, "someone else")
}

func TestReleasePinsItsSpec(t *testing.T) {
	app, _ := startShop(t)
	saved := apptest.Do(app, registry.SaveToolSpec{SpecDefinition: registry.SpecDefinition{Name: "query", Description: "Second"}})
	if list := app.RPC("shop", "ci-key", "tools/list", "").Body; saved.ToolSpec.Version != 2 || !strings.Contains(list, "Look a key up") {
		t.Errorf("version %d, list %s", saved.ToolSpec.Version, list)
	}

	remove := registry.DeleteToolSpec{SpecRef: registry.SpecRef{Name: "query"}}
	_, err := apptest.Try(app, remove)
	apptest.WantCode(t, err, model.Conflict, "used by shop")
	apptest.Do(app, registry.RemoveServerTool{ServerEdit: editShop, Tool: "query"})
	apptest.Do(app, registry.PublishServer{ServerEdit: editShop})
	apptest.Do(app, remove)
	if specs := apptest.Do(app, registry.ListToolSpecs{}); specs.Total != 0 {
		t.Errorf("the deleted spec is listed: %+v", specs)
	}
	apptest.Do(app, registry.RollbackServer{ServerEdit: editShop, Release: 1})
	wantCall(t, app, "ci-key", "query", "", "/v1?")
}

func TestSchemaIsListedUnchanged(t *testing.T) {
	app := apptest.Start(t)
	const schema = `{"type":"object","properties":{"z":{"enum":[9007199254740993,1.50],"default":1.50},"a":{"type":"object","x-mine":true,"properties":{"p":{"pattern":"^(?!x)"}}}}}`
	app.Apply(`{"toolSpecs":[{"name":"q","inputSchema":` + schema + `}],
		"servers":[{"uniqueKey":"s","keys":[{"name":"k","secret":"k"}],"tools":[{"toolName":"q","routeRule":{"url":"http://127.0.0.1:1/"}}]}]}`)
	if list := app.RPC("s", "k", "tools/list", "").Body; !strings.Contains(list, schema) {
		t.Errorf("got %s", list)
	}
}

func TestBadSchemasAreRefused(t *testing.T) {
	app := apptest.Start(t)
	for schema, want := range map[string]string{
		`{"type":"array"}`:                                `"type": "object"`,
		`{"properties":{"a":{"type":"text"}}}`:            "properties.a.type",
		`{"properties":{"a":{"$ref":"file:///a.json"}}}`:  "must stay inside",
		`{"properties":{"a":{"$ref":"#/$defs/nothing"}}}`: "$defs/nothing",
	} {
		_, err := apptest.Try(app, registry.SaveToolSpec{SpecDefinition: registry.SpecDefinition{Name: "q", InputSchema: []byte(schema)}})
		apptest.WantCode(t, err, model.InvalidInput, want)
	}
}

func TestMaskKeepsASecretOnlyAtItsDestination(t *testing.T) {
	app, backend := startShop(t)
	detail := apptest.Do(app, registry.GetServer{ServerRef: shop})
	if shown, _ := json.Marshal(detail); bytes.Contains(shown, []byte("-secret")) {
		t.Fatalf("a secret is shown: %s", shown)
	}
	rule := *detail.Draft[0].RouteRule
	apptest.Check(t, setRoute(app, rule))
	if apptest.Do(app, registry.GetServer{ServerRef: shop}).Unpublished {
		t.Error("saving a route as it was shown changed it")
	}

	rule.URL = strings.Replace(rule.URL, "/v1", "/v2", 1)
	apptest.Check(t, setRoute(app, rule))
	apptest.Do(app, registry.PublishServer{ServerEdit: editShop})
	wantCall(t, app, "ci-key", "query", "", "/v2?api_key=url-secret header-secret")

	masked := map[string]string{"X-Token": model.Masked}
	for _, moved := range []model.RouteRule{
		{URL: echo(t), AdditionHeaders: masked},
		{URL: echo(t) + "/v2?api_key=" + model.Masked},
		{URL: backend + "/v2?q=" + model.Masked},
		{URL: backend, AdditionHeaders: map[string]string{"X-Other": model.Masked}},
		{URL: backend, AdditionHeaders: map[string]string{"X-Token": "Bearer " + model.Masked}},
		{URL: backend, AdditionHeaders: map[string]string{"X-Token": model.Masked, "host": "another.test"}},
		{URL: strings.Replace(backend, "//", "//api_key="+model.Masked+":pw@", 1)},
		{URL: backend + "/{{api_key=" + model.Masked + "}}"},
		{URL: backend + "/v2?api_key=" + model.Masked, URLSecrets: []string{"key="}},
	} {
		apptest.WantCode(t, setRoute(app, moved), model.InvalidInput, "enter it again")
	}
}

func TestURLSecretsAreMasked(t *testing.T) {
	app, _ := startShop(t)
	for _, test := range []struct{ url, piece, want string }{
		{"https://me:pw@h.test/a?page=1", "", "https://me:********@h.test/a?page=1"},
		{"https://h.test/a?access_token=t&key={{key}}", "", "https://h.test/a?access_token=********&key={{key}}"},
		{"https://h.test/hook/T0/B1?x=1", "T0/B1", "https://h.test/hook/********?x=1"},
		{"https://h.test/hook/T0", "https://h.test/hook/T0", "https://h.test/********"},
		{"https://h.test/q", "https://h.test", "https://h.test/q"},
		{"https://h.test:8443/hook/T0", "/hook/T0", "https://h.test:8443/********"},
		{"https://h.test?t=T0", "https://h.test?t=T0", "https://h.test?********"},
		{"https://sk_live:@h.test/a", "", "https://********@h.test/a"},
		{"https://T0:x@h.test/a", "T0", "https://********:********@h.test/a"},
		{"/hook/T0", "/hook/T0", "/********"},
	} {
		apptest.Check(t, setRoute(app, model.RouteRule{URL: test.url, ServiceName: "s", URLSecrets: []string{test.piece}}))
		if got := apptest.Do(app, registry.GetServer{ServerRef: shop}).Draft[0].RouteRule; got.URL != test.want || len(got.URLSecrets) > 0 {
			t.Errorf("%s reads as %+v, want %s", test.url, got, test.want)
		}
		apptest.Check(t, setRoute(app, model.RouteRule{URL: test.want, ServiceName: "s"}))
	}
}

func TestKeyRights(t *testing.T) {
	app, _ := startShop(t)
	key := func(d registry.KeyDefinition) string {
		return apptest.Do(app, registry.CreateKey{ServerRef: shop, KeyDefinition: d}).Secret
	}
	narrow := key(registry.KeyDefinition{Name: "narrow", Scopes: model.Scopes{model.Admin}, Tools: model.Globs{"registry_list_serve*"}})
	if list := app.RPC("shop", narrow, "tools/list", "").Body; strings.Count(list, `"inputSchema":`) != 1 {
		t.Errorf("a key with a glob lists %s", list)
	}
	wantCall(t, app, narrow, "query", "", "permission_denied")
	wantCall(t, app, "ci-key", "registry_list_servers", "", "permission_denied")

	slow := key(registry.KeyDefinition{Name: "slow", RatePerMinute: 1})
	wantCall(t, app, slow, "query", "", "/v1")
	key(registry.KeyDefinition{Name: "recompiles the server"})
	wantCall(t, app, slow, "query", "", "rate_limited")

	apptest.Do(app, registry.UpdateKey{KeyRef: registry.KeyRef{Server: "shop", Key: "slow"}, ExpiresAt: new(model.Now())})
	apptest.Do(app, registry.RevokeKey{KeyRef: registry.KeyRef{Server: "shop", Key: "narrow"}})
	for _, dead := range []string{slow, narrow} {
		if status := app.RPC("shop", dead, "ping", "").Status; status != http.StatusForbidden {
			t.Errorf("an expired or revoked key got %d", status)
		}
	}
	_, err := apptest.Try(app, registry.CreateKey{ServerRef: shop, KeyDefinition: registry.KeyDefinition{Name: "again", Secret: narrow}})
	apptest.WantCode(t, err, model.InvalidInput, "never revived")
}

func TestRegistryOverMCP(t *testing.T) {
	app, _ := startShop(t)
	app.In("other").Apply(`servers: [{uniqueKey: theirs}]`)
	wantCall(t, app, "boss-key", "registry_create_server", `{"uniqueKey":"second"}`, "confirmation_required")
	wantCall(t, app, "boss-key", "registry_create_server", `{"uniqueKey":"second","confirm":true}`, `"ok":true`)
	wantCall(t, app, "boss-key", "registry_create_server", `{"uniqueKey":"SSE","confirm":true}`, "reserved")
	wantCall(t, app, "boss-key", "registry_create_key", `{"server":"shop","name":"x","scopes":["host"],"confirm":true}`, "invalid_input")
	wantCall(t, app, "boss-key", "registry_get_server", `{"server":"theirs"}`, "not_found")
	wantCall(t, app, "boss-key", "registry_apply", `{"namespace":"other","confirm":true}`, "invalid_input")
	if list := app.RPC("shop", "boss-key", "tools/list", "").Body; strings.Contains(list, "registry_save_namespace") {
		t.Error("an operation of the host is offered over MCP")
	}

	wantCall(t, app, "boss-key", "registry_set_switch", `{"server":"shop","tool":"registry_delete_*","needsConfirm":false,"confirm":true}`, `"ok":true`)
	wantCall(t, app, "boss-key", "registry_delete_server", `{"server":"second"}`, `"ok":true`)
	wantCall(t, app, "boss-key", "registry_set_switch", `{"server":"shop","tool":"query","enabled":false,"confirm":true}`, `"ok":true`)
	wantCall(t, app, "ci-key", "query", "", "tool_disabled")
	if list := app.RPC("shop", "ci-key", "tools/list", "").Body; !strings.Contains(list, `"tools":[]`) {
		t.Errorf("a disabled tool is listed: %s", list)
	}
}

func TestAnotherProcessSeesAChange(t *testing.T) {
	dir := t.TempDir()
	first, second := apptest.StartWith(t, apptest.Options{DataDir: dir}), apptest.StartWith(t, apptest.Options{DataDir: dir})
	changed := make(chan *catalog.LiveServer, 1)
	second.Catalog.Watch(func(_, after *catalog.LiveServer) { changed <- after })
	first.Apply(shopConfig(echo(t)))
	select {
	case <-changed:
		wantCall(t, second, "ci-key", "query", "", "header-secret")
	case <-time.After(time.Minute):
		t.Fatal("the change never arrived")
	}
}

func TestPublishingLeavesOtherServersCompiled(t *testing.T) {
	app, backend := startShop(t)
	before := app.Catalog.Server(registry.DefaultServer)
	apptest.Check(t, setRoute(app, model.RouteRule{URL: backend}))
	apptest.Do(app, registry.PublishServer{ServerEdit: editShop})
	if app.Catalog.Server(registry.DefaultServer) != before {
		t.Error("an untouched server was compiled again")
	}
}

func TestNamespaceMustBeEmptyToGo(t *testing.T) {
	app := apptest.Start(t)
	app.In("team").Apply(`servers: [{uniqueKey: theirs}]`)
	_, err := apptest.Try(app, registry.DeleteNamespace{Name: "team"})
	apptest.WantCode(t, err, model.Conflict, "still holds")
	apptest.Do(app.In("team"), registry.DeleteServer{ServerRef: registry.ServerRef{Server: "theirs"}})
	apptest.Do(app, registry.DeleteNamespace{Name: "team"})
	if left := apptest.Do(app.In("public"), registry.ListNamespaces{}).Namespaces; len(left) != 1 {
		t.Errorf("left: %+v", left)
	}
}

func TestEveryOperationHasAUsableSchema(t *testing.T) {
	for _, tool := range apptest.Start(t).Ops.All() {
		info := tool.Info()
		if err := info.Schema.Check(info.Name); err != nil || info.Description == "" {
			t.Errorf("%s: description %q, schema: %v", info.Name, info.Description, err)
		}
	}
}
