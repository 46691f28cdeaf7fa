package main

import (
	_ "embed"
	"flag"
	"net"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

var (
	fastMCPPython = flag.String("fastmcp", "", "a Python that has fastmcp, for the context and gateways suites")

	//go:embed peer_fastmcp.py
	fastMCPServer string
)

// startFastMCP serves an OpenAPI document at /mcp. mode is list or search.
func (l *lab) startFastMCP(document, baseURL, token, mode string) (server, error) {
	address, err := freeport.Address()
	if err != nil {
		return server{}, err
	}
	_, port, _ := net.SplitHostPort(address) // A listener gave it.
	cmd := l.command(*fastMCPPython, "-c", fastMCPServer, port, document, baseURL, token, mode)
	cmd.Env = append(cmd.Env, "FASTMCP_CHECK_FOR_UPDATES=off")
	return l.start(cmd, address)
}

func (l *lab) fastMCP(g gateway, w work) (contender, error) {
	document, err := l.saveDocumentOf(g)
	if err != nil {
		return contender{}, err
	}
	s, err := l.startFastMCP(document, "http://"+l.api, "unused", "list")
	return contender{server: s, connect: w.overHTTP(s.address, "/mcp")}, err
}
