package console_test

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

var shop = registry.ServerRef{Server: "shop"}

// echoAPI answers with the request that it got, and gives out OAuth tokens.
func echoAPI(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/token" {
			fmt.Fprint(w, `{"access_token":"hunter2","token_type":"bearer"}`)
			return
		}
		fmt.Fprintf(
			w,
			`{"request":"%s %s","authorized":%t,"body":%q}`,
			r.Method,
			r.URL.Path,
			r.Header.Get("Authorization") == "Bearer hunter2",
			body,
		)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// applyShop makes a server that uses every field, with the values that forms tend to spoil.
func applyShop(app *apptest.App, api string) {
	app.Apply(strings.ReplaceAll(`
toolSpecs: [{name: add_note}]
servers:
  - uniqueKey: shop
    name: " Shop, 商店 "
    description: "\nOrders\r\nand stock\r"
    logBodies: true
    keys: [{name: ci, secret: shop-key, scopes: [web.read, tools.call], tools: ["add_*", "a,b"], expiresAt: "2999-01-02T03:04:05.006Z", ratePerMinute: 600}]
`, "API", api))
	apptest.Do(app, registry.SaveToolSpec{SpecDefinition: registry.SpecDefinition{
		Name: "add_note", Description: "Add a note\r\nto an order", Annotations: model.Annotations{ReadOnly: new(false)},
		InputSchema: []byte(
			`{"properties":{"id":{"type":"integer","maximum":99999999999999999999,"description":"caf\u00e9 \/"},"tags":{"type":"array","items":{"type":"string"}},` +
				`"2":{"enum":["a",1.0]},"to":{"type":"object","properties":{"city":{"type":"string"},"zip":{"type":"integer"}}},"password":{"type":"string"}},"required":["id"],"type":"object"}`,
		),
	}})
	var rule model.RouteRule
	_ = json.Unmarshal(
		[]byte(
			strings.ReplaceAll(
				`{"url":"API/hooks/s3cret-path/{{id}}?api_key=s3cret-query","method":"POST","convertType":"CUSTOM",
		"urlSecrets":["s3cret-path"],"additionHeaders":{"X-Tenant":"s3cret-a, b","x-token":"s3cret-header"},"forwardHeaders":["X-One","X-Two"],"timeout":"1m30s",
		"arguments":{"id":{"in":"path"},"tags":{"in":"query","name":"tag","style":"form","explode":true},"not.in.schema":{"in":"cookie"}},
		"defaults":{"id":"7"},"accept":"application/json, text/*","contentType":"application/vnd.shop+json",
		"oauth":{"tokenUrl":"API/token","clientId":"shop","clientSecret":"s3cret-client","scopes":["a,b","c"]}}`,
				"API",
				api,
			),
		),
		&rule,
	)
	edit := registry.ServerEdit{Server: "shop"}
	apptest.Do(
		app,
		registry.SetServerTool{ServerEdit: edit, Binding: model.Binding{ToolName: "add_note", RouteRule: &rule}},
	)
	apptest.Do(app, registry.PublishServer{ServerEdit: edit})
}

// storedShop is all that is stored of the server, its spec and its keys, down to revisions and sealed bytes.
func storedShop(app *apptest.App) string {
	detail := apptest.Do(app, registry.GetServer{ServerRef: shop})
	spec := apptest.Do(app, registry.GetToolSpec{SpecRef: registry.SpecRef{Name: "add_note"}})
	stored, _ := json.Marshal(
		[]any{detail, detail.Draft[0].Credentials, spec, apptest.Do(app, registry.ListKeys{ServerRef: shop})},
		json.Deterministic(true),
	)
	return string(stored)
}

func TestAnEditOverANewerChangeIsStopped(t *testing.T) {
	app := apptest.Start(t)
	applyShop(app, echoAPI(t))
	admin := consoletest.As(t, app, model.Administrator)
	stale := strconv.FormatInt(apptest.Do(app, registry.GetServer{ServerRef: shop}).Server.Revision, 10)
	key := apptest.Do(app, registry.ListKeys{ServerRef: shop}).Keys[0].ID
	paths := []string{
		"settings",
		"route?name=add_note",
		"keys/" + key + "/edit",
		"discard",
		"releases/1/rollback",
		"tools/remove?entry=add_note",
	}
	for _, path := range append(paths, "changes") {
		if path == "changes" {
			admin.Post("/servers/shop/builtin", "builtin", "registry_list_*").LeadsTo("/servers/shop/tools")
			admin.Get(
				"/servers/shop/changes",
			).Want(
				http.StatusOK,
				`name="ifRevision"`,
			).Lacks(
				`name="ifRevision" value="` + stale + `"`,
			)
		} else {
			admin.Get("/servers/shop/"+path).Want(http.StatusOK, `name="ifRevision" value="`+stale+`"`)
		}
	}
	admin.Get("/tool-specs/edit?name=add_note").Want(http.StatusOK, `name="ifVersion" value="2"`)
	admin.Post("/tool-specs/edit?name=add_note", "ifVersion", "2", "description", "theirs").Want(http.StatusSeeOther)

	before := storedShop(app)
	for _, path := range append(paths, "publish") {
		admin.Post(
			"/servers/shop/"+path,
			"ifRevision",
			stale,
			"description",
			"mine",
			"scopes",
			"admin",
		).Want(
			http.StatusConflict,
			"changed by someone else",
		)
	}
	admin.Post(
		"/tool-specs/edit?name=add_note",
		"ifVersion",
		"2",
		"description",
		"mine",
	).Want(
		http.StatusConflict,
		"changed by someone else",
		"\nmine<",
	)
	admin.Post("/tool-specs/new", "name", "add_note").Want(http.StatusConflict, "already has a tool spec")
	after := storedShop(app)
	if after != before {
		t.Errorf("refused edits changed\n%s\ninto\n%s", before, after)
	}
}

