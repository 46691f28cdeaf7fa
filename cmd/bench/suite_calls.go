package main

func init() {
	suites["calls"] = func(l *lab) error {
		call := func(name string, goal float64, revision, path string) scenario {
			return scenario{name, goal, l.contest(gateway{tools: 50, path: path}, callTool(revision, path))}
		}
		return l.compare(
			call("200 B call, "+oldRevision, 2, oldRevision, "/small"),
			call("200 B call, "+newRevision, 2, newRevision, "/small"),
			call("64 KB call", 5, oldRevision, "/large"),
		)
	}
}
