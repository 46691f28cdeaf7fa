package main

import (
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
)

const (
	headerTrace = "11111111111111111111111111111111"
	metaTrace   = "22222222222222222222222222222222"
	callerSpan  = "aaaaaaaaaaaaaaaa"
	// private is in the key, the arguments, the URL and the results, and must be in no span.
	private    = "hush"
	tracedPath = "/rnacos/mcp/team/a-long-key-that-is-" + private
)

func traceparent(trace, span string) string { return "00-" + trace + "-" + span + "-01" }

// received is what a test's servers were sent.
type received struct {
	sync.Mutex
	texts []string
}

func (r *received) add(text string) {
	r.Lock()
	defer r.Unlock()
	r.texts = append(r.texts, text)
}

func (r *received) all() []string {
	r.Lock()
	defer r.Unlock()
	return slices.Clone(r.texts)
}

// makeTracedCalls calls an API that refuses, in the header's trace, and an upstream, in that of _meta.
// Both forward the header in another spelling, which must not go out beside Catflap's own.
// It stops the server, and returns its log and the requests that went out.
func makeTracedCalls(t *testing.T, env ...string) (log, sent string) {
	requests := new(received)
	fixture := upstreamtest.New()
	upstream := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return fixture }, nil)
	behind := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests.add(fmt.Sprintf("header %s meta %s",
			r.Header["Traceparent"], gjson.GetBytes(body, "params._meta.traceparent").Str))
		if r.URL.Path != "/mcp" {
			http.Error(w, private, http.StatusConflict)
			return
		}
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		upstream.ServeHTTP(w, r)
	}))
	t.Cleanup(behind.Close)
	i := install(t)
	i.apply(fmt.Sprintf(`
toolSpecs: [{name: order, inputSchema: {type: object, properties: {id: {type: string}}}}]
upstreams: [{name: fixture, url: "%[1]s/mcp", forwardHeaders: [traceparent]}]
servers:
  - uniqueKey: team
    keys: [{name: k, secret: a-long-key-that-is-%[2]s}]
    tools:
      - {toolName: order, routeRule: {url: "%[1]s/orders/{{id}}", forwardHeaders: [traceparent]}}
      - {upstream: fixture}`, behind.URL, private))
	i.env = env
	p := i.serve()
	header := []string{"Traceparent", traceparent(headerTrace, callerSpan)}
	p.postJSON(t, tracedPath, callOf("order", `{"id":"`+private+`"}`), header...)
	meta := fmt.Sprintf(`,"_meta":{"traceparent":%q}`, traceparent(metaTrace, callerSpan))
	reply := p.postJSON(t, tracedPath, callOf("echo", `{"region":"`+private+`"}`+meta), header...)
	if !strings.Contains(reply.Body, private) {
		t.Fatalf("the relayed call gave %s", reply.Body)
	}
	p.postJSON(t, tracedPath, callOf(private, `{}`))
	p.stop(os.Interrupt)
	return p.log(), strings.Join(requests.all(), "\n")
}

func spansIn(t *testing.T, exports []string) (spans []*tracepb.Span) {
	for _, export := range exports {
		var request collectorpb.ExportTraceServiceRequest
		apptest.Check(t, proto.Unmarshal([]byte(export), &request))
		for _, resource := range request.ResourceSpans {
			for _, scope := range resource.ScopeSpans {
				spans = append(spans, scope.Spans...)
			}
		}
	}
	return spans
}

// childOf returns the id of the span of a name, after checking one of its attributes.
func childOf(t *testing.T, spans []*tracepb.Span, trace, parent, name, attribute string) string {
	t.Helper()
	for _, span := range slices.Backward(spans) {
		if hex.EncodeToString(span.TraceId) != trace || hex.EncodeToString(span.ParentSpanId) != parent ||
			span.Name != name {
			continue
		}
		var attributes []string
		for _, pair := range span.Attributes {
			attributes = append(attributes, pair.Key+"="+pair.Value.GetStringValue())
		}
		if !slices.Contains(attributes, attribute) {
			t.Errorf("%s has %q, and no %s", name, attributes, attribute)
		}
		return hex.EncodeToString(span.SpanId)
	}
	t.Fatalf("no span %q under %s in %v", name, parent, spans)
	return ""
}

func TestCallsJoinTheCallersTraceAndPassItOn(t *testing.T) {
	t.Parallel()
	exports := new(received)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		exports.add(string(body))
	}))
	defer collector.Close()
	_, sent := makeTracedCalls(t, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL)
	spans := spansIn(t, exports.all())

	call := childOf(t, spans, headerTrace, callerSpan, "tools/call order", "error.type=backend_error")
	request := childOf(t, spans, headerTrace, call, "GET", "error.type=409")
	call = childOf(t, spans, metaTrace, callerSpan, "tools/call echo", "gen_ai.tool.name=echo")
	relay := childOf(t, spans, metaTrace, call, "tools/call echo", "catflap.upstream=fixture")
	post := childOf(t, spans, metaTrace, relay, "POST", "server.address=127.0.0.1")
	for _, want := range []string{
		"header [" + traceparent(headerTrace, request) + "]",
		"header [" + traceparent(metaTrace, post) + "] meta " + traceparent(metaTrace, relay),
	} {
		if !strings.Contains(sent, want) {
			t.Errorf("no request had %s:\n%s", want, sent)
		}
	}
	if strings.Contains(strings.Join(exports.all(), ""), private) {
		t.Errorf("a span holds what a caller sent or got: %v", spans)
	}
}

func TestACollectorThatHangsHoldsUpNothingAndTheLogIsJSON(t *testing.T) {
	t.Parallel()
	released := make(chan struct{})
	collector := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-released }))
	defer collector.Close()
	defer close(released)
	log, _ := makeTracedCalls(t, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL, "OTEL_BSP_SCHEDULE_DELAY=1",
		"OTEL_EXPORTER_OTLP_TIMEOUT=3600000", "OTEL_BSP_EXPORT_TIMEOUT=3600000", "CATFLAP_LOG_FORMAT=json")
	if !strings.Contains(log, "the last spans were not sent") {
		t.Errorf("the log does not tell of the lost spans:\n%s", log)
	}
	for line := range strings.Lines(log) {
		if !gjson.Valid(line) {
			t.Errorf("not JSON: %s", line)
		}
	}
}

func TestTraceSettingsThatCannotWorkAreRefused(t *testing.T) {
	t.Parallel()
	const endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT="
	for want, env := range map[string][]string{
		"otlp or none":          {"OTEL_TRACES_EXPORTER=zipkin"},
		"should be a URL":       {endpoint + "127.0.0.1:1"},
		"http/protobuf or grpc": {endpoint + "http://127.0.0.1:1", "OTEL_EXPORTER_OTLP_PROTOCOL=http/json"},
		"text or json":          {"CATFLAP_LOG_FORMAT=xml"},
	} {
		install(t, env...).fail(want, "call", "registry_list_servers")
	}
}
