package main

import (
	"encoding/json"
	"flag"
	"net/http"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/catflap/catflap/handlers/apptest/rnacostest"
)

var rNacosProgram = flag.String("rnacos", "", "the r-nacos program, for the gateways suite")

// rNacos is set up through its console's API. It checks the key, and neither validates nor logs a call.
func (l *lab) rNacos(g gateway, w work) (contender, error) {
	peer, err := rnacostest.Start(l.ctx, rnacostest.Options{Program: *rNacosProgram, Dir: l.dir})
	if err != nil {
		return contender{}, err
	}
	l.running = append(l.running, peer.Stop)
	offered := rnacostest.Server{UniqueKey: serverKey, Name: "Bench", AuthKeys: []string{fullKey}}
	route := rnacostest.Route{URL: l.urlOf(g), Method: http.MethodPost}
	for i := range g.tools {
		spec := rnacostest.ToolSpec{
			Name: toolName(i), Description: toolDescription, InputSchema: json.RawMessage(toolSchema),
		}
		if err := peer.SaveToolSpec(l.ctx, spec); err != nil {
			return contender{}, err
		}
		offered.Tools = append(offered.Tools, rnacostest.Tool{Name: spec.Name, Route: route})
	}
	if _, err := peer.AddServer(l.ctx, offered); err != nil {
		return contender{}, err
	}
	started, err := process.NewProcess(int32(peer.Command.Process.Pid))
	s := server{started, strings.TrimPrefix(peer.URL, "http://")}
	return contender{server: s, connect: w.overHTTP(s.address, keyedPath)}, err
}
