package mcp_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/wire"
)

func TestDocumentedRequests(t *testing.T) {
	f := start(t)
	reply := f.post(`{"jsonrpc":"2.0","method":"initialize","params":{"protocolVersion":"2025-03-26"},"id":1}`, "Accept", "application/json")
	const initialized = `{"jsonrpc":"2.0","result":{"protocolVersion":"2025-03-26","capabilities":{"experimental":{},` +
		`"prompts":{"listChanged":false},"resources":{"subscribe":false,"listChanged":false},"tools":{"listChanged":false}},` +
		`"serverInfo":{"name":"r-nacos-mcp-server","version":"test"}},"id":1}`
	if reply.Body != initialized || reply.Header.Get(session) == "" {
		t.Errorf("got %+v", reply)
	}
	reply = f.post(`{"jsonrpc":"2.0","method":"tools/list","id":2}`, session, "abc123")
	want(t, reply, 200, `{"tools":[{"name":"query"`, `]},"id":2}`, "!resultType")
	if reply.Header.Get("Content-Length") != strconv.Itoa(len(reply.Body)) || reply.Header.Get(session) != "abc123" {
		t.Errorf("got headers %v", reply.Header)
	}
	want(t, f.post(call("query", `{"key":"value"}`), session, "abc123"), 200, `{"type":"text","text":"{\"key\":\"value\"}"}`)
	want(t, f.Fetch("GET", path, ""), 405)
	want(t, f.Fetch("GET", path, "", "Accept", wire.EventStream), 405)
	want(t, f.Fetch("POST", ssePath, ping, "Accept", both), 405)
	want(t, f.Fetch("POST", "/rnacos/mcp/sse/my-server", ping, "Accept", both), 405)
	want(t, f.Fetch("DELETE", path, ""), 200, "ok")
	want(t, f.Fetch("POST", path+"/", ping, "Accept", both), 200, `"result":{}`)
}

func TestHandshakeEra(t *testing.T) {
	f := start(t)
	request := func(method, params string) string {
		return `{"jsonrpc":"2.0","id":9007199254740993,"method":"` + method + `","params":` + params + `}`
	}
	for _, c := range []struct {
		body    string
		headers []string
		status  int
		want    []string
	}{
		{request("initialize", `{}`), nil, 200, []string{`"2025-03-26"`, `"tools":{"listChanged":true}`, `"id":9007199254740993}`}},
		{request("initialize", `{"protocolVersion":"2024-11-05"}`), nil, 200, []string{`"2024-11-05"`}},
		{request("initialize", `{"protocolVersion":"2026-07-28"}`), nil, 200, []string{`"2025-11-25"`}},
		{request("initialize", `{"protocolVersion":1}`), nil, 200, []string{"-32602"}},
		{request("resources/list", `{}`), nil, 200, []string{`{"resources":[]}`}},
		{request("resources/templates/list", `{}`), nil, 200, []string{`{"resourceTemplates":[]}`}},
		{request("prompts/list", `{}`), nil, 200, []string{`{"prompts":[]}`}},
		{request("resources/read", `{"uri":"a:b"}`), nil, 200, []string{"-32002"}},
		{request("server/discover", `{}`), nil, 200, []string{"-32601"}},
		{request("tools/call", `{}`), nil, 200, []string{"-32602"}},
		{request("tools/call", `{"name":"query"}`), nil, 200, []string{`"text":"{}"`}},
		{call("absent", `{}`), nil, 200, []string{"-32602", "absent"}},
		{call("query", `{"key":1}`), nil, 200, []string{`"isError":true`, "invalid_input"}},
		{call("query", `{"key":"\ud83d"}`), nil, 200, []string{`"isError":true`, `"id":7`}},
		{call("query", `{"region":"eu"}`), nil, 200, []string{`"isError":false`}},
		{call("test_fault", `{}`), nil, 200, []string{"-32000", "!private"}},
		{call("test_relayed", `{}`), nil, 200, []string{`{"code":-32021,"message":"needs sampling","data":{"n":9007199254740993}}`}},
		{`{"jsonrpc":"2.0","method":"notifications/initialized"}`, nil, 202, []string{"!{"}},
		{`{"jsonrpc":`, nil, 400, []string{"-32700", `"id":null`}},
		{`{"method":"ping","id":3}`, nil, 400, []string{"-32600", `"id":3`}},
		{call("query", `"`+strings.Repeat("x", wire.MaxRequest)+`"`), nil, 413, []string{"16 MiB"}},
		{ping, []string{version, "1999-01-01"}, 400, []string{"-32022", "2025-11-25"}},
		{ping, []string{"Accept", ""}, 400, []string{"Accept"}},
		{ping, []string{"Accept", "text/html, application/json;q=0"}, 400, []string{"Accept"}},
		{ping, []string{"Accept", "*/*"}, 200, []string{"!event:"}},
		{ping, []string{"Accept", wire.EventStream}, 200, []string{"event: message\ndata: {"}},
		{ping, []string{"Origin", "https://example.com"}, 403, []string{"origin"}},
		{ping, []string{"Host", "example.com"}, 403, []string{"--public-url"}},
		{ping, []string{session, strings.Repeat("x", 2000)}, 400, []string{"1024"}},
		{`[` + ping + `,{"jsonrpc":"2.0","method":"n"},3,` + request("prompts/list", `{}`) + `]`, nil, 200,
			[]string{`[{"jsonrpc":"2.0","result":{},"id":1},{"jsonrpc":"2.0","error":{"code":-32600`, `{"prompts":[]},"id":9007199254740993}]`}},
		{`[{"jsonrpc":"2.0","method":"n"}]`, nil, 202, nil},
		{`[` + ping + `]`, []string{version, "2025-06-18"}, 400, []string{"-32600"}},
		{`[` + ping + `]`, []string{session, f.initialize()}, 400, []string{"-32600"}},
	} {
		want(t, f.post(c.body, c.headers...), c.status, c.want...)
	}
}

