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
			// The goal is at most 1.15 times the plain key's CPU.
			return scenario{name: name, goal: 0.87, start: func() ([]contender, error) { return l.connected(path) }}
		}
		return l.compare(call("200 B call", "/small"), call("64 KB call", "/large"))
	}
}

// connected is Catflap beside itself: a call with a person's token, group rule and connection, and a plain key's.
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
	if _, err := l.addAlice(data); err != nil {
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
	signedIn := w
	signedIn.bearer, err = signIn("http://"+s.address, "alice", alicesPassword)
	if err != nil {
		return nil, err
	}
	personal := contender{
		name: "Token, rule and connection", server: s, connect: signedIn.overHTTP(s.address, "/rnacos/mcp/"+serverKey),
		audit: s.auditCalls,
	}
	plain, err := l.catflap(g, w)
	plain.name = "Plain key"
	return []contender{personal, plain}, err
}
