package main

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

const fairnessHeading = "The other key's load | >Connections | >Its calls | >p99 ms | >Ratio | Goal | >RSS MB"

// flood is what one key asks of the API while another makes small calls.
type flood struct {
	name, path  string
	connections int
}

// One key's p99 while another floods the same backend, beside its p99 under ordinary calls.
func init() {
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
	connect := func(path, target string, connections int) (*load, error) {
		c := contender{server: s, connect: callTool(oldRevision, path).overHTTP(s.address, "/rnacos/mcp/"+target)}
		return pace{l.rounds, l.duration, connections}.warm(c)
	}
	quiet, err := connect("/small", "quiet/"+halfKey, 1)
	if err != nil {
		return got, 0, err
	}
	flooding, err := connect(f.path, "flood/"+fullKey, f.connections)
	if err != nil {
		return got, 0, err
	}

	end := lasting(time.Duration(l.rounds) * l.duration)
	flooded := make(chan error)
	go func() {
		_, err := flooding.drive(end)
		flooded <- err
	}()
	latencies, err := quiet.drive(end)
	if err := errors.Join(err, <-flooded); err != nil {
		return got, 0, err
	}
	got, err = s.used()
	got.p99 = percentile(latencies, 99)
	return got, flooding.answered, err
}
