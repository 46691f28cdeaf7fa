package registry_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

var longName = "erase_" + strings.Repeat("x", 54) + "_all"

// ruled is the server shop, with a real upstream and an HTTP API that answer with what they were sent.
type ruled struct {
	*apptest.App
	t        *testing.T
	upstream *mcp.Server
	file     string
}

func startRuled(t *testing.T) *ruled {
	r := &ruled{App: apptest.Start(t), t: t, upstream: mcp.NewServer(&mcp.Implementation{Name: "u"}, nil)}
	for _, name := range []string{"wipe", "get_one", "repo/Delete", longName} {
		r.offer(name, `{"id":{"type":"number"}}`)
	}
	r.offer("book", `{"confirm":{"type":"boolean"}}`)
	r.offer("drop", `{"confirm":{"type":"string"}}`)
	r.upstream.AddPrompt(&mcp.Prompt{Name: "plan"},
		func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return &mcp.GetPromptResult{Description: "planned"}, nil
		})
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return r.upstream },
		&mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(func() { remote.CloseClientConnections(); remote.Close() })
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "ran %s", body)
	}))
	t.Cleanup(api.Close)
	r.file = `
toolSpecs: [{name: repoDelete, inputSchema: {type: object, properties: {id: {type: number}}, maxProperties: 1}}]
upstreams: [{name: u, url: "` + remote.URL + `"}]
servers:
  - uniqueKey: shop
    tools:
      - {toolName: repoDelete, routeRule: {url: "` + api.URL + `", method: POST}}
      - {builtin: web_list_memories}
      - {upstream: u, prefix: "PREFIX"}
    `
	return r
}

func (r *ruled) offer(name, properties string) {
	tool := &mcp.Tool{
		Name: name, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: strings.HasPrefix(name, "get_")},
		InputSchema: jsontext.Value(`{"type":"object","additionalProperties":false,"properties":` + properties + `}`),
	}
	r.upstream.AddTool(tool, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "ran " + string(call.Params.Arguments)}}}, nil
	})
}

// config has a key "all", and more lines of the server.
func (r *ruled) config(prefix, keys string, lines ...string) string {
	lines = append(lines, "keys: [{name: all, secret: all, scopes: [tools.call, web.read]}, "+keys+"]")
	return strings.Replace(r.file, "PREFIX", prefix, 1) + strings.Join(lines, "\n    ")
}

func (r *ruled) setPrefix(prefix string) {
	apptest.Do(r.App, registry.SetServerTool{ServerEdit: editShop, Binding: model.Binding{Upstream: "u", Prefix: prefix}})
	apptest.Do(r.App, registry.PublishServer{ServerEdit: editShop})
}

func (r *ruled) want(key, tool, arguments, want string) {
	r.t.Helper()
	wantCall(r.t, r.App, key, tool, arguments, want)
}

func (r *ruled) wantReply(key, method, params, text string, present bool) {
	r.t.Helper()
	body := r.RPC("shop", key, method, params).Body
	if strings.Contains(body, text) != present {
		r.t.Errorf("%s: %q should be present: %v, in %s", method, text, present, body)
	}
}

func (r *ruled) detail() registry.ServerDetail {
	return apptest.Do(r.App, registry.GetServer{ServerRef: shop})
}

func TestAnyToolCanNeedConfirming(t *testing.T) {
	r := startRuled(t)
	r.Apply(r.config("", "", `switches: [{tool: "*", needsConfirm: true}]`))
	for _, tool := range []string{"repoDelete", "wipe", "web_list_memories", "book"} {
		r.want("all", tool, `{}`, "confirmation_required")
		r.want("all", tool, `{"confirm":"true"}`, "confirmation_required")
	}
	r.want("all", "repoDelete", `{"confirm":true,"id":1.50}`, `ran {"id":1.50}`)
	r.want("all", "wipe", `{"id":7,"confirm":true}`, `ran {"id":7}`)
	r.want("all", "web_list_memories", `{"confirm":true}`, `"memories"`)
	r.want("all", "book", `{"confirm":true}`, `ran {"confirm":true}`)
	r.want("all", "drop", `{"confirm":"main"}`, "confirm_call: true")
	r.want("all", "drop", `{"confirm":"main","confirm_call":true}`, `ran {"confirm":"main"}`)
	const added = `{"id":{"type":"number"},"confirm":{"type":"boolean"`
	r.wantReply("all", "tools/list", "", added, true)

	r.Apply(r.config("", "", "toolSearch: true", `switches: [{tool: wipe, needsConfirm: true}]`))
	r.want("all", "search_tools", `{"query":"wipe"}`, added)
	r.want("all", "call_tool", `{"name":"wipe"}`, "confirmation_required")
	r.want("all", "call_tool", `{"name":"wipe","arguments":{"confirm":true}}`, "ran {}")
	r.want("all", "call_tool", `{"name":"repoDelete"}`, "ran {}")
}