func TestStatelessEra(t *testing.T) {
	f := start(t)
	query := func(arguments string) string { return `"name":"query","arguments":` + arguments + `,` }
	named := func(headers ...string) []string { return append([]string{"Mcp-Name", "query"}, headers...) }
	const cached, done, mismatch = `"resultType":"complete","ttlMs":0,"cacheScope":"private"}`, `"isError":false,"resultType":"complete"}`, "-32020"
	for _, c := range []struct {
		method, members string
		headers         []string
		status          int
		want            string
	}{
		{"server/discover", "", nil, 200, `"supportedVersions":["2026-07-28","2025-11-25"`},
		{"server/discover", "", nil, 200, cached},
		{"tools/list", "", []string{session, "ignored"}, 200, `],` + cached},
		{"prompts/list", "", nil, 200, cached},
		{"initialize", "", nil, 404, "-32601"},
		{"ping", "", nil, 404, "-32601"},
		{"resources/read", `"uri":"a:b",`, []string{"Mcp-Name", "a:b"}, 200, "-32602"},
		{"tools/list", "", []string{version, "2025-11-25"}, 400, mismatch},
		{"tools/list", "", []string{version, "2099-01-01"}, 400, mismatch},
		{"tools/list", "", []string{"Mcp-Method", "ping"}, 400, mismatch},
		{"tools/call", query(`{}`), nil, 400, "Mcp-Name header is missing"},
		{"tools/call", query(`{}`), []string{"Mcp-Name", "hang"}, 400, mismatch},
		{"tools/call", query(`{}`), []string{"Mcp-Name", "=?base64?cXVlcnk=?="}, 200, done},
		{"tools/call", query(`{"region":"eu"}`), named(), 400, "Mcp-Param-Region"},
		{"tools/call", query(`{"region":"eu"}`), named("Mcp-Param-Region", "us"), 400, mismatch},
		{"tools/call", query(`{}`), named("Mcp-Param-Region", "us"), 400, mismatch},
		{"tools/call", query(`{"region":"世界"}`), named("Mcp-Param-Region", "世界"), 400, mismatch},
		{"tools/call", query(`{"region":"世界"}`), named("mcp-param-region", "=?base64?5LiW55WM?="), 200, done},
		{"tools/call", query(`{"page":{"size":42.0}}`), named("Mcp-Param-Size", "42"), 200, done},
		{"tools/call", query(`{"page":{"size":9007199254740993}}`), named("Mcp-Param-Size", "9007199254740992"), 400, mismatch},
		{"tools/call", `"name":"test_client",`, []string{"Mcp-Name", "test_client"}, 200, "2026-07-28{roots:{}}"},
		{"tools/call", `"name":"test_fault",`, []string{"Mcp-Name", "test_fault"}, 200, "-32603"},
		{"tools/call", `"name":"test_relayed",`, []string{"Mcp-Name", "test_relayed"}, 400, "-32021"},
		{"tools/call", `"name":"test_ask",`, []string{"Mcp-Name", "test_ask"}, 200, "a revision before 2026-07-28"},
	} {
		body, headers := stateless(c.method, c.members, c.headers...)
		reply := f.post(body, headers...)
		if want(t, reply, c.status, c.want, `"id":7`); reply.Header.Get(session) != "" {
			t.Errorf("%s was given a session", c.method)
		}
	}

	body, headers := stateless("tools/list", "")
	want(t, f.post(body), 400, mismatch)
	want(t, f.post(`{"jsonrpc":"2.0","method":"tools/list","id":1}`, headers...), 400, "-32602")
	want(t, f.post(strings.Replace(body, "2026-07-28", "2099-01-01", 1), version, "2099-01-01"), 400, "-32022", `"requested":"2099-01-01"`)
	want(t, f.post("["+body+"]", headers...), 400, "-32600")
	want(t, f.Fetch("DELETE", path, "", headers...), 405)
}

