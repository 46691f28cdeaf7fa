package main

import (
	"fmt"
	"strings"
)

// The console's gateway pages on 10,000 tool specs, beside a tenth as many. One server has 100
// tools whatever the total, and another has them all.
func init() {
	suites["gateway-pages"] = func(l *lab) error {
		return l.compareSizes(10_000, l.specData,
			showing("/tool-specs", "?group=", flat), showing("/tool-specs?page=40", "?group=", flat),
			showing("/tool-specs?q="+toolName(999), "?group=", linear), showing("/tool-specs/view?name="+toolName(7),
				"/servers/small/tools", flat),
			showing("/servers", "/mcp/whole", flat), showing("/servers/small/tools", toolName(7), flat),
			showing("/servers/small/tools/add", "Name in use", flat), showing("/playground?server=small", "arg.", flat),
			showing("/servers/whole/tools", toolName(7), flat), showing("/playground?server=whole", "arg.", flat))
	}
}

func (l *lab) specData(count int) (string, error) {
	specs, routes := toolsTo("http://"+l.api+"/small", count)
	return l.lastingData(fmt.Appendf(nil,
		`{"toolSpecs":[%s],"servers":[{"uniqueKey":"small","tools":[%s]},{"uniqueKey":"whole","tools":[%s]}]}`,
		strings.Join(specs, ",\n"), strings.Join(routes[:100], ",\n"), strings.Join(routes, ",\n")))
}
