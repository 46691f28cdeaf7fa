package handlers_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

// homeOnly is in everything that the default namespace holds.
const homeOnly = "home-only"

// furnish gives the default namespace one of each thing, and returns as JSON, by argument name,
// the values that lead to them.
func furnish(t *testing.T, app *apptest.App) map[string]string {
	backend := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(backend.Close)
	values := map[string]string{
		"server": `"home"`, "uniqueKey": `"home"`, "name": `"thing"`, "tool": `"ping_backend"`, "key": `"web.read"`, "release": "1",
		"query": `"zebra"`, "title": `"a title"`, "content": `"a text"`, "model_name": `"a-model"`, "call_id": `"a"`, "approve": "true",
		"versions": `["a-version"]`,
		"access":   `[{"group":"a-group"}]`,
		"url":      `"` + backend.URL + `"`, "issuer": `"` + backend.URL + `"`, "addresses": `["` + backend.Listener.Addr().String() + `"]`,
	}
	for _, step := range []struct{ tool, arguments, gives string }{
		{"web_create_character", `"name":"MARK"`, "character_id"},
		{"web_create_session", `"name":"MARK"`, "session_id"},
		{"web_send_message", `"session_id":$session_id,"content":"zebra MARK"`, "message_id"},
		{"web_create_world_book", `"name":"MARK"`, "book_id"},
		{"web_add_world_book_entry", `"book_id":$book_id,"content":"MARK","always_on":true`, "entry_id"},
		{"web_add_memory", `"title":"MARK","content":"zebra","priority":"high"`, "memory_id"},
		{"web_add_knowledge", `"title":"MARK","content":"zebra"`, "doc_id"},
		{"web_save_ai_model", `"model":"MARK","base_url":$url`, "model_id"},
		{"web_record_token_usage", `"model_name":"MARK"`, ""},
		{"registry_save_tool_spec", `"name":"thing","description":"MARK"`, ""},
		{"registry_save_upstream", `"name":"thing","description":"MARK","url":$url`, ""},
		{"registry_save_service", `"name":"thing","addresses":["MARK.invalid:1"]`, ""},
		{"registry_save_nacos", `"url":$url,"namespaceId":"MARK"`, ""},
		{"registry_update_server", `"server":"home","description":"MARK"`, ""},
		{"registry_create_key", `"server":"home","name":"MARK"`, ""},
		{"registry_set_access", `"server":"home","access":[{"group":"MARK"}]`, ""},
		{"registry_set_oauth", `"server":"home","issuer":$issuer,"audience":"MARK"`, ""},
	} {
		arguments := strings.ReplaceAll(step.arguments, "MARK", homeOnly)
		for name, value := range values {
			arguments = strings.ReplaceAll(arguments, "$"+name, value)
		}
		text, failed := app.CallTool("home", "admin", step.tool, `{"confirm":true,`+arguments+`}`)
		if failed {
			t.Fatalf("%s: %s", step.tool, text)
		} else if step.gives != "" {
			values[step.gives] = gjson.Get(text, step.gives).Raw
		}
	}
	logged, _ := app.CallTool("home", "admin", "registry_list_calls", `{"tool":"web_add_memory"}`)
	values["id"] = gjson.Get(logged, "calls.0.id").Raw
	return values
}

// argumentsFor fills in the arguments of an operation that are required, or that name a record.
func argumentsFor(app *apptest.App, name string, values map[string]string) string {
	schema := gjson.ParseBytes(app.Ops.Find(name).Info().Schema.JSON())
	var members []string
	for property := range schema.Get("properties").Map() {
		required := slices.ContainsFunc(schema.Get("required").Array(), func(r gjson.Result) bool { return r.Str == property })
		if property == "confirm" {
			members = append(members, `"confirm":true`)
		} else if required || strings.HasSuffix(property, "_id") && values[property] != "" {
			members = append(members, fmt.Sprintf("%q:%s", property, values[property]))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func TestAnotherNamespacesAdminKeyNeitherSeesNorChanges(t *testing.T) {
	app := startHome(t, apptest.Options{})
	values := furnish(t, app)
	call := func(server, key, name string) string {
		return app.RPC(server, key, "tools/call", callParams(name, argumentsFor(app, name, values))).Body
	}
	holdings := func() map[string]string {
		replies := map[string]string{}
		for _, name := range append(operationsOf("read data"), "registry_export", "registry_get_server") {
			replies[name] = call("home", "admin", name)
		}
		return replies
	}
	// The owner's replies show that the arguments do lead to the records.
	for _, name := range operationsOf("read data", "read registry") {
		if reply := call("home", "admin", name); outcomeOf(reply) != model.OutcomeOK && name != "agent_get_avatar" {
			t.Errorf("%s fails its owner: %s", name, reply)
		}
	}

	before := holdings()
	// Reads come first, while the key has made no things of the same names.
	for _, name := range append(operationsOf("read data", "read registry"), operationsOf(adminKeyGroups...)...) {
		if name == "ping_backend" {
			continue
		}
		if reply := call("away", "foreign", name); strings.Contains(reply, homeOnly) || !gjson.Get(reply, "result").Exists() {
			t.Errorf("%s gives another namespace %s", name, reply)
		}
	}
	if after := holdings(); !maps.Equal(before, after) {
		t.Errorf("another namespace changed\n%v\nto\n%v", before, after)
	}
	if metrics := app.Fetch(http.MethodGet, "/rnacos/metrics", "", "Authorization", "Bearer foreign").Body; strings.Contains(metrics, `"home"`) {
		t.Error("the metrics show another namespace's server")
	}
}

func TestARouteToCatflapItselfIsNotALocalRequest(t *testing.T) {
	app := startHome(t, apptest.Options{})
	for _, path := range []string{"/rnacos/v1/mcp/server/list?namespaceId=public", "/rnacos/metrics"} {
		app.Apply(`
namespace: away
toolSpecs: [{name: look}]
servers:
  - {uniqueKey: lookout, keys: [{name: k, secret: k}], tools: [{toolName: look, routeRule: {url: "` + app.URL + path + `"}}]}`)
		if text, _ := app.CallTool("lookout", "k", "look", ""); !strings.Contains(text, "401") {
			t.Errorf("%s answered %.200s", path, text)
		}
	}
}

func TestANamespaceThatHoldsAnythingIsNotDeleted(t *testing.T) {
	app := apptest.Start(t)
	backend := httptest.NewServer(http.NotFoundHandler())
	defer backend.Close()
	for operation, arguments := range map[string]string{
		"web_create_session": `{}`, "web_create_character": `{"name":"a"}`, "web_create_world_book": `{"name":"a"}`,
		"web_add_memory": `{"title":"a","content":"a"}`, "web_add_knowledge": `{"title":"a","content":"a"}`, "web_save_ai_model": `{"model":"a"}`,
		"registry_save_tool_spec": `{"name":"a"}`, "registry_create_server": `{"uniqueKey":"a"}`,
		"registry_save_upstream": `{"name":"a","url":"` + backend.URL + `"}`, "registry_save_nacos": `{"url":"` + backend.URL + `"}`,
		"registry_save_service": `{"name":"a","addresses":["` + backend.Listener.Addr().String() + `"]}`,
	} {
		_, err := app.Ops.Call(t.Context(), app.In(operation).Admin, operation, []byte(arguments))
		apptest.Check(t, err)
		_, err = apptest.Try(app, registry.DeleteNamespace{Name: operation})
		apptest.WantCode(t, err, model.Conflict, "still holds")
	}
}
