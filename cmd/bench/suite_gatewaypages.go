package main

import (
	"fmt"
	"strings"
)

// The console's gateway pages on 10,000 tool specs, beside a tenth as many. One server has 100
// tools whatever the total. Another has them all, and its pages read its whole tool list, so
// their goal is to grow no faster than that list does.
func init() {
	suites["gateway-pages"] = func(l *lab) error {
		defer l.stopAfter(len(l.running))
		var consoles []activityConsole
		for _, specs := range []int{10_000, 1_000} {
			data, err := l.configure(gatewayPagesConfiguration(specs, l.api))
			if err != nil {
				return err
			}
			console, err := l.signedInConsole(data, specs)
			if err != nil {
				return err
			}
			consoles = append(consoles, console)
		}
		const flat, linear = 0.67, 0.1
		var scenarios []scenario
		for _, page := range []struct {
			path, want string
			goal       float64
		}{
			{"/tool-specs", "?group=", flat}, {"/tool-specs?page=40", "?group=", flat}, {"/tool-specs?q=" + toolName(999), "?group=", linear},
			{"/tool-specs/view?name=" + toolName(7), "/servers/small/tools", flat}, {"/servers", "/mcp/whole", flat},
			{"/servers/small/tools", toolName(7), flat}, {"/servers/small/tools/add", "Name in use", flat},
			{"/playground?server=small", "arg.", flat}, {"/playground?server=whole", "arg.", linear}, {"/servers/whole/tools", toolName(7), linear},
		} {
			scenarios = append(scenarios, scenario{"`" + page.path + "`", page.goal, func() ([]contender, error) {
				return []contender{consoles[0].showing(page.path, page.want), consoles[1].showing(page.path, page.want)}, nil
			}})
		}
		return l.compare(scenarios...)
	}
}

func gatewayPagesConfiguration(count int, api string) []byte {
	specs, routes := make([]string, count), make([]string, count)
	for i := range count {
		specs[i] = fmt.Sprintf(`{"name":%q,"description":%q,"inputSchema":%s}`, toolName(i), toolDescription, toolSchema)
		routes[i] = fmt.Sprintf(`{"toolName":%q,"routeRule":{"url":"http://%s/small"}}`, toolName(i), api)
	}
	return fmt.Appendf(nil, `{"toolSpecs":[%s],"servers":[{"uniqueKey":"small","tools":[%s]},{"uniqueKey":"whole","tools":[%s]}]}`,
		strings.Join(specs, ",\n"), strings.Join(routes[:100], ",\n"), strings.Join(routes, ",\n"))
}
