package main

import (
	"fmt"

	"github.com/tidwall/gjson"
)

// cutting is a server's settings, and a path at which its result must hold the number of orders.
type cutting struct{ settings, count string }

var (
	byFields = cutting{`"overrides":[{"tool":"*","fields":["id","state"]}],`, "#"}
	toBudget = cutting{`"resultBudget":12000,`, "total"}
)

func init() {
	suites["shaping"] = func(l *lab) error {
		// The goal is that the uncut call needs at least half of the CPU.
		call := func(name, path string, c cutting) scenario {
			return scenario{name: name, goal: 0.5, start: func() ([]contender, error) { return l.shaped(c.of(path)) }}
		}
		read := func(name, path, arguments string) scenario {
			return scenario{name: name, start: func() ([]contender, error) { return l.stored(path, arguments) }}
		}
		return l.compare(
			call("200 B, within a budget", "/small", cutting{toBudget.settings, "#"}),
			call("64 KB, cut by fields", "/large", byFields),
			call("64 KB, cut to a budget", "/large", toBudget),
			call("1 MB, cut by fields", "/huge", byFields),
			call("1 MB, cut to a budget", "/huge", toBudget),
			read("A later page of 64 KB", "/large", `"offset":200`),
			read("A later page of 1 MB", "/huge", `"offset":200`),
			read("`grep` in 1 MB", "/huge", `"grep":"NUMBER 201 "`),
		)
	}
}

// of is a gateway that cuts the API's answer at path, and a call to it. The zero cutting cuts nothing.
func (c cutting) of(path string) (gateway, work) {
	w := callTool(oldRevision, path)
	if c.settings != "" {
		orders := gjson.Get(replies[path], "#").Int()
		w.right = func(result gjson.Result) bool {
			text := result.Get("content.0.text").Str
			small := path == "/small" || len(text) < len(replies[path])/4
			return small && gjson.Get(text, c.count).Int() == orders
		}
	}
	return gateway{tools: 50, path: path, settings: c.settings}, w
}

// shaped is Catflap beside itself: cutting a result, and passing it on whole.
func (l *lab) shaped(g gateway, w work) ([]contender, error) {
	cut, err := l.catflap(g, w)
	if err != nil {
		return nil, err
	}
	cut.name = "Shaped"
	whole, err := l.catflap(cutting{}.of(g.path))
	whole.name = "Uncut"
	return []contender{cut, whole}, err
}

// stored reads from a stored result, beside the uncut call. The arguments must select from the order at offset 200.
func (l *lab) stored(path, arguments string) ([]contender, error) {
	contenders, err := l.shaped(toBudget.of(path))
	if err != nil {
		return nil, err
	}
	reader := &contenders[0]
	first, err := newHTTPClient(reader.address, keyedPath).post(nil, fmt.Appendf(nil,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`,
		toolName(0), toolArguments))
	id := gjson.Get(gjson.GetBytes(first, "result.content.0.text").Str, "result_id").Str
	w := work{
		revision: oldRevision, method: "tools/call",
		params: []string{`"name":"read_result"`, fmt.Sprintf(`"arguments":{"id":%q,%s}`, id, arguments)},
		right: func(result gjson.Result) bool {
			return gjson.Get(result.Get("content.0.text").Str, "items.0").Raw == gjson.Get(replies[path], "200").Raw
		},
	}
	reader.name = "`read_result`"
	reader.connect = w.overHTTP(reader.address, keyedPath)
	reader.audit = func(answered int) error { return reader.auditCalls(answered + 1) }
	return contenders, err
}
