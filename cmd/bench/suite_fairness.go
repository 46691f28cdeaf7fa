package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fasthttp"
)

const fairnessHeading = "The other key's load | >Connections | >Its calls | >p99 ms | >Ratio | Goal | >RSS MB"

// flood is what one key asks of the API while another makes small calls.
type flood struct {
	name, path  string
	connections int
}

// One key's p99 while another floods the same backend, beside its p99 under ordinary calls.
func init() {
	roles["flood"] = serveFlood
	suites["fairness"] = func(l *lab) error {
		var ordinary float64
		for _, f := range []flood{
			{"200 B calls", "/small", l.connections},
			{"64 KB replies", "/large", l.connections},
			{"1 MB replies", "/huge", 100},
			{"Calls of 200 ms", "/slow", 1000},
		} {
			got, calls, err := l.beside(f)
			if err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
			goal := ""
			if ordinary == 0 {
				ordinary = got.p99
			} else {
				goal = atMost(got.p99/ordinary, 5)
			}
			l.row(fairnessHeading, "%s | %d | %d | %.2f | %.2f× | %s | %.0f",
				f.name, f.connections, calls, got.p99, got.p99/ordinary, goal, got.megabytes)
		}
		return nil
	}
}

// beside measures small calls on one connection during a flood, and counts the flood's calls.
func (l *lab) beside(f flood) (got sample, calls int, err error) {
	defer l.stopAfter(len(l.running))
	specs, routes := toolsTo(l.urlOf(gateway{path: "/small"}), 1)
	_, floodRoutes := toolsTo(l.urlOf(gateway{path: f.path}), 1)
	data, err := l.configure(fmt.Appendf(nil, `{"toolSpecs":[%s],"servers":[
		{"uniqueKey":"quiet","tools":[%s],"keys":[{"name":"quiet","secret":%q}]},
		{"uniqueKey":"flood","tools":[%s],"keys":[{"name":"flood","secret":%q}]}]}`,
		strings.Join(specs, ","), routes[0], halfKey, floodRoutes[0], fullKey))
	if err != nil {
		return got, 0, err
	}
	s, err := l.serveCatflap(data)
	if err != nil {
		return got, 0, err
	}
	calling := callTool(oldRevision, "/small").overHTTP(s.address, "/rnacos/mcp/quiet/"+halfKey)
	quiet, err := pace{l.rounds, l.duration, 1}.warm(contender{server: s, connect: calling})
	if err != nil {
		return got, 0, err
	}
	flooder, err := l.startRole("flood", nil, s.address, f.path, strconv.Itoa(f.connections))
	if err != nil {
		return got, 0, err
	}
	latencies, err := quiet.drive(lasting(time.Duration(l.rounds) * l.duration))
	if err != nil {
		return got, 0, err
	}
	got, err = s.used()
	if err != nil {
		return got, 0, err
	}
	got.p99 = percentile(latencies, 99)
	answered, err := newHTTPClient(flooder.address, "/").post(nil, nil)
	if err != nil {
		return got, 0, err
	}
	calls, err = strconv.Atoi(string(answered))
	return got, calls, err
}

// serveFlood floods a gateway until it gets a request, which it answers with the number of calls made.
// It is a process of its own, or the quiet caller would also wait behind it in this program's scheduler.
func serveFlood(address string, args []string) error {
	gateway, path := args[0], args[1]
	connections, err := strconv.Atoi(args[2])
	if err != nil {
		return err
	}
	calling := callTool(oldRevision, path).overHTTP(gateway, "/rnacos/mcp/flood/"+fullKey)
	flooding, err := pace{1, time.Second, connections}.warm(contender{connect: calling})
	if err != nil {
		return err
	}
	end := make(chan struct{})
	flooded := make(chan error)
	go func() {
		_, err := flooding.drive(end)
		flooded <- err
	}()
	return fasthttp.ListenAndServe(address, func(call *fasthttp.RequestCtx) {
		close(end)
		if err := <-flooded; err != nil {
			call.Error(err.Error(), fasthttp.StatusBadGateway)
			return
		}
		call.SetBodyString(strconv.Itoa(flooding.answered))
	})
}