func TestKeys(t *testing.T) {
	f := start(t)
	wrong := f.RPC("my-server", "wrong-key", "ping", "")
	want(t, wrong, 403, "!wrong-key")
	want(t, f.RPC("absent", "my-auth-key", "ping", ""), 403, wrong.Body)
	want(t, f.Fetch("POST", "/rnacos/mcp/my-server", ping, "Accept", both, "Authorization", "Bearer wrong-key"), 403, wrong.Body)
	want(t, f.Fetch("GET", "/rnacos/mcp/sse/my-server/wrong-key", ""), 403, wrong.Body)
	want(t, f.RPC("my-server", "other-key", "tools/list", ""), 200, `"query"`, `!"hang"`)
	want(t, f.Fetch("POST", otherPath, call("hang", "{}"), "Accept", both), 200, "permission_denied")

	// The route forwards Authorization, but never the gateway's own key.
	bearer := []string{"Accept", both, "Authorization", "Bearer my-auth-key"}
	want(t, f.Fetch("POST", "/rnacos/mcp/my-server", call("query", "{}"), bearer...), 200, `"text":"{}"`)
	want(t, f.post(call("query", "{}"), "Authorization", "Bearer theirs"), 200, `"text":"Bearer theirs{}"`)
	stream := f.open(http.MethodGet, "/rnacos/mcp/sse/my-server", "", bearer...)
	want(t, f.Fetch("POST", stream.endpoint(), call("query", "{}"), bearer...), 202)
	stream.next(`"text":"{}"`)
}

func TestSessionIDCarriesTheHandshake(t *testing.T) {
	f := start(t)
	id := f.initialize()
	want(t, f.sibling().post(call("test_client", "{}"), session, id), 200, "2025-11-25{sampling:{}}")
	forged := id[:len(id)-8] + "AAAAAAAA"
	want(t, f.post(call("test_client", "{}"), session, forged), 200, "2025-03-26{}")

	long := strings.Replace(initialize, `"sampling"`, `"experimental":{"x":"`+strings.Repeat("x", 5000)+`"},"sampling"`, 1)
	want(t, f.post(call("test_client", "{}"), session, f.post(long).Header.Get(session)), 200, "2025-11-25{sampling:{}}")
}

func TestAProxyMayLeaveOnAPathThatNeedsEscaping(t *testing.T) {
	f := startWith(t, apptest.Options{PublicURL: "https://example.test/网关"})
	want(t, f.Fetch("POST", "/%E7%BD%91%E5%85%B3"+path, ping, "Accept", both), 200, `"result":{}`)
}

func TestAClientAtAWrongURLIsToldTheRightOne(t *testing.T) {
	f := start(t)
	for _, wrong := range []string{"/", "/mcp", "/rnacos/mcp", path + "/v1"} {
		want(t, f.Fetch("POST", wrong, ping, "Content-Type", "application/json"), 404, "/rnacos/mcp/SERVER/KEY", "!my-auth-key")
	}
	want(t, f.Fetch("GET", "/sse", "", "Accept", wire.EventStream), 404, "/rnacos/mcp/sse/SERVER/KEY")
	want(t, f.Fetch("POST", "/sign-in", "name=a&password=b", "Accept", both, "Content-Type", "application/x-www-form-urlencoded"), 403, "<html")
	want(t, f.Fetch("GET", path, "", "Accept", wire.EventStream), 405, "/rnacos/mcp/sse/SERVER/KEY")
	for _, server := range []string{"my-server", "unknown"} {
		want(t, f.Fetch("POST", "/rnacos/mcp/"+server, ping, "Accept", both), 403, "no key was sent")
	}
}
