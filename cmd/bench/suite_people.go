package main

import (
	"fmt"
	"strings"
)

func init() {
	suites["people"] = func(l *lab) error {
		call := func(name, path string, rules int) scenario {
			return scenario{name: name, start: func() ([]contender, error) { return l.people(path, rules) }}
		}
		return l.compare(
			call("200 B call, 1 rule", "/small", 1),
			call("200 B call, 1,000 rules", "/small", 1000),
			call("64 KB call, 1 rule", "/large", 1),
		)
	}
}

// people is Catflap beside itself: called with a person's key, and with one that belongs to nobody.
func (l *lab) people(path string, rules int) ([]contender, error) {
	g := gateway{tools: 50, path: path}
	w := callTool(oldRevision, path)
	data, err := l.configure(teamConfiguration(l.urlOf(g), g.tools, rules))
	if err != nil {
		return nil, err
	}
	secret, err := l.addAlice(data)
	if err != nil {
		return nil, err
	}
	s, err := l.serveCatflap(data)
	if err != nil {
		return nil, err
	}
	url := "/rnacos/mcp/" + serverKey + "/" + secret
	personal := contender{name: "Personal key", server: s, connect: w.overHTTP(s.address, url), audit: s.auditCalls}

	plain, err := l.catflap(g, w)
	plain.name = "Plain key"
	return []contender{personal, plain}, err
}

// addAlice adds a member of the first group, and returns her key.
func (l *lab) addAlice(data string) (string, error) {
	add := l.command(l.binary, "user", "add", "--data", data, "--role", "member", "--group", "group-0", "alice")
	add.Stdin = strings.NewReader("a long password\n")
	if err := finish(add); err != nil {
		return "", err
	}
	secret, err := l.command(l.binary, "key", "create", "--data", data, "--user", "alice", serverKey, "laptop").Output()
	return strings.TrimSpace(string(secret)), err
}

// teamConfiguration is a server with a rule for each of some groups. Each has a denial and a rate limit to check.
func teamConfiguration(url string, tools, groups int) []byte {
	specs, routes := toolsTo(url, tools)
	rules := make([]string, groups)
	for i := range rules {
		rules[i] = fmt.Sprintf(`{"group":"group-%d","tools":["!*Delete*"],"ratePerMinute":100000000}`, i)
	}
	return fmt.Appendf(nil, `{"toolSpecs":[%s],"servers":[{"uniqueKey":%q,"tools":[%s],"access":[%s]}]}`,
		strings.Join(specs, ","), serverKey, strings.Join(routes, ","), strings.Join(rules, ","))
}
