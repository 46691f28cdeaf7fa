package main

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// A catalog's tools are every action on every subject of every area.
var (
	catalogAreas = strings.Fields(
		"billing shipping support payroll warehouse marketing legal travel security research")
	catalogSubjects = strings.Fields(
		"invoice contract ticket report schedule budget supplier comment attachment approval")
	catalogActions = strings.Fields("list get create update delete export archive assign merge restore")
)

func init() {
	suites["toolsearch"] = func(l *lab) error {
		direct := callTool(oldRevision, "/small")
		direct.params[0] = `"name":"billing_list_invoice"`
		wrapped := direct
		wrapped.params = []string{`"name":"call_tool"`, `"arguments":{` + strings.Join(direct.params, ",") + `}`}
		finding := func(query, best string) work {
			return work{
				revision: oldRevision, method: "tools/call", params: []string{
					`"name":"search_tools"`, fmt.Sprintf(`"arguments":{"query":%q}`, query),
				},
				right: func(result gjson.Result) bool {
					found := gjson.Get(result.Get("content.0.text").Str, "tools.#.name").Array()
					return len(found) == 5 && found[0].Str == best
				},
			}
		}
		return l.compare(
			l.searchedBeside("Call one of 1,000 tools", 1000, wrapped, direct),
			l.searchedBeside("Find one of 1,000 tools", 1000, finding("merge two tickets in travel",
				"travel_merge_ticket"), listTools(1000)),
		)
	}
}

// searchedBeside is one catalog served twice: with tool search, and listed in full.
func (l *lab) searchedBeside(name string, tools int, searched, listed work) scenario {
	var specs, routes []string
	for i := range tools {
		area := catalogAreas[i/100]
		subject := catalogSubjects[i/10%10]
		action := catalogActions[i%10]
		tool := area + "_" + action + "_" + subject
		specs = append(specs,
			fmt.Sprintf(`{"name":%q,"description":"Lets the %s team %s one %s or several, chosen by customer and `+
				`state.","inputSchema":%s}`,
				tool, area, action, subject, toolSchema))
		routes = append(routes, fmt.Sprintf(`{"toolName":%q,"routeRule":{"url":"http://%s/small","method":"POST"}}`,
			tool, l.api))
	}
	return scenario{name: name, start: func() (contenders []contender, err error) {
		for i, w := range []work{searched, listed} {
			data, err := l.configure(fmt.Appendf(nil,
				`{"toolSpecs":[%s],"servers":[{"uniqueKey":%q,"toolSearch":%t,"tools":[%s],"keys":[{"name":"full",`+
					`"secret":%q}]}]}`,
				strings.Join(specs, ","), serverKey, i == 0, strings.Join(routes, ","), fullKey))
			if err != nil {
				return nil, err
			}
			running, err := l.serveCatflap(data)
			if err != nil {
				return nil, err
			}
			c := contender{
				name: []string{"Tool search", "Full list"}[i], server: running, connect: w.overHTTP(running.address,
					keyedPath),
			}
			if w.method == "tools/call" {
				c.audit = running.auditCalls
			}
			contenders = append(contenders, c)
		}
		return contenders, nil
	}}
}
