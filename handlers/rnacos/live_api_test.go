package rnacos_test

import (
	"bufio"
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/rnacostest"
)

const emptySchema = `{"type":"object","properties":{}}`

// startWithQuery sets up the server of the examples in r-nacos's documentation.
func startWithQuery(t *testing.T) *pair {
	p := startPair(t)
	p.addServer(emptySchema,
		rnacostest.Tool{Name: "query", Route: rnacostest.Route{URL: p.backend.URL + "/query", Method: http.MethodPost}})
	p.migrate()
	return p
}

func TestLiveRNacosOpenAPI(t *testing.T) {
	const get, firstPage = http.MethodGet, "?pageNo=1&pageSize=10&namespaceId="
	const badParameter = `400 {"code":"INVALID_PARAM"`
	startWithQuery(t).compare([]comparison{
		// Catflap follows r-nacos's documentation in these two, and r-nacos does not.
		{name: "the code", method: get, path: servers, theirs: `"code":null`, ours: `"code":"SUCCESS"`},
		{name: "the namespace", method: get, path: servers, theirs: `"namespace":"public"`, ours: `"namespace":""`},
		{name: "servers", method: get, path: servers + firstPage, both: `"uniqueKey":"my-server"`},
		{name: "specs", method: get, path: specs + firstPage, both: `"name":"query"`},
		{name: "no parameters", method: get, path: servers, both: `"totalCount":1`},
		{name: "public", method: get, path: specs + "?namespaceId=public", both: `"totalCount":1`},
		{name: "another namespace", method: get, path: specs + "?namespaceId=other", both: `"totalCount":0`},
		{name: "part of a name", method: get, path: servers + "?nameFilter=mcp", both: `"totalCount":1`},
		{
			name: "another case", method: get, path: servers + "?nameFilter=MCP",
			theirs: `"totalCount":0`, ours: `"totalCount":1`,
		},
		{name: "no such name", method: get, path: servers + "?nameFilter=none", both: `"totalCount":0`},
		{name: "part of a tool", method: get, path: specs + "?toolNameFilter=uer", both: `"totalCount":1`},
		{name: "a group", method: get, path: specs + "?groupFilter=DEFAULT_GROUP", both: `"totalCount":1`},
		{
			name: "part of a group", method: get, path: specs + "?groupFilter=DEFAULT",
			theirs: `"totalCount":1`, ours: `"totalCount":0`,
		},
		{name: "past the end", method: get, path: servers + "?pageNo=2", both: `"list":[]`},
		{name: "page 0", method: get, path: servers + "?pageNo=0", theirs: badParameter, ours: badParameter},
		{
			name: "too large a page", method: get, path: specs + "?pageSize=1001",
			theirs: badParameter, ours: badParameter,
		},
		{name: "health", method: get, path: "/rnacos/health", theirs: "200 <", ours: "200 success"},
		{name: "short health", method: get, path: "/health", both: "200 success"},
		{name: "short metrics", method: get, path: "/metrics", theirs: "200 ", ours: "200 # HELP catflap_"},
		{name: "metrics", method: get, path: "/rnacos/metrics", theirs: "200 ", ours: "200 # HELP catflap_"},
		{
			name: "backup", method: get, path: "/rnacos/backup?token=" + liveBackupToken,
			theirs: "200 ", ours: "200 SQLite format 3",
		},
		{name: "a wrong token", method: get, path: "/rnacos/backup?token=no", both: "500 backup token is not matched"},
		{name: "no token", method: get, path: "/rnacos/backup", theirs: "400 ", ours: "500 "},
	}...)
}

