package main

import (
	"bytes"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/valyala/fasthttp"
)

func init() {
	roles["collector"] = serveCollector
	suites["traces"] = func(l *lab) error {
		// The goal is that the untraced call needs at least two thirds of the CPU.
		call := func(name, path string) scenario {
			return scenario{name: name, goal: 0.67, start: func() ([]contender, error) { return l.traced(path) }}
		}
		return l.compare(call("200 B call", "/small"), call("64 KB call", "/large"))
	}
}

// traced is Catflap beside itself: with two spans for every call, and with tracing off.
func (l *lab) traced(path string) ([]contender, error) {
	collector, err := l.startRole("collector", nil)
	if err != nil {
		return nil, err
	}
	g := gateway{tools: 50, path: path}
	w := callTool(oldRevision, path)
	l.launcher = []string{
		"env", "OTEL_EXPORTER_OTLP_ENDPOINT=http://" + collector.address, "OTEL_BSP_SCHEDULE_DELAY=200",
		"OTEL_BSP_MAX_QUEUE_SIZE=32768",
	}
	on, err := l.catflap(g, w)
	l.launcher = nil
	if err != nil {
		return nil, err
	}
	on.name = "Every call traced"
	on.audit = func(answered int) error { // Dropped spans would make tracing look cheap.
		count, err := newHTTPClient(collector.address, "/count").post(nil, nil)
		if err == nil && string(count) != strconv.Itoa(answered) {
			err = fmt.Errorf("the collector got %s of %d calls", count, answered)
		}
		return err
	}
	off, err := l.catflap(g, w)
	off.name = "Tracing off"
	return []contender{on, off}, err
}

// serveCollector takes spans, and answers /count with how many were of calls.
func serveCollector(address string, _ []string) error {
	var calls atomic.Int64
	return fasthttp.ListenAndServe(address, func(call *fasthttp.RequestCtx) {
		if string(call.Path()) == "/count" {
			call.SetBodyString(strconv.FormatInt(calls.Load(), 10))
			return
		}
		calls.Add(int64(bytes.Count(call.PostBody(), []byte("tools/call "+toolName(0)))))
	})
}
