package main

import (
	"fmt"
	"strings"
)

func init() {
	suites["overrides"] = func(l *lab) error {
		call := func(name, path string, tools int) scenario {
			return scenario{name: name, start: func() ([]contender, error) { return l.overridden(path, tools) }}
		}
		return l.compare(
			call("200 B call, 50 overrides", "/small", 50),
			call("200 B call, 1,000 overrides", "/small", 1000),
			call("64 KB call, 50 overrides", "/large", 50),
		)
	}
}

// overridden is Catflap beside itself: with every tool renamed and an argument pinned, and with none.
func (l *lab) overridden(path string, tools int) ([]contender, error) {
	g := gateway{tools: tools, path: path}
	specs, routes := toolsTo(l.urlOf(g), tools)
	overrides := make([]string, tools)
	for i := range overrides {
		overrides[i] = fmt.Sprintf(`{"tool":%q,"as":"find_%d","pin":{"query":"blue kettle"}}`, toolName(i), i)
	}
	data, err := l.configure(fmt.Appendf(nil,
		`{"toolSpecs":[%s],"servers":[{"uniqueKey":%q,"tools":[%s],"overrides":[%s],
		"keys":[{"name":"full","secret":%q}]}]}`,
		strings.Join(specs, ","), serverKey, strings.Join(routes, ","), strings.Join(overrides, ","), fullKey))
	if err != nil {
		return nil, err
	}
	s, err := l.serveCatflap(data)
	if err != nil {
		return nil, err
	}
	// The API refuses a call that lacks the query, which only the pin supplies.
	w := callTool(oldRevision, path)
	w.tool = "find_0"
	arguments := strings.Replace(toolArguments, `"query":"blue kettle",`, "", 1)
	w.params = []string{`"name":"find_0"`, `"arguments":` + arguments}
	connect := w.overHTTP(s.address, "/rnacos/mcp/"+serverKey+"/"+fullKey)
	pinned := contender{name: "Renamed and pinned", server: s, connect: connect, audit: s.auditCalls}

	plain, err := l.catflap(g, callTool(oldRevision, path))
	plain.name = "No override"
	return []contender{pinned, plain}, err
}
