package tracing

import (
	"context"
	"log/slog"

	"go.opentelemetry.io/otel/trace"
)

// Logs adds the ids of the current trace and span to each record.
type Logs struct{ slog.Handler }

// Handle implements slog.Handler.
func (l Logs) Handle(ctx context.Context, record slog.Record) error {
	span := trace.SpanContextFromContext(ctx)
	if span.IsValid() {
		record.AddAttrs(slog.String("trace_id", span.TraceID().String()), slog.String("span_id", span.SpanID().String()))
	}
	return l.Handler.Handle(ctx, record)
}

// WithAttrs implements slog.Handler.
func (l Logs) WithAttrs(attrs []slog.Attr) slog.Handler { return Logs{l.Handler.WithAttrs(attrs)} }

// WithGroup implements slog.Handler.
func (l Logs) WithGroup(name string) slog.Handler { return Logs{l.Handler.WithGroup(name)} }