func TestLiveRNacosProtocol(t *testing.T) {
	session := []string{"Mcp-Session-Id", "abc123"}
	const version = `"protocolVersion":"2025-03-26"`
	ping := rpc("ping", "")
	startWithQuery(t).compare([]comparison{
		{
			name: "initialize", body: rpc("initialize", `{"protocolVersion":"2025-03-26"}`),
			theirs: version, ours: version,
		},
		{name: "no version", body: rpc("initialize", ""), theirs: version, ours: version},
		{
			name: "an unknown version", body: rpc("initialize", `{"protocolVersion":"1999-01-01"}`),
			theirs: "1999-01-01", ours: "2025-11-25",
		},
		{name: "initialized", body: `{"jsonrpc":"2.0","method":"notifications/initialized"}`, both: "202  <-"},
		{
			name: "cancelled", body: `{"jsonrpc":"2.0","method":"notifications/cancelled"}`,
			theirs: "-32601", ours: "202 ",
		},
		{name: "ping", body: ping, both: `"result":{}`},
		{name: "a slash at the end", path: mcpPath + "/", body: ping, both: `"result":{}`},
		{name: "an id of text", body: `{"jsonrpc":"2.0","method":"ping","id":"一"}`, both: `"id":"一"`},
		{name: "tools", body: rpc("tools/list", ""), headers: session, both: `"name":"query"`},
		{name: "a call", body: call("query", `{"key":"value"}`), headers: session, both: `{"key":"value"}`},
		{name: "resources", body: rpc("resources/list", ""), both: `"resources":[]`},
		{name: "templates", body: rpc("resources/templates/list", ""), both: `"resourceTemplates":[]`},
		{name: "prompts", body: rpc("prompts/list", ""), both: `"prompts":[]`},
		{name: "an unknown method", body: rpc("nothing", ""), theirs: "-32601", ours: "-32601"},
		{name: "an unknown tool", body: call("nothing", "{}"), theirs: "-32000", ours: "-32602"},
		{name: "no tool", body: rpc("tools/call", "{}"), theirs: "-32602", ours: "-32602"},
		{name: "no arguments", body: rpc("tools/call", `{"name":"query"}`), theirs: "-32602", ours: "<- POST /query"},
		{
			name: "JSON-RPC 1", body: `{"jsonrpc":"1.0","method":"ping","id":1}`,
			theirs: `200 {"error":{"code":-32600`, ours: `400 {"error":{"code":-32600`,
		},
		{
			name: "no method", body: `{"jsonrpc":"2.0","id":1}`,
			theirs: `200 {"error":{"code":-32700`, ours: `400 {"error":{"code":-32600`,
		},
		{name: "not JSON", body: "{", theirs: "400 ", ours: `400 {"error":{"code":-32700`},
		{name: "a batch", body: "[" + ping + "]", theirs: "-32700", ours: "200 [{"},
		{
			name: "only a stream", body: ping, headers: []string{"Accept", "text/event-stream"},
			theirs: "200 {", ours: "200 event: message",
		},
		{name: "no Accept", body: ping, headers: []string{"Accept", ""}, theirs: "400 ", ours: "400 "},
		{name: "Accept anything", body: ping, headers: []string{"Accept", "*/*"}, theirs: "400 ", ours: "200 "},
		{name: "Accept HTML", body: ping, headers: []string{"Accept", "text/html"}, theirs: "400 ", ours: "400 "},
		{
			name: "another site", body: ping, headers: []string{"Origin", "https://other.invalid"},
			theirs: "200 ", ours: "403 ",
		},
		{name: "a wrong key", path: "/rnacos/mcp/my-server/wrong", body: ping, theirs: "400 ", ours: "403 "},
		{name: "an unknown server", path: "/rnacos/mcp/none/my-auth-key", body: ping, theirs: "400 ", ours: "403 "},
		{name: "GET", method: http.MethodGet, theirs: "405 ", ours: "405 {"},
		{name: "DELETE", method: http.MethodDelete, theirs: "405 ", ours: "200 ok"},
		{
			name: "a stream with a wrong key", method: http.MethodGet, path: "/rnacos/mcp/sse/my-server/no",
			theirs: "400 ", ours: "403 ",
		},
		{
			name: "a message without a stream", path: "/rnacos/mcp/sse/messages/1/my-server/abc123def456",
			body: call("query", "{}"), theirs: "202 Accepted <- POST /query", ours: "404 ",
		},
	}...)
}

func TestLiveRNacosSSE(t *testing.T) {
	p := startWithQuery(t)
	theirs := p.converseOverSSE(p.rnacos.URL)
	ours := p.converseOverSSE(p.app.URL)
	if theirs != ours || !strings.Contains(ours, "202 Accepted <- ") || !strings.Contains(ours, `"name":"query"`) {
		t.Errorf("r-nacos:\n%s\nCatflap:\n%s", theirs, ours)
	}
}

// converseOverSSE lists the tools, and returns all that was seen but the session's id.
func (p *pair) converseOverSSE(base string) string {
	connect := comparison{
		method: http.MethodGet, path: "/rnacos/mcp/sse/my-server/my-auth-key", headers: []string{"Accept", "*/*"},
	}
	response, err := http.DefaultClient.Do(connect.request(p.t, base))
	apptest.Check(p.t, err)
	defer response.Body.Close()
	mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	seen := []string{mediaType, response.Header.Get("Cache-Control"), response.Header.Get("X-Accel-Buffering")}
	lines := bufio.NewScanner(response.Body)
	nextData := func() string {
		for lines.Scan() {
			data, isData := strings.CutPrefix(lines.Text(), "data: ")
			if isData {
				return data
			}
			if strings.HasPrefix(lines.Text(), "event:") {
				seen = append(seen, lines.Text())
			}
		}
		return ""
	}
	endpoint := nextData()
	if !strings.HasPrefix(endpoint, "/rnacos/mcp/sse/messages/") || strings.Split(endpoint, "/")[6] != "my-server" {
		p.t.Fatalf("%s gave the endpoint %q", base, endpoint)
	}
	accepted := p.outcome(base, &comparison{path: endpoint, body: rpc("tools/list", "")})
	reply := sorted(nextData())
	return strings.Join(append(seen, accepted, reply), "\n")
}