func TestKeysDenyAndAdmitOnlyReads(t *testing.T) {
	r := startRuled(t)
	keys := `{name: a, secret: a, tools: ["*", "!*Delete*"]}, {name: b, secret: b, tools: ["!u/*"]},
      {name: reader, secret: reader, readOnly: true}`
	r.Apply(r.config("", keys))
	r.want("a", "repoDelete", "", "permission_denied")
	r.want("a", "repo/Delete", "", "permission_denied")
	r.want("a", "wipe", "", "ran")
	r.wantReply("a", "tools/list", "", "Delete", false)
	r.want("b", "repoDelete", "", "ran")
	r.wantReply("b", "prompts/get", `{"name":"plan"}`, "planned", false)
	r.want("reader", "get_one", "", "ran")
	r.want("reader", "wipe", "", "permission_denied")
	r.wantReply("reader", "prompts/get", `{"name":"plan"}`, "planned", true)
	r.wantReply("reader", "tools/list", "", "wipe", false)
	wantNoChange(t, r.Apply(exported(t, r.App)))

	r.Apply(r.config("", keys, "toolSearch: true"))
	r.want("reader", "call_tool", `{"name":"get_one"}`, "ran")
	r.want("reader", "call_tool", `{"name":"wipe"}`, "permission_denied")
	r.wantReply("a", "tools/call", `{"name":"search_tools","arguments":{"limit":50}}`, "Delete", false)
}

func TestRulesFollowAToolThroughPrefixes(t *testing.T) {
	r := startRuled(t)
	r.Apply(r.config("a_", `{name: k, secret: k, tools: ["!a_book", "!prompt:a_plan", "!*_all"]}`,
		`switches: [{tool: wipe, enabled: false}, {tool: "a_dr*", enabled: false}, {tool: "get_*", enabled: true}]`))
	holds := func(prefix string) {
		t.Helper()
		r.want("all", prefix+"wipe", "", "tool_disabled")
		r.want("all", prefix+"drop", "", "tool_disabled")
		r.want("k", prefix+"book", "", "permission_denied")
		r.want("k", prefix+"get_one", "", "ran")
		r.wantReply("k", "prompts/get", `{"name":"`+prefix+`plan"}`, "planned", false)
		r.wantReply("all", "prompts/get", `{"name":"`+prefix+`plan"}`, "planned", true)
		r.wantReply("k", "tools/list", "", "erase_", false)
	}
	holds("a_")
	// More releases than are kept, so that none has the first prefix.
	for _, prefix := range strings.Split("get_,,b,c,d,e,f,g,h,i,j,k_", ",") {
		r.setPrefix(prefix)
		holds(prefix)
	}
	apptest.Do(r.App, registry.RollbackServer{ServerEdit: editShop, Release: r.detail().Releases[1].Number})
	holds("j")

	moved := apptest.Config(t, exported(t, r.App))
	for _, server := range moved.Servers {
		for i, key := range server.Keys {
			server.Keys[i].Secret = key.Name
		}
	}
	r.App = apptest.Start(t)
	apptest.Do(r.App, apply.Apply{Config: moved})
	holds("j")
}