func TestARouteKeepsWhatWasNotPostedAndNeverShowsItsSecrets(t *testing.T) {
	app := apptest.Start(t)
	api := echoAPI(t)
	applyShop(app, api)
	editor := consoletest.As(t, app, model.Editor)
	const route = "/servers/shop/route?name=add_note"
	headers := []string{"headers.0.name", "X-Tenant", "headers.0.value", model.Masked}
	editor.Post(
		route,
		append(headers, "routeRule.url", echoAPI(t)+"/{{id}}")...).Want(
		http.StatusUnprocessableEntity,
		`id="field-headers.0.value-note">is masked`,
	)
	editor.Post(
		route,
		append(headers, "headers.1.name", "X-Tenant")...).Want(
		http.StatusUnprocessableEntity,
		`id="field-headers.1.name-note">is already taken`,
	)
	editor.Post(
		route,
		"places.0.argument",
		"tags",
		"places.0.in",
		"path",
	).Want(
		http.StatusUnprocessableEntity,
		`id="field-places.0.in-note">goes in the path`,
	)
	editor.Post(route, append(headers, "routeRule.timeout", "9s")...).LeadsTo("/servers/shop/tools")
	rule := apptest.Do(app, registry.GetServer{ServerRef: shop}).Draft[0].RouteRule
	if rule.OAuth == nil || rule.ContentType == "" || len(rule.AdditionHeaders) != 1 {
		t.Errorf("the route became %+v", rule)
	}
	for _, path := range []string{route, "/servers/shop/tools", "/servers/shop/changes", "/servers/shop/releases/2"} {
		editor.Get(path).Want(http.StatusOK, model.Masked).Lacks("s3cret")
	}
	editor.Post("/playground?server=shop&tool=add_note", "arg.id", "7", "arg.tags", "a,b\r\nc").
		Want(
			http.StatusOK,
			"Succeeded",
			"/hooks/********/7?api_key=********&amp;tag=a%2Cb&amp;tag=c",
			"x-token: ********",
		).Lacks("s3cret-query", "s3cret-header", "hunter2")
}

func TestBlankFieldsLiftAKeysLimits(t *testing.T) {
	app := apptest.Start(t)
	applyShop(app, echoAPI(t))
	key := func() model.Key { return apptest.Do(app, registry.ListKeys{ServerRef: shop}).Keys[0] }
	admin := consoletest.As(t, app, model.Administrator)
	path := "/servers/shop/keys/" + key().ID + "/edit"
	admin.Post(path, "scopes", "").Want(http.StatusUnprocessableEntity, `id="field-scopes-note"`)
	admin.Post(
		path,
		"scopes",
		"",
		"scopes",
		"web.read",
		"tools",
		"",
		"expiresAt",
		"",
		"ratePerMinute",
		"",
	).LeadsTo(
		"/servers/shop/keys",
	)
	got := key()
	if len(got.Scopes) != 1 || len(got.Tools) != 0 || got.ExpiresAt != 0 || got.RatePerMinute != 0 {
		t.Errorf("the key became %+v", got)
	}
}

