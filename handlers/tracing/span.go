package tracing

import (
	"context"
	"net"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// The names of OpenTelemetry's conventions for MCP and HTTP, and two of our own.
const (
	methodKey     = attribute.Key("mcp.method.name")
	revisionKey   = attribute.Key("mcp.protocol.version")
	toolKey       = attribute.Key("gen_ai.tool.name")
	operationKey  = attribute.Key("gen_ai.operation.name")
	transportKey  = attribute.Key("network.transport")
	rpcStatusKey  = attribute.Key("rpc.response.status_code")
	errorKey      = attribute.Key("error.type")
	httpMethodKey = attribute.Key("http.request.method")
	httpStatusKey = attribute.Key("http.response.status_code")
	hostKey       = attribute.Key("server.address")
	portKey       = attribute.Key("server.port")
	serverKey     = attribute.Key("catflap.server")
	upstreamKey   = attribute.Key("catflap.upstream")
)

const (
	callMethod  = "tools/call"
	executeTool = "execute_tool"
	// otherError is the type of an error that has no code.
	otherError = "_OTHER"
)

// Span is a span being recorded. The zero Span records nothing.
type Span struct{ recording trace.Span }

// On reports whether tracing is on, for a caller that would have to work to describe a span.
func On() bool { return tracer != nil }

func start(ctx context.Context, name string, kind trace.SpanKind, with ...attribute.KeyValue) (context.Context, Span) {
	ctx, span := tracer.Start(ctx, name, trace.WithSpanKind(kind), trace.WithAttributes(with...))
	return ctx, Span{span}
}

// Current is the innermost span of a context.
func Current(ctx context.Context) Span {
	if !On() {
		return Span{}
	}
	return Span{trace.SpanFromContext(ctx)}
}

// withinCall leaves out background work, such as health checks, which would each be a trace of its own.
func withinCall(ctx context.Context) bool { return On() && trace.SpanContextFromContext(ctx).IsValid() }

// Request is an MCP request that Catflap answers.
type Request struct {
	Method, Revision, Server string
	// Header is nil on stdio.
	Header http.Header
	Meta   jsontext.Value
}

// Serve starts the span of a request, in the caller's trace if it names one. Tracing must be on.
func Serve(ctx context.Context, r Request) (context.Context, Span) {
	transport := "tcp"
	if r.Header == nil {
		transport = "pipe"
	}
	return start(join(ctx, r.Header, r.Meta), r.Method, trace.SpanKindServer,
		methodKey.String(r.Method), revisionKey.String(r.Revision), transportKey.String(transport),
		serverKey.String(r.Server))
}

// Tool starts the span of a call that no MCP request made, such as a chat's.
func Tool(ctx context.Context, name string) (context.Context, Span) {
	if !On() {
		return ctx, Span{}
	}
	return start(ctx, executeTool+" "+name, trace.SpanKindInternal, operationKey.String(executeTool), toolKey.String(name))
}

// Relay starts the span of a request to an upstream. target is the name of a tool or prompt, if it has one.
func Relay(ctx context.Context, upstream, method, target string) (context.Context, Span) {
	if !withinCall(ctx) {
		return ctx, Span{}
	}
	ctx, span := start(ctx, method, trace.SpanKindClient, methodKey.String(method), upstreamKey.String(upstream))
	if method == callMethod {
		span.NameTool(target)
	}
	return ctx, span
}

// HTTP starts the span of a request to host:port, and has setHeader pass the trace on.
func HTTP(ctx context.Context, method, address string, setHeader func(name, value string)) Span {
	if !withinCall(ctx) {
		return Span{}
	}
	host, port, _ := net.SplitHostPort(address) // An origin always has a port.
	portNumber, _ := strconv.Atoi(port)
	ctx, span := start(ctx, method, trace.SpanKindClient,
		httpMethodKey.String(method), hostKey.String(host), portKey.Int(portNumber))
	w3c.Inject(ctx, setter(setHeader))
	return span
}

// NameTool says which tool a tools/call is for. The name must be a known tool's, not whatever a caller sent.
func (s Span) NameTool(name string) {
	if s.recording != nil {
		s.recording.SetName(callMethod + " " + name)
		s.recording.SetAttributes(operationKey.String(executeTool), toolKey.String(name))
	}
}

// Fail marks the span as failed. It takes no message, which could quote an argument.
func (s Span) Fail(errorType string) {
	if s.recording != nil {
		s.recording.SetAttributes(errorKey.String(errorType))
		s.recording.SetStatus(codes.Error, "")
	}
}

// FailRPC marks the span as failed with a JSON-RPC error.
func (s Span) FailRPC(code int) {
	if s.recording != nil {
		s.recording.SetAttributes(rpcStatusKey.String(strconv.Itoa(code)))
		s.Fail(strconv.Itoa(code))
	}
}

// End ends the span.
func (s Span) End() {
	if s.recording != nil {
		s.recording.End()
	}
}

// EndHTTP ends the span of a request that got a status, or failed.
func (s Span) EndHTTP(status int, err error) {
	if s.recording == nil {
		return
	}
	defer s.End()
	if err != nil {
		s.Fail(otherError)
		return
	}
	s.recording.SetAttributes(httpStatusKey.Int(status))
	if status >= http.StatusBadRequest {
		s.Fail(strconv.Itoa(status))
	}
}