func TestASwitchCoversToolsThatAppearLater(t *testing.T) {
	r := startRuled(t)
	r.Apply(r.config("", ""))
	later := model.Switch{Tool: "delete_*", Enabled: new(false)}
	if set := apptest.Do(r.App, registry.SetSwitch{ServerRef: shop, Switch: later}); len(set.Warnings) != 1 {
		t.Errorf("warnings: %q", set.Warnings)
	}
	r.offer("delete_all", "{}")
	r.offer("delete_one", "{}")
	apptest.Do(r.App, registry.RefreshUpstream{UpstreamRef: registry.UpstreamRef{Name: "u"}})
	r.want("all", "delete_all", "", "tool_disabled")

	set := func(tool string, enabled bool) {
		apptest.Do(r.App, registry.SetSwitch{ServerRef: shop, Switch: model.Switch{Tool: tool, Enabled: &enabled}})
	}
	set("delete_one", true)
	set("wipe", false)
	set("wipe", true)
	r.want("all", "delete_one", "", "ran")
	r.want("all", "delete_all", "", "tool_disabled")
	if rules := r.detail().Switches; len(rules) != 2 || len(rules[0].Warnings) > 0 {
		t.Errorf("switches: %+v", rules)
	}
	apptest.Do(r.App, registry.RemoveSwitch{ServerRef: shop, Tool: "delete_*"})
	r.want("all", "delete_all", "", "ran")
}

func TestPatternsThatCannotWorkAreRefusedOrReported(t *testing.T) {
	r := startRuled(t)
	for file, want := range map[string]string{
		r.config("", `{name: k, secret: k, scopes: []}`):                                         "at least one scope",
		r.config("", `{name: k, secret: k, tools: ["!"]}`):                                       "not a valid pattern",
		r.config("", `{name: k, secret: k, tools: ["! wipe"]}`):                                  "not a valid pattern",
		r.config("", `{name: k, secret: k, tools: ["![!g]*"]}`):                                  "not a valid pattern",
		r.config("", "", `switches: [{tool: "!get_*", enabled: false}]`):                         "cannot start with !",
		r.config("", "", `switches: [{tool: "prompt:p", enabled: false}]`):                       "names a prompt",
		r.config("", "", `switches: [{tool: wipe}]`):                                             "is required",
		strings.Replace(r.config("", ""), "upstream: u,", `upstream: u, include: ["!wipe"],`, 1): "cannot start with !",
	} {
		_, err := apptest.Try(r.App, apply.Apply{Config: apptest.Config(t, file)})
		apptest.WantCode(t, err, model.InvalidInput, want)
	}

	file := r.config("", `{name: k, secret: k, tools: ["!*delete*", "wipe", "prompt:*"]}`,
		`switches: [{tool: wpie, enabled: false}]`)
	file = strings.Replace(file, "upstream: u,", "upstream: u, exclude: [purge],", 1)
	for range 2 {
		report := fmt.Sprint(r.Apply(file))
		for _, want := range []string{`"!*delete*" matches no tool`, `"wpie" matches no tool`, `"purge" in exclude`} {
			if !strings.Contains(report, want) || strings.Contains(report, `"prompt:*" matches`) {
				t.Errorf("no %s in %s", want, report)
			}
		}
	}
	if keys := apptest.Do(r.App, registry.ListKeys{ServerRef: shop}); len(keys.Unmatched["k"].Warnings) != 1 {
		t.Errorf("unmatched: %+v", keys.Unmatched)
	}
}

func TestRulesFollowAnImportedToolThroughPrefixes(t *testing.T) {
	app, backend := startShop(t)
	document, err := openapi.Parse([]byte(`{"openapi":"3.0.0","info":{"title":"t"},"paths":{
		"/a":{"post":{"operationId":"wipe"}},"/b":{"post":{"operationId":"drop"}},"/c":{"post":{"operationId":"add"}}}}`))
	apptest.Check(t, err)
	for _, prefix := range []string{"a_", "b_", ""} {
		converted, err := apply.ToolsOf(t.Context(), document, openapi.Options{BaseURL: backend, Prefix: prefix}, "shop")
		apptest.Check(t, err)
		config := apptest.Config(t, `servers: [{uniqueKey: shop, switches: [{tool: wipe, enabled: false}],
			keys: [{name: ci, secret: ci-key, tools: ["!a_drop"]}]}]`)
		for _, tool := range converted.Tools {
			config.ToolSpecs = append(config.ToolSpecs, apply.ConfigSpec{SpecDefinition: tool.Spec})
			config.Servers[0].Tools = append(config.Servers[0].Tools, tool.Binding())
		}
		apptest.Do(app, apply.Apply{Config: config})
		wantCall(t, app, "ci-key", prefix+"wipe", "", "tool_disabled")
		wantCall(t, app, "ci-key", prefix+"drop", "", "permission_denied")
		wantCall(t, app, "ci-key", prefix+"add", "", "/c")
		wantNoChange(t, app.Apply(exported(t, app)))
	}
}
