package rnacos_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/rnacostest"
)

func (p *pair) tool(name, method, path, convertType string) rnacostest.Tool {
	route := rnacostest.Route{URL: p.backend.URL + path, Method: method, ConvertType: convertType}
	return rnacostest.Tool{Name: name, Route: route}
}

func TestLiveRNacosSendsBackendsTheSame(t *testing.T) {
	const get, post = http.MethodGet, http.MethodPost
	p := startPair(t)
	withHeaders := p.tool("headers", post, "/h", "")
	withHeaders.Route.AdditionHeaders = map[string]string{"X-Route": "route-value"}
	ownType := p.tool("own_type", post, "/h", "")
	ownType.Route.AdditionHeaders = map[string]string{"Content-Type": "application/vnd.api+json"}
	p.addServer(`{"type":"object","properties":{"count":{"type":"integer"}}}`,
		p.tool("json", post, "/json", ""), p.tool("get", get, "/get", ""), p.tool("custom", "PUT", "/put", "CUSTOM"),
		p.tool("form", post, "/form", "JSON_TO_FORM"), p.tool("query", get, "/query", "JSON_TO_URL"),
		p.tool("more", "DELETE", "/more?fixed=1", "JSON_TO_URL"), p.tool("path", get, "/items/{{id}}", "JSON_TO_URL"),
		p.tool("spaced", post, "/items/{{ id }}?q={{q}}", ""), p.tool("created", post, "/created", ""),
		p.tool("broken", post, "/broken", ""), p.tool("moved", post, "/moved", ""), p.tool("empty", post, "/empty", ""),
		p.tool("gbk", post, "/gbk", ""), withHeaders, ownType)
	p.migrate()
	const scalars = `{"a":"猫&=+/","b":true,"count":9007199254740993,"d":1.5}`
	const trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	p.compare([]comparison{
		{name: "JSON", body: call("json", scalars), both: scalars},
		{name: "the media type", body: call("json", "{}"), theirs: "json;charset=UTF-8 {}", ours: "json {}"},
		{name: "success", body: call("json", "{}"), theirs: `"text"}]}}`, ours: `"isError":false`},
		{name: "nested JSON", body: call("json", `{"a":[1,{"b":null}]}`), both: `{"a":[1,{"b":null}]}`},
		{
			name: "the order of arguments", body: call("json", `{"b":1e2,"a":1}`),
			theirs: `{"a":1,"b":100.0}`, ours: `{"b":1e2,"a":1}`,
		},
		{name: "JSON in a GET", body: call("get", `{"a":1}`), both: `GET /get`},
		{name: "no JSON in a GET", body: call("get", "{}"), theirs: "UTF-8 {}", ours: "GET /get"},
		{name: "CUSTOM", body: call("custom", `{"a":1}`), both: `PUT /put`},
		{name: "a form", body: call("form", scalars), both: "count=9007199254740993"},
		{name: "a query", body: call("query", scalars), both: "count=9007199254740993"},
		{name: "escapes", body: call("query", `{"a":" ~*"}`), theirs: "a=+%7E*", ours: "a=%20~%2A"},
		{name: "an empty query", body: call("query", "{}"), theirs: "GET /query?", ours: "GET /query"},
		{name: "more of a query", body: call("more", `{"a":1}`), both: "DELETE /more?fixed=1&a=1"},
		{name: "null in a query", body: call("query", `{"a":null,"b":1}`), theirs: "-32000", ours: "/query?b=1"},
		{name: "a list in a query", body: call("query", `{"a":[1,2]}`), theirs: "-32000", ours: "a=1&a=2"},
		{name: "an object in a form", body: call("form", `{"a":{"b":1}}`), theirs: "-32000", ours: "a=%7B"},
		{name: "a path", body: call("path", `{"id":7}`), both: "GET /items/7?id=7"},
		{name: "spaces", body: call("spaced", `{"id":"猫","q":true}`), both: "/items/%E7%8C%AB?q=true"},
		{name: "a slash in a path", body: call("path", `{"id":"a/b"}`), theirs: "/items/a/b", ours: "/items/a%2Fb"},
		{name: "a path without its argument", body: call("path", "{}"), theirs: "-32000", ours: `"isError":true`},
		{name: "a wrong type", body: call("json", `{"count":"many"}`), theirs: "<- POST", ours: `"isError":true`},
		{
			name: "the route's header", body: call("headers", "{}"), headers: []string{"X-Route", "x"},
			both: "X-Route=route-value ",
		},
		{
			name: "the route's type", body: call("own_type", "{}"),
			theirs: "UTF-8,application/vnd.api", ours: "=application/vnd.api",
		},
		{
			name: "the caller's header", body: call("json", "{}"), headers: []string{"X-Caller", "x"},
			theirs: "X-Caller=x", ours: "<- POST",
		},
		{name: "trace context", body: call("json", "{}"), headers: []string{"Traceparent", trace}, both: trace},
		{name: "201", body: call("created", "{}"), theirs: "-32000", ours: `"result"`},
		{name: "500", body: call("broken", "{}"), theirs: "-32000", ours: `"isError":true`},
		{name: "a redirect", body: call("moved", "{}"), theirs: "-32000", ours: "POST /here"},
		{name: "no text", body: call("empty", "{}"), both: `"text":""`},
		{name: "GBK", body: call("gbk", "{}"), both: `"text":"猫"`},
	}...)
}

func TestLiveRNacosExportsAgain(t *testing.T) {
	p := startPair(t)
	id, server := p.addServer(`{"type":"object","required":["b","a"],"properties":{
		"a":{"type":"string","description":"yes: no\nand more","format":"date"},"c":{"type":"null"},
		"b":{"type":"array","min_items":1,"items":{"type":"object","properties":{"on":{"type":"boolean"}}}}}}`,
		p.tool("find", http.MethodPost, "/first", ""), p.tool("查询 订单", http.MethodPost, "/orders", ""))
	first := p.migrate()
	again := p.migrate()
	if first.Created == 0 || again.Unchanged != len(again.Changes) {
		t.Errorf("the first import gave %+v, and the second %+v", first, again)
	}
	find := call("find", `{"a":"2030-01-31","b":[{"on":true}]}`)
	p.compare(
		comparison{name: "schemas", body: rpc("tools/list", ""), theirs: `"min_items":1`, ours: `"minItems":1`},
		comparison{name: "names", body: rpc("tools/list", ""), theirs: `"查询 订单"`, ours: `"name":"tool_`},
		comparison{name: "as created", body: find, both: "POST /first"},
	)

	server.Tools[0].Route.URL = p.backend.URL + "/second"
	server.AuthKeys = append(server.AuthKeys, "0123")
	apptest.Check(t, p.rnacos.UpdateServer(t.Context(), id, server))
	p.migrate()
	p.compare(comparison{name: "a draft", body: find, theirs: "POST /first", ours: "POST /second"})
	apptest.Check(t, p.rnacos.Publish(t.Context(), id))
	p.compare(comparison{name: "published", path: "/rnacos/mcp/my-server/0123", body: find, both: "POST /second"})
}
