package tracing

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"
)

func TestALogRecordNamesItsTrace(t *testing.T) {
	var written strings.Builder
	log := slog.New(Logs{slog.NewJSONHandler(&written, nil)}).With("node", 1)
	header := http.Header{"Traceparent": {"00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"}}
	log.InfoContext(join(t.Context(), header, nil), "traced")
	log.Info("untraced")
	traced, untraced, _ := strings.Cut(written.String(), "\n")
	if !strings.Contains(traced, `"trace_id":"0123456789abcdef0123456789abcdef"`) || strings.Contains(untraced, "trace_id") {
		t.Errorf("the log is:\n%s", &written)
	}
}
