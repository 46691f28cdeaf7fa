package main

func init() {
	suites["calls"] = func(l *lab) error {
		call := func(name string, goal float64, revision, path string) scenario {
			g := gateway{tools: 50, path: path, allPeers: true}
			return scenario{
				name: name, goal: goal, lowerP99: path == "/small", start: l.contest(g, callTool(revision, path)),
			}
		}
		return l.compare(
			call("200 B call, "+oldRevision, 3, oldRevision, "/small"),
			call("200 B call, "+newRevision, 3, newRevision, "/small"),
			call("64 KB call", 9, oldRevision, "/large"),
		)
	}
}
