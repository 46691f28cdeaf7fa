package main

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// cutting is a server's settings, and a path at which its result must hold the number of orders.
type cutting struct{ settings, count string }

func init() {
	suites["shaping"] = func(l *lab) error {
		fields := cutting{`"overrides":[{"tool":"*","fields":["id","state"]}]`, "#"}
		budget := cutting{`"resultBudget":12000`, "total"}
		// The goal is that the uncut call needs at least half of the CPU.
		call := func(name, path string, c cutting) scenario {
			return scenario{name: name, goal: 0.5, start: func() ([]contender, error) { return l.shaped(path, c) }}
		}
		return l.compare(
			call("200 B, within a budget", "/small", cutting{budget.settings, "#"}),
			call("64 KB, cut by fields", "/large", fields),
			call("64 KB, cut to a budget", "/large", budget),
			call("1 MB, cut by fields", "/huge", fields),
			call("1 MB, cut to a budget", "/huge", budget),
		)
	}
}

// shaped is Catflap beside itself: cutting a result, and passing it on whole.
func (l *lab) shaped(path string, c cutting) ([]contender, error) {
	g := gateway{tools: 50, path: path}
	specs, routes := toolsTo(l.urlOf(g), g.tools)
	data, err := l.configure(fmt.Appendf(nil,
		`{"toolSpecs":[%s],"servers":[{"uniqueKey":%q,%s,"tools":[%s],"keys":[{"name":"full","secret":%q}]}]}`,
		strings.Join(specs, ","), serverKey, c.settings, strings.Join(routes, ","), fullKey))
	if err != nil {
		return nil, err
	}
	s, err := l.serveCatflap(data)
	if err != nil {
		return nil, err
	}
	orders := gjson.Get(replies[path], "#").Int()
	w := callTool(oldRevision, path)
	w.right = func(result gjson.Result) bool {
		text := result.Get("content.0.text").Str
		small := path == "/small" || len(text) < len(replies[path])/4
		return small && gjson.Get(text, c.count).Int() == orders
	}
	url := "/rnacos/mcp/" + serverKey + "/" + fullKey
	cut := contender{name: "Shaped", server: s, connect: w.overHTTP(s.address, url), audit: s.auditCalls}

	whole, err := l.catflap(g, callTool(oldRevision, path))
	whole.name = "Uncut"
	return []contender{cut, whole}, err
}
