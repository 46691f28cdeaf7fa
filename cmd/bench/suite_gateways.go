package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
)

// rustGoal is how many times Catflap's CPU r-nacos and agentgateway should need.
const rustGoal = 2

// product is a released gateway, which the user builds or installs and names by a flag.
type product struct {
	name    string
	program *string
	goal    float64
	// serve offers the API's tools, and relay an upstream's. relay is nil for a product that is not asked to.
	serve func(l *lab, g gateway, w work) (contender, error)
	relay func(l *lab, upstream string, w work) (contender, error)
}

var products = []product{
	{"r-nacos", rNacosProgram, rustGoal, (*lab).rNacos, nil},
	{"agentgateway", agentGatewayProgram, rustGoal, (*lab).agentGateway, (*lab).agentGatewayRelay},
	{"FastMCP", fastMCPPython, 0, (*lab).fastMCP, nil},
	{"ContextForge", contextForgePython, 0, (*lab).contextForge, nil},
}

func init() {
	suites["gateways"] = func(l *lab) error {
		if *rNacosProgram+*agentGatewayProgram+*fastMCPPython+*contextForgePython == "" {
			fmt.Println("Skipped: it needs -rnacos, -agentgateway, -fastmcp or -contextforge.")
			return nil
		}
		return l.compare(
			l.beside50Tools("200 B call", "/small", callForJSON("/small")),
			l.beside50Tools("64 KB call", "/large", callForJSON("/large")),
			l.beside50Tools("List of 50 tools", "/small", listByDescription(50)),
			scenario{name: "200 B call, relayed", lowerP99: true, start: l.relays},
		)
	}
}

func (l *lab) beside50Tools(name, path string, w work) scenario {
	return scenario{name: name, lowerP99: true, start: func() ([]contender, error) {
		g := gateway{tools: 50, path: path}
		ours, err := l.catflap(g, w)
		if err != nil {
			return nil, err
		}
		return withProducts(ours, func(p product) (contender, error) { return p.serve(l, g, w) })
	}}
}

func (l *lab) relays() ([]contender, error) {
	upstream, err := l.startRole("upstream", nil, "json", "/small")
	if err != nil {
		return nil, err
	}
	w := callTool(oldRevision, "/small")
	ours, err := l.catflapRelay(fmt.Sprintf(`"url":"http://%s"`, upstream.address), w)
	if err != nil {
		return nil, err
	}
	return withProducts(ours, func(p product) (contender, error) {
		if p.relay == nil {
			return contender{}, nil
		}
		return p.relay(l, upstream.address, w)
	})
}

// withProducts starts each product that was given. start returns an empty contender for one that sits out.
func withProducts(ours contender, start func(product) (contender, error)) ([]contender, error) {
	contenders := []contender{ours}
	for _, p := range products {
		if *p.program == "" {
			continue
		}
		peer, err := start(p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
		if peer.connect != nil {
			peer.name = p.name
			peer.cpuGoal = p.goal
			contenders = append(contenders, peer)
		}
	}
	return contenders, nil
}

// callForJSON accepts the API's answer however a gateway has spaced, ordered or wrapped it.
func callForJSON(path string) work {
	w := callTool(oldRevision, path)
	w.right = func(result gjson.Result) bool {
		text := result.Get("content.0.text").Str
		for _, wrapper := range []string{"data", "result"} {
			wrapped := gjson.Get(text, wrapper)
			if wrapped.IsArray() {
				text = wrapped.Raw
			}
		}
		return !result.Get("isError").Bool() && sameJSON(text, replies[path])
	}
	return w
}

func sameJSON(a, b string) bool {
	var first, second any
	readable := json.Unmarshal([]byte(a), &first) == nil && json.Unmarshal([]byte(b), &second) == nil
	return readable && reflect.DeepEqual(first, second)
}

// listByDescription accepts tools wherever a gateway has put their arguments.
func listByDescription(count int) work {
	w := listTools(count)
	w.right = func(result gjson.Result) bool {
		whole := 0
		for _, tool := range result.Get("tools").Array() {
			described := strings.Contains(tool.Get("description").Str, toolDescription)
			if described && strings.Contains(tool.Get("inputSchema").Raw, `"tags"`) {
				whole++
			}
		}
		return whole == count
	}
	return w
}
