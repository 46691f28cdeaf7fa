package console_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/system"
)

func refusingUpstream(t *testing.T) string {
	server := mcp.NewServer(&mcp.Implementation{Name: "stock"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "reserve"},
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			said := &mcp.TextContent{Text: "out of stock\nprivate details"}
			return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{said}}, nil, nil
		})
	server.AddTool(&mcp.Tool{Name: "cancel", InputSchema: map[string]any{"type": "object"}},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{IsError: true, StructuredContent: map[string]string{"error": "already shipped"}}, nil
		})
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(listener.Close)
	return listener.URL
}

var loggedReason = regexp.MustCompile(`<span class="muted" title="([^"]*)"`)

func TestEveryFailureHasAReasonInThePagesLanguage(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			<-r.Context().Done()
		}
		http.Error(w, "private details", http.StatusServiceUnavailable)
	}))
	defer api.Close()
	upstream := refusingUpstream(t)
	app := apptest.Start(t)
	app.Apply(`upstreams: [{name: stock, url: "` + upstream + `"}]
toolSpecs:
  - {name: slow, description: Slow.}
  - name: order
    description: Orders.
    inputSchema: {type: object, required: [n], properties: {n: {type: integer, maximum: 5000}, size: {enum: [S, M]}}}
servers:
  - uniqueKey: s
    keys: [{name: k, secret: k, scopes: [admin]}, {name: weak, secret: weak, scopes: [web.read]}]
    tools:
      - {builtin: "*"}
      - {upstream: stock}
      - {toolName: order, routeRule: {url: "` + api.URL + `"}}
      - {toolName: slow, routeRule: {url: "` + api.URL + `/slow", timeout: 20ms}}`)
	calls := [][2]string{
		{"reserve", `{}`}, {"cancel", `{}`}, {"slow", `{}`}, {"order", `{"n":1}`}, {"order", `{}`}, {"order", `{"n":"x"}`},
		{"order", `{"n":6000}`}, {"order", `{"n":1,"size":"XL"}`}, {"order", `{"n":"x","size":"XL"}`},
		{"ordr", `{}`}, {`no "such" tool`, `{}`}, {"web_add_memory", `{"title":"t","content":"c"}`},
		{"registry_get_server", `{"server":"a\"b"}`}, {"registry_create_server", `{"uniqueKey":"a b","confirm":true}`},
	}
	for _, call := range calls {
		app.RPC("s", "k", "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, call[0], call[1]))
	}
	app.RPC("s", "weak", "tools/call", `{"name":"order"}`)
	app.RPC("s", "wrong", "tools/list", `{}`)

	viewer := consoletest.As(t, app, model.Viewer)
	viewer.Get("/calls").Want(http.StatusOK, "the tool reported an error: out of stock").Lacks("private details").
		Want(http.StatusOK, "already shipped")
	page := viewer.Send(http.MethodGet, "/calls", "", "Accept-Language", "zh-CN").
		Want(http.StatusOK, "工具报告了错误：out of stock")
	reasons := loggedReason.FindAllStringSubmatch(page.Body, -1)
	if len(reasons) != len(calls)+2 {
		t.Errorf("%d reasons for %d failures", len(reasons), len(calls)+2)
	}
	chinese := regexp.MustCompile(`\p{Han}`)
	for _, reason := range reasons {
		t.Log(reason[1])
		if !chinese.MatchString(reason[1]) {
			t.Errorf("%q is not in Chinese", reason[1])
		}
	}
}

func TestAReplayDoesNotSendTheLogsMask(t *testing.T) {
	var requests atomic.Int64
	api := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer api.Close()
	app := apptest.Start(t)
	app.Apply(`toolSpecs: [{name: login, description: In., inputSchema: {type: object, properties: {password: {type: string}}}}]
servers:
  - uniqueKey: s
    logBodies: true
    keys: [{name: k, secret: k, scopes: [admin]}]
    tools: [{toolName: login, routeRule: {url: "` + api.URL + `"}}]`)
	app.CallTool("s", "k", "login", `{"password":"hunter2"}`)
	id := apptest.Do(app, system.ListCalls{}).Calls[0].ID
	replay := fmt.Sprintf("/playground?replay=%d&server=s&tool=login", id)

	editor := consoletest.As(t, app, model.Editor)
	form := regexp.MustCompile(`<form[^>]*method="post"[^>]*replay=`)
	if !form.MatchString(editor.Get(replay).Want(http.StatusOK, model.Masked).Body) {
		t.Error("the form forgets that it replays")
	}
	editor.Post(replay, "arg.password", model.Masked).Want(http.StatusUnprocessableEntity, "type the real value")
	editor.Post(replay, "arg.password", "hunter2").Want(http.StatusOK)
	if requests.Load() != 2 {
		t.Errorf("the API got %d requests, want the call and one replay", requests.Load())
	}
}
