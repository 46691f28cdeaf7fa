package httptool

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/nacos"
	"github.com/catflap/catflap/handlers/op"
)

var guard = op.NewGuard(slog.New(slog.DiscardHandler))

const testSchema = `{"type":"object","properties":{"flag":{"type":"boolean"}}}`

func newClient(t *testing.T) *backend.Client {
	client := backend.NewClient(backend.Options{UserAgent: "catflap/test"})
	t.Cleanup(client.Close)
	return client
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func newTool(t *testing.T, client *backend.Client, rule model.RouteRule) op.Tool {
	t.Helper()
	info := &op.Info{Name: "probe", Schema: op.NewSchema(jsontext.Value(testSchema)), Scope: model.Host}
	tool, err := New(client, nacos.NewDirectory(client, slog.Default()), info, "", rule)
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

// run calls a tool through the guard, and returns its CallToolResult.
func run(ctx context.Context, tool op.Tool, call op.Call) (string, error) {
	call.Caller = op.Local(model.DoorCLI, "")
	result, err := guard.Call(ctx, op.Bound{Tool: tool}, &call)
	if err != nil {
		return "", err
	}
	defer result.Release()
	encoded, err := result.AppendJSON(nil)
	return string(encoded), err
}

func get(t *testing.T, url string) (string, error) {
	t.Helper()
	return run(t.Context(), newTool(t, newClient(t), model.RouteRule{URL: url}), op.Call{})
}

func textResult(quoted string) string {
	return `{"content":[{"type":"text","text":` + quoted + `}],"isError":false}`
}

func wantFailure(t *testing.T, err error, code model.Code, phrase string) {
	t.Helper()
	if model.CodeOf(err) != code || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %q (%v), want %s with %q", model.CodeOf(err), err, code, phrase)
	}
}

type received struct {
	*http.Request
	body string
}

func recorder(t *testing.T) (url string, requests chan received) {
	requests = make(chan received, 8)
	return serve(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- received{r.Clone(r.Context()), string(body)}
	}).URL, requests
}
