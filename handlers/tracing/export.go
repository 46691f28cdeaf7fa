// Package tracing records OpenTelemetry spans for calls and what they send out. A span holds names and outcomes,
// and never an argument, a result, a URL's path or a message. While tracing is off, each function returns at once.
package tracing

import (
	"cmp"
	"context"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/catflap/catflap/db/model"
)

// flushTimeout is the longest that a dead collector delays the end of the process.
const flushTimeout = time.Second

// tracer is nil while tracing is off. It is set before any call starts.
var tracer trace.Tracer

// Start turns tracing on if the OTEL_* variables ask for it. stop sends the spans that are still waiting.
func Start(ctx context.Context, version string, log *slog.Logger) (stop func(), err error) {
	exporter, err := newExporter(ctx)
	if exporter == nil || err != nil {
		return func() {}, err
	}
	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "catflap"), attribute.String("service.version", version)),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, model.Problemf("tracing.attributes", "OTEL_RESOURCE_ATTRIBUTES cannot be read: %s", err)
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("tracing failed", "cause", err) }))
	// The batcher drops spans when its queue is full, so no call waits for the collector.
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))
	tracer = provider.Tracer("github.com/catflap/catflap")
	return func() {
		flushing, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		if err := provider.Shutdown(flushing); err != nil {
			log.Warn("the last spans were not sent", "cause", err)
		}
	}, nil
}

// newExporter returns nil when nothing asks for traces.
func newExporter(ctx context.Context) (sdktrace.SpanExporter, error) {
	kind := strings.ToLower(os.Getenv("OTEL_TRACES_EXPORTER"))
	endpoint := otlpSetting("ENDPOINT")
	disabled := strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true")
	if disabled || kind == "none" || kind+endpoint == "" {
		return nil, nil
	}
	if kind != "" && kind != "otlp" {
		return nil, model.Problemf("tracing.exporter", "OTEL_TRACES_EXPORTER is %q; it should be otlp or none", kind)
	}
	// The library would fall back to its default address without a word.
	address, err := url.Parse(endpoint)
	if endpoint != "" && (err != nil || address.Host == "") {
		return nil, model.Problemf("tracing.endpoint",
			"OTEL_EXPORTER_OTLP_ENDPOINT should be a URL, such as http://localhost:4318")
	}
	switch protocol := otlpSetting("PROTOCOL"); protocol {
	case "", "http/protobuf":
		return otlptracehttp.New(ctx)
	case "grpc":
		return otlptracegrpc.New(ctx)
	default:
		return nil, model.Problemf("tracing.protocol",
			"OTEL_EXPORTER_OTLP_PROTOCOL is %q; it should be http/protobuf or grpc", protocol)
	}
}

func otlpSetting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}
