package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

const collectorConfig = `
receivers: {otlp: {protocols: {http: {endpoint: %q}, grpc: {endpoint: %q}}}}
exporters: {debug: {verbosity: detailed}}
service:
  telemetry: {metrics: {level: none}}
  pipelines: {traces: {receivers: [otlp], exporters: [debug]}}`

func TestARealCollectorTakesTheSpans(t *testing.T) {
	program := os.Getenv("CATFLAP_OTELCOL")
	if program == "" {
		t.Skip("set CATFLAP_OTELCOL to an OpenTelemetry Collector, which takes minutes to build")
	}
	addresses := map[string]string{"http/protobuf": freeAddress(t), "grpc": freeAddress(t)}
	config := fmt.Sprintf(collectorConfig, addresses["http/protobuf"], addresses["grpc"])
	collector := &process{Cmd: exec.CommandContext(t.Context(), program, "--config", install(t).file("c.yaml", config))}
	collector.Stdout = collector
	collector.Stderr = collector
	apptest.Check(t, collector.Start())
	t.Cleanup(func() { _ = collector.Wait() }) // The test's context has killed it.
	waitUntil(t, "the collector is ready", func() bool { return strings.Contains(collector.log(), "Everything is ready") })

	for protocol, address := range addresses {
		before := len(collector.log())
		makeTracedCalls(t, "OTEL_EXPORTER_OTLP_ENDPOINT=http://"+address, "OTEL_EXPORTER_OTLP_PROTOCOL="+protocol,
			"OTEL_SERVICE_NAME=by "+protocol)
		for _, want := range []string{"Str(by " + protocol + ")", headerTrace, metaTrace, "tools/call order"} {
			waitUntil(t, "the collector has "+want, func() bool { return strings.Contains(collector.log()[before:], want) })
		}
	}
}