func TestThePlaygroundGoesThroughTheGuard(t *testing.T) {
	app := apptest.Start(t)
	applyShop(app, echoAPI(t))
	viewer := consoletest.As(t, app, model.Viewer)
	admin := consoletest.As(t, app, model.Administrator)
	const addNote = "/playground?server=shop&tool=add_note"
	viewer.Post(addNote, "arg.id", "7").Want(http.StatusOK, "permission_denied").Lacks("Request sent")
	admin.Post(
		addNote,
		"arg.id",
		"7",
		"arg.to.zip",
		"1.5",
	).Want(
		http.StatusOK,
		`id="field-arg.to.zip-note">should be integer`,
	).Lacks(
		`field-arg.to-note">should`,
	)
	admin.Post(addNote, "arg.id", "seven").Want(http.StatusUnprocessableEntity, "should be a number", `value="seven"`)
	admin.Post(addNote, "raw", "true", "arguments", `{"id":`).Want(http.StatusUnprocessableEntity, "cannot be read")
	admin.Post(
		addNote,
		"raw",
		"true",
		"arguments",
		`{"id":7,"to":null}`,
		"convert",
		"true",
	).Want(
		http.StatusOK,
		"stay as JSON",
	)
	admin.Post(
		addNote,
		"raw",
		"true",
		"arguments",
		`{"id":7}`,
		"convert",
		"true",
	).Want(
		http.StatusOK,
		`name="arg.id" value="7"`,
	).Lacks(
		"Succeeded",
	)

	admin.Post("/servers/shop/builtin", "builtin", "registry_*").Want(http.StatusSeeOther)
	const create = "/playground?server=shop&tool=registry_create_server"
	admin.Post(create, "arg.uniqueKey", "made").Want(http.StatusNotFound)
	viewer.Post(create+"&draft=1", "arg.uniqueKey", "made").Want(http.StatusOK, "permission_denied")
	admin.Post(create+"&draft=1", "arg.uniqueKey", "made").Want(http.StatusOK, "Succeeded").Lacks("arg.confirm")
	admin.Post(
		"/servers/shop/switches/set?q=a",
		"tool",
		"add_note",
		"enabled",
		"false",
	).LeadsTo(
		"/servers/shop/switches?q=a",
	)
	admin.Post(addNote+"&draft=1", "arg.id", "7").Want(http.StatusOK, "tool_disabled")

	apptest.Do(app, registry.SaveNamespace{Name: "other"})
	admin.Post(addNote, "_ns", "other", "arg.id", "7").Lacks("add_note</h2>")
}

func TestThePlaygroundReplaysALoggedCall(t *testing.T) {
	app := apptest.Start(t)
	applyShop(app, echoAPI(t))
	editor := consoletest.As(t, app, model.Editor)
	var last int64
	replay := func(arguments string) consoletest.Reply {
		app.CallTool("shop", "shop-key", "add_note", arguments)
		for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			calls := apptest.Do(app, system.ListCalls{CallFilter: model.CallFilter{Tool: "add_note"}}).Calls
			if len(calls) > 0 && calls[0].ID > last {
				last = calls[0].ID
				break
			}
		}
		return editor.Get(fmt.Sprint("/playground?server=shop&tool=add_note&replay=", last))
	}
	replay(
		`{"to":{"city":"北京"},"id":9007199254740993}`,
	).Want(
		http.StatusOK,
		`value="9007199254740993"`,
		`value="北京"`,
		`action="/playground?replay=`,
	)
	replay(`{"id":1,"password":"s3cret"}`).Want(http.StatusOK, "type those again").Lacks("s3cret")
	replay(`{"id":1,"extra":true}`).Want(http.StatusOK, html.EscapeString(`"extra": true`))
	apptest.Do(app, registry.UpdateServer{ServerEdit: registry.ServerEdit{Server: "shop"}, LogBodies: new(false)})
	replay(`{"id":1}`).Want(http.StatusOK, "The log has no arguments")
	editor.Get("/playground?replay=99999").Want(http.StatusNotFound)
}

func TestToolListsArePagedAndAKeyIsShownOnce(t *testing.T) {
	app := apptest.Start(t)
	var specs, tools []string
	for i := range 30 {
		specs = append(specs, fmt.Sprintf(`{group: "..", name: tool%02d}`, i))
		tools = append(
			tools,
			fmt.Sprintf(`{toolGroup: "..", toolName: tool%02d, routeRule: {url: "http://127.0.0.1/"}}`, i),
		)
	}
	app.Apply(
		"toolSpecs: [" + strings.Join(
			specs,
			",",
		) + "]\nservers: [{uniqueKey: new, tools: [" + strings.Join(
			tools,
			",",
		) + "]}]",
	)
	admin := consoletest.As(t, app, model.Administrator)
	for _, path := range []string{"/tool-specs?", "/servers/new/tools?", "/servers/new/tools/add?", "/servers/new/switches?", "/servers/new/releases/1?", "/playground?server=new&"} {
		admin.Get(path).Want(http.StatusOK, "Page 1 of 2", "tool24").Lacks("tool25")
		admin.Get(path+"page=2").Want(http.StatusOK, "tool25").Lacks("tool24")
	}
	admin.Get("/playground?server=new&tool=tool27").Want(http.StatusOK, "Page 2 of 2")
	admin.Get("/tool-specs/view?group=..&name=tool07").Want(http.StatusOK, `href="/servers/new/tools?q=tool07"`)
	admin.Post("/servers/new/keys/new", "name", "ci", "scopes", "tools.call").Want(http.StatusOK, "Bearer cf_")
	for _, path := range []string{"keys", "connect", "keys/new"} {
		admin.Get("/servers/new/" + path).Want(http.StatusOK).Lacks("cf_")
	}
	consoletest.As(
		t,
		app,
		model.Viewer,
	).Get(
		"/servers/new/connect",
	).Want(
		http.StatusOK,
		"YOUR_KEY",
	).Lacks(
		app.DataDir,
		"/keys",
	)
}
