package main

func init() {
	suites["lists"] = func(l *lab) error {
		list := func(name string, tools int, restricted bool) scenario {
			g := gateway{tools: tools, path: "/small", restricted: restricted}
			return scenario{name: name, goal: 25, start: l.contest(g, listTools(g.visible()))}
		}
		return l.compare(
			list("50 tools", 50, false),
			list("1,000 tools", 1000, false),
			list("500 of 1,000 tools, restricted key", 1000, true),
		)
	}
}
