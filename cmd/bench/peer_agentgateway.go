package main

import (
	"flag"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

var agentGatewayProgram = flag.String("agentgateway", "", "the agentgateway program, for the gateways suite")

const agentGatewayConfiguration = `{
	"config":{"adminAddr":"127.0.0.1:0","statsAddr":"127.0.0.1:0","readinessAddr":"127.0.0.1:0"},
	"binds":[{"port":%s,"listeners":[{"routes":[{"backends":[{"mcp":{"targets":[{"name":"orders",%s}]}}]}]}]}]}`

// agentGateway makes its tools from an OpenAPI document, and takes a request's body as one argument.
func (l *lab) agentGateway(g gateway, w work) (contender, error) {
	document, err := l.saveDocumentOf(g)
	if err != nil {
		return contender{}, err
	}
	if w.method == "tools/call" {
		w.params = []string{w.params[0], `"arguments":{"body":` + toolArguments + `}`}
	}
	return l.startAgentGateway(fmt.Sprintf(`"openapi":{"schema":{"file":%q},"host":%q}`, document, l.api), w)
}

func (l *lab) agentGatewayRelay(upstream string, w work) (contender, error) {
	return l.startAgentGateway(fmt.Sprintf(`"mcp":{"host":"http://%s/"}`, upstream), w)
}

// startAgentGateway leaves it without a key check. Its log of requests goes to the null device.
func (l *lab) startAgentGateway(target string, w work) (contender, error) {
	address, err := freeport.Address()
	if err != nil {
		return contender{}, err
	}
	_, port, _ := net.SplitHostPort(address) // A listener gave it.
	file := filepath.Join(l.dir, "agentgateway.json")
	if err := os.WriteFile(file, fmt.Appendf(nil, agentGatewayConfiguration, port, target), 0o600); err != nil {
		return contender{}, err
	}
	s, err := l.start(l.command(*agentGatewayProgram, "-f", file), address)
	return contender{server: s, connect: w.overHTTP(address, "/mcp")}, err
}

// saveDocumentOf writes the tools as an OpenAPI document. Each needs a path of its own, which the API ignores.
func (l *lab) saveDocumentOf(g gateway) (file string, err error) {
	paths := joinEach(g.tools, ",", func(i int) string {
		return fmt.Sprintf(`"%s/%d":{"post":{"operationId":%q,"description":%q,
			"requestBody":{"required":true,"content":{"application/json":{"schema":%s}}},
			"responses":{"200":{"description":"The orders."}}}}`, g.path, i, toolName(i), toolDescription, toolSchema)
	})
	file = filepath.Join(l.dir, "orders.json")
	document := `{"openapi":"3.0.3","info":{"title":"Orders","version":"1"},"paths":{` + paths + `}}`
	return file, os.WriteFile(file, []byte(document), 0o600)
}
