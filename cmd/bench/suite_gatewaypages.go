package main

import (
	"cmp"
	"fmt"
	"strings"
)

// The console's gateway pages on 10,000 tool specs, beside a tenth as many. One server has 100
// tools whatever the total, and another has them all. Its first view is timed apart, as it costs more than the next.
func init() {
	suites["gateway-pages"] = func(l *lab) error {
		err := l.compareSizes(10_000, l.specData,
			showing("/tool-specs", "?group=", flat), showing("/tool-specs?page=40", "?group=", flat),
			showing("/tool-specs?q="+toolName(999), "?group=", linear), showing("/tool-specs/view?name="+toolName(7),
				"/servers/small/tools", flat),
			showing("/servers", "/mcp/whole", flat), showing("/servers/small/tools", toolName(7), flat),
			showing("/servers/small/tools/add", "Name in use", flat), showing("/playground?server=small", "arg.", flat),
			showing("/servers/whole/tools", toolName(7), flat), showing("/playground?server=whole", "arg.", flat),
			showing("/find?q="+toolName(999), "server=whole", linear), showing("/me", "/me/servers/whole", flat),
			showing("/me/servers/whole", toolName(7), flat))
		if err != nil {
			return err
		}
		return l.compareJobs(10_000, l.specData,
			job{"First view of the server with every tool, after a start", linear, l.rounds, l.viewAfterStart},
			job{"First view after a change to it", linear, l.rounds, l.viewAfterChangeTo("whole")},
			job{"First view after a change to another server", flat, l.rounds, l.viewAfterChangeTo("small")})
	}
}

func (l *lab) specData(count int) (string, error) {
	specs, routes := toolsTo("http://"+l.api+"/small", count)
	return l.lastingData(fmt.Appendf(nil, `{"toolSpecs":[%s],"servers":[%s,{"uniqueKey":"small","tools":[%s]},
		{"uniqueKey":"whole","access":[{"group":"staff"}],"tools":[%s]}]}`,
		strings.Join(specs, ",\n"), builtinServer, strings.Join(routes[:100], ",\n"), strings.Join(routes, ",\n")))
}

var wholeServer = showing("/servers/whole/tools", toolName(7), flat)

func (l *lab) viewAfterStart(data string) (sample, error) {
	defer l.stopAfter(len(l.running))
	c, err := l.serveConsole(data)
	if err != nil {
		return sample{}, err
	}
	return c.during(wholeServer.connect(c, 0))
}

func (l *lab) viewAfterChangeTo(server string) func(data string) (sample, error) {
	edits := 0
	return func(data string) (sample, error) {
		defer l.stopAfter(len(l.running))
		c, err := l.serveConsole(data)
		if err != nil {
			return sample{}, err
		}
		view := wholeServer.connect(c, 0)
		edits++
		if err := cmp.Or(view(), l.editRoute(newHTTPClient(c.address, keyedPath), server, edits)); err != nil {
			return sample{}, err
		}
		return c.during(view)
	}
}
