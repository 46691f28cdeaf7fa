package registry_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/system"
)

func startSearched(t *testing.T) *apptest.App {
	app := apptest.Start(t)
	app.Apply(strings.ReplaceAll(`
toolSpecs:
  - {name: getUserProfile, description: Read one account, inputSchema: {type: object, properties: {id: {type: integer}}, required: [id]}}
  - {name: refund_order, description: Give the money back}
  - {name: list_orders, description: 查询订单列表}
  - {name: purge_orders, description: Remove them all}
  - {name: search_tools, description: Look through the hardware aisle}
  - {name: call_tool, description: Ring for a hammer}
servers:
  - uniqueKey: big
    toolSearch: true
    keys:
      - {name: all, secret: all-secret, scopes: [admin]}
      - {name: orders, secret: orders-secret, tools: ["*_orders"]}
      - {name: reader, secret: reader-secret, scopes: [web.read]}
      - {name: slow, secret: slow-secret, ratePerMinute: 1}
    switches: [{tool: purge_orders, enabled: false}]
    tools:
      - {toolName: getUserProfile, routeRule: {url: API/user, method: GET}}
      - {toolName: refund_order, routeRule: {url: API/refund}}
      - {toolName: list_orders, routeRule: {url: API/orders}}
      - {toolName: purge_orders, routeRule: {url: API/purge}}
      - {toolName: search_tools, routeRule: {url: API/aisle}}
      - {toolName: call_tool, routeRule: {url: API/hammer}}
      - {builtin: web_list_memories}
      - {builtin: web_add_memory}`, "API", echo(t)))
	return app
}

type namedTools struct {
	Tools []struct {
		Name string `json:"name"`
	} `json:"tools"`
	NextOffset int `json:"nextOffset"`
}

func (n namedTools) String() string {
	var names []string
	for _, tool := range n.Tools {
		names = append(names, tool.Name)
	}
	if n.NextOffset > 0 {
		names = append(names, fmt.Sprint("next:", n.NextOffset))
	}
	return strings.Join(names, " ")
}

func TestSearchFindsOnlyWhatAKeyMayCall(t *testing.T) {
	app := startSearched(t)
	for _, c := range []struct{ key, arguments, want string }{
		{"all", `{"query":"user profile"}`, "getUserProfile"},
		{"all", `{"query":"refunds"}`, "refund_order"},
		{"all", `{"query":"订单"}`, "list_orders"},
		{"all", `{"query":"hardware"}`, "search_tools"},
		{"all", `{"query":"list_orders","limit":1.0}`, "list_orders next:1"},
		{"all", `{"query":"purge"}`, ""},
		{"all", `{"query":"(*\""}`, ""},
		{"all", `{"limit":2,"offset":2}`, "list_orders search_tools next:4"},
		{"all", `{"offset":5}`, "web_list_memories web_add_memory"},
		{"all", `{"offset":500}`, ""},
		{"orders", `{"query":"refund_order"}`, "list_orders"},
		{"orders", `{}`, "list_orders"},
		{"reader", `{}`, "web_list_memories"},
	} {
		text, failed := app.CallTool("big", c.key+"-secret", "search_tools", c.arguments)
		var found namedTools
		if err := json.Unmarshal([]byte(text), &found); err != nil || failed || found.String() != c.want {
			t.Errorf("%s searching %s found %q, want %q (%.200s)", c.key, c.arguments, found, c.want, text)
		}
	}
}

func TestCallToolPassesTheGuardOnceAsTheInnerTool(t *testing.T) {
	app := startSearched(t)
	var want []string
	for _, c := range []struct{ key, arguments, text, logged string }{
		{"all", `{"name":"getUserProfile","arguments":{"id":9007199254740993}}`, "id=9007199254740993", "getUserProfile ok"},
		{"all", `{"name":"getUserProfile"}`, "is required", "getUserProfile invalid_input"},
		{"all", `{"name":"search_tools"}`, "/aisle", "search_tools ok"},
		{"all", `{"name":"call_tool","arguments":{"name":"refund_order"}}`, "/hammer", "call_tool ok"},
		{"all", `{"name":"purge_orders"}`, "is disabled", "purge_orders tool_disabled"},
		{"all", `{"name":"web_add_memory","arguments":{}}`, "confirm: true", "web_add_memory confirmation_required"},
		{"all", `{"name":"nothing"}`, "find one with search_tools", "call_tool unknown_tool"},
		{"all", `{"name":"refund_order","amount":5}`, "amount", "call_tool invalid_input"},
		{"all", `{"name":"refund_order","arguments":"{}"}`, "arguments", "call_tool invalid_input"},
		{"orders", `{"name":"refund_order"}`, "not allowed", "refund_order permission_denied"},
		{"reader", `{"name":"list_orders"}`, "tools.call", "list_orders permission_denied"},
		{"reader", `{"name":"web_list_memories"}`, `"ok":true`, "web_list_memories ok"},
		{"slow", `{"name":"list_orders","arguments":null}`, "/orders", "list_orders ok"},
		{"slow", `{"name":"list_orders"}`, "rate limit", "list_orders rate_limited"},
	} {
		text, failed := app.CallTool("big", c.key+"-secret", "call_tool", c.arguments)
		if want = append(want, c.logged); !strings.Contains(text, c.text) || failed == strings.HasSuffix(c.logged, " ok") {
			t.Errorf("%s calling %s got %s, want %s", c.key, c.arguments, text, c.text)
		}
	}
	var logged []string
	for _, call := range slices.Backward(apptest.Do(app, system.ListCalls{}).Calls) {
		if call.Server == "big" {
			logged = append(logged, call.Tool+" "+string(call.Outcome))
		}
	}
	if !slices.Equal(logged, want) {
		t.Errorf("the log has %q, want %q", logged, want)
	}
}

func TestToolSearchIsASettingOfTheServer(t *testing.T) {
	app := startSearched(t)
	wantListed := func(want string) {
		t.Helper()
		var reply struct {
			Result namedTools `json:"result"`
		}
		apptest.Check(t, json.Unmarshal([]byte(app.RPC("big", "orders-secret", "tools/list", "").Body), &reply))
		if got := reply.Result.String(); got != want {
			t.Errorf("tools/list gives %q, want %q", got, want)
		}
	}
	wantListed("search_tools call_tool")
	if text, failed := app.CallTool("big", "orders-secret", "list_orders", ""); failed {
		t.Errorf("a call by the tool's own name gave %s", text)
	}
	file := apptest.Do(app, apply.Export{}).Config
	wantNoChange(t, apptest.Do(app, apply.Apply{Config: file}))

	apptest.Do(app, registry.UpdateServer{ServerEdit: registry.ServerEdit{Server: "big"}, ToolSearch: new(false)})
	wantListed("list_orders")
	if text, _ := app.CallTool("big", "all-secret", "search_tools", ""); !strings.Contains(text, "/aisle") {
		t.Errorf("the server's own search_tools gave %s", text)
	}
	if _, err := apptest.Try(app, apply.Apply{Config: file}); err == nil {
		t.Error("an apply overwrote the edit")
	}
	apptest.Do(app, apply.Apply{Config: file, Force: true})
	wantListed("search_tools call_tool")
}
