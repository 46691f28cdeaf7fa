package main

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

// exampleServer is the server that r-nacos's documented requests assume. Its backend answers only
// to the credential in the route.
func exampleServer(t *testing.T) (config string) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer backend-credential" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.Copy(w, r.Body)
	}))
	t.Cleanup(api.Close)
	return `
toolSpecs:
  - {name: query, description: 查询工具, inputSchema: {type: object, properties: {}}}
servers:
  - uniqueKey: my-server
    name: my-mcp-server
    description: 示例MCP服务器
    keys: [{name: example, secret: my-auth-key}]
    tools:
      - toolName: query
        routeRule: {url: "` + api.URL + `", method: POST, additionHeaders: {Authorization: Bearer backend-credential}}
`
}

const (
	exampleURL  = "/rnacos/mcp/my-server/my-auth-key"
	exampleTool = `{"name":"query","description":"查询工具","inputSchema":{"type":"object","properties":{}}`
	exampleCall = `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"query",` +
		`"arguments":{"key":"value"}},"id":3}`
	exampleResult = `"content":[{"type":"text","text":"{\"key\":\"value\"}"}]`
)

func TestDocumentedRequests(t *testing.T) {
	catflap := install(t, "RNACOS_BACKUP_TOKEN=your_backup_token")
	catflap.apply(exampleServer(t))
	p := catflap.serve()
	get := func(t *testing.T, path string) apptest.Reply { return p.curl(t, http.MethodGet, path, "") }

	t.Run("lists", func(t *testing.T) {
		const success, firstPage = `{"code":"SUCCESS","message":null,"data":{"totalCount":`, "/list?pageNo=1&pageSize=10&namespaceId="
		wantReply(t, get(t, "/rnacos/v1/mcp/server"+firstPage), 200, success+"2,",
			`{"name":"my-mcp-server","description":"示例MCP服务器","namespace":"","uniqueKey":"my-server","tools":[`+
				exampleTool+`}]}`)
		wantExactly(t, get(t, "/rnacos/v1/mcp/toolspec"+firstPage), 200,
			success+`1,"list":[{"namespace":"","group":"DEFAULT_GROUP","tool":`+exampleTool+`}}]},"success":true}`)
	})

	t.Run("JSON-RPC", func(t *testing.T) {
		reply := p.postJSON(t, exampleURL,
			`{"jsonrpc":"2.0","method":"initialize","params":{"protocolVersion":"2025-03-26"},"id":1}`)
		wantReply(t, reply, 200, `"jsonrpc":"2.0"`, `"id":1`, `"protocolVersion":"2025-03-26"`, `"experimental":{}`,
			`"prompts":{"listChanged":false}`, `"resources":{"subscribe":false,"listChanged":false}`,
			`"tools":{"listChanged":false}`,
			`"serverInfo":{"name":"r-nacos-mcp-server"`, `"version":"`)
		if reply.Header.Get("Mcp-Session-Id") == "" {
			t.Error("no session id was given")
		}
		for request, result := range map[string]string{
			`{"jsonrpc":"2.0","method":"tools/list","id":2}`: `"tools":[` + exampleTool,
			exampleCall: exampleResult,
			`{"jsonrpc":"2.0","method":"ping","id":4}`:                     `"result":{}`,
			`{"jsonrpc":"2.0","method":"resources/list","id":5}`:           `"resources":[]`,
			`{"jsonrpc":"2.0","method":"resources/templates/list","id":6}`: `"resourceTemplates":[]`,
			`{"jsonrpc":"2.0","method":"prompts/list","id":7}`:             `"prompts":[]`,
			`{"jsonrpc":"2.0","method":"other","id":8}`:                    `"code":-32601`,
		} {
			wantReply(t, p.postJSON(t, exampleURL, request, "mcp-session-id", "abc123"), 200, result)
		}
		wantReply(t, p.postJSON(t, exampleURL, `{"jsonrpc":"2.0","method":"notifications/initialized"}`), 202)
		wantReply(t, get(t, exampleURL), 405)
		wantExactly(t, p.curl(t, http.MethodDelete, exampleURL, ""), 200, "ok")
	})

	t.Run("SSE", func(t *testing.T) {
		stream := p.open(t, http.MethodGet, "/rnacos/mcp/sse/my-server/my-auth-key", "")
		defer stream.Body.Close()
		for name, value := range map[string]string{
			"Content-Type": "text/event-stream", "Cache-Control": "no-cache", "X-Accel-Buffering": "no",
		} {
			got := stream.Header.Get(name)
			if got != value {
				t.Fatalf("%s is %q", name, got)
			}
		}
		lines := bufio.NewScanner(stream.Body)
		next := func(event string) string {
			for lines.Scan() && lines.Text() != "event: "+event {
				continue
			}
			lines.Scan()
			return strings.TrimPrefix(lines.Text(), "data: ")
		}
		endpoint := next("endpoint")
		if !regexp.MustCompile(`^/rnacos/mcp/sse/messages/1/my-server/[^/]+$`).MatchString(endpoint) {
			t.Fatalf("the endpoint is %q", endpoint)
		}
		wantExactly(t, p.curl(t, http.MethodPost, endpoint, `{"jsonrpc":"2.0","method":"tools/list","id":1}`,
			"Content-Type", "application/json"), 202, "Accepted")
		message := next("message")
		if !strings.Contains(message, exampleTool) || !strings.Contains(message, `"id":1`) {
			t.Errorf("the message is %s", message)
		}
	})

	t.Run("health, metrics and backup", func(t *testing.T) {
		wantExactly(t, get(t, "/rnacos/health"), 200, "success")
		metrics := get(t, "/rnacos/metrics")
		wantReply(t, metrics, 200, "# TYPE catflap_calls_total counter",
			`catflap_calls_total{namespace="",server="my-server",tool="query"} 1`)
		got := metrics.Header.Get("Content-Type")
		if got != "text/plain;version=0.0.4;charset=utf-8" {
			t.Errorf("metrics are %q", got)
		}
		wantReply(t, get(t, "/rnacos/backup?token=your_backup_token"), 200, "SQLite format 3")
		wantExactly(t, get(t, "/rnacos/backup?token=other"), 500, "backup token is not matched")
		wantExactly(t, install(t).serve().curl(t, http.MethodGet, "/rnacos/backup?token=", ""), 500,
			"backup api is not open")
	})
}
