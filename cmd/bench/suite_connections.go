package main

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"
)

func init() {
	suites["connections"] = func(l *lab) error {
		call := func(name, path string) scenario {
			return scenario{name: name, start: func() ([]contender, error) { return l.connected(path) }}
		}
		return l.compare(call("200 B call", "/small"), call("64 KB call", "/large"))
	}
}

// connected is Catflap beside itself: a person's call under a group rule and with their own token, and a plain key's.
func (l *lab) connected(path string) ([]contender, error) {
	g := gateway{tools: 50, path: path}
	w := callTool(oldRevision, path)
	api, err := url.Parse(l.urlOf(g))
	if err != nil {
		return nil, err
	}
	team := bytes.ReplaceAll(teamConfiguration(api.String(), g.tools, 1),
		[]byte(`"routeRule":{`), []byte(`"routeRule":{"connection":"api",`))
	data, err := l.configure(fmt.Appendf(nil, `{"connections":[{"name":"api","origins":["%s://%s"],"token":{}}],%s`,
		api.Scheme, api.Host, team[1:]))
	if err != nil {
		return nil, err
	}
	secret, err := l.addAlice(data)
	if err != nil {
		return nil, err
	}
	connect := l.command(l.binary, "connect", "--data", data, "--user", "alice", "api")
	connect.Stdin = strings.NewReader("9f2c4e7a1b8d3065c9e1f4a7b2d8063e5c1a9f47\n")
	if err := finish(connect); err != nil {
		return nil, err
	}
	s, err := l.serveCatflap(data)
	if err != nil {
		return nil, err
	}
	personal := contender{
		name: "Personal connection", server: s, audit: s.auditCalls,
		connect: w.overHTTP(s.address, "/rnacos/mcp/"+serverKey+"/"+secret),
	}
	plain, err := l.catflap(g, w)
	plain.name = "Plain key"
	return []contender{personal, plain}, err
}
