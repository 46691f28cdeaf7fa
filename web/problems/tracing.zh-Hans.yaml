tracing.attributes: 无法读取 OTEL_RESOURCE_ATTRIBUTES：{1}
tracing.exporter: OTEL_TRACES_EXPORTER 的值是 {1}，应为 otlp 或 none
tracing.endpoint: OTEL_EXPORTER_OTLP_ENDPOINT 应为网址，例如 http://localhost:4318
tracing.protocol: OTEL_EXPORTER_OTLP_PROTOCOL 的值是 {1}，应为 http/protobuf 或 grpc
