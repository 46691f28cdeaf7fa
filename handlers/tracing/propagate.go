package tracing

import (
	"context"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/otel/propagation"

	"github.com/catflap/catflap/handlers/wire"
)

// w3c reads and writes traceparent and tracestate. Baggage is the caller's data, and is not passed on.
var w3c propagation.TraceContext

// join prefers _meta, since one HTTP request may carry messages of several traces.
func join(ctx context.Context, header http.Header, meta jsontext.Value) context.Context {
	ctx = w3c.Extract(ctx, propagation.HeaderCarrier(header))
	if meta == nil {
		return ctx
	}
	fields := propagation.MapCarrier{}
	for _, name := range w3c.Fields() {
		fields[name] = wire.Text(wire.Member(meta, name))
	}
	return w3c.Extract(ctx, fields)
}

// InMeta returns a request's _meta with the current span in place of the caller's.
func InMeta(ctx context.Context, meta jsontext.Value) jsontext.Value {
	if !withinCall(ctx) {
		return meta
	}
	fields := propagation.MapCarrier{}
	w3c.Inject(ctx, fields)
	for name, value := range fields {
		meta = wire.WithMember(meta, name, wire.Quote(value))
	}
	return meta
}

// setter is a carrier that can only be written.
type setter func(name, value string)

func (s setter) Set(name, value string) { s(name, value) }
func (setter) Get(string) string        { return "" }
func (setter) Keys() []string           { return nil }
