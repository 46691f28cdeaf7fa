// Package apptest runs Catflap for tests: the real router, on a real database in a temporary folder.
package apptest

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/formats/yamljson"
	"github.com/catflap/catflap/handlers/mcp"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/site"
)

// App is a running Catflap.
type App struct {
	*handlers.App
	// URL is where it listens, without a trailing slash.
	URL string
	// Admin is the local administrator in the default namespace.
	Admin *op.Caller
	t     testing.TB
}

// Options differ from the defaults where they are set.
type Options struct {
	// DataDir shares a folder between two Apps.
	DataDir     string
	PublicURL   string
	BackupToken string
	// Tools are offered beside the built-in operations.
	Tools []op.Tool
}

// Start runs a Catflap until the test ends.
func Start(t testing.TB) *App { return StartWith(t, Options{}) }

// StartWith is Start with options.
func StartWith(t testing.TB, options Options) *App {
	t.Helper()
	t.Cleanup(func() { reportScans(t) })
	dir := cmp.Or(options.DataDir, t.TempDir())
	app, err := handlers.Open(t.Context(), handlers.Config{
		DataDir: dir, DatabaseURL: databaseURL(t, dir), Version: "test", Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
	Check(t, err)
	t.Cleanup(func() { Check(t, app.Close()) })
	app.Ops.Add(options.Tools...)

	server := httptest.NewUnstartedServer(nil)
	t.Cleanup(server.Close)
	at, err := site.New(server.Listener.Addr().String(), options.PublicURL)
	Check(t, err)
	server.Config.Handler, err = app.Handler(t.Context(), handlers.ServeConfig{Site: at, BackupToken: options.BackupToken})
	Check(t, err)
	server.Listener = mcp.GatherWrites(server.Config, server.Listener)
	server.Start()
	return &App{App: app, URL: server.URL, Admin: op.Local(model.DoorCLI, ""), t: t}
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantCode fails the test unless err has the code and its message holds the text.
func WantCode(t testing.TB, err error, code model.Code, text string) {
	t.Helper()
	if model.CodeOf(err) != code || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v (%s), want %s with %q", err, model.CodeOf(err), code, text)
	}
}

// Need skips a test when something outside Go is absent, and fails it instead under CI.
func Need(t testing.TB, what string, absent error) {
	t.Helper()
	if absent == nil {
		return
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s: %v", what, absent)
	}
	t.Skipf("needs %s: %v", what, absent)
}

// Do runs an operation as the administrator, and ends the test if it fails.
func Do[S, Out any](a *App, input op.Input[S, Out]) Out {
	a.t.Helper()
	out, err := Try(a, input)
	Check(a.t, err)
	return out
}

// Try runs an operation as the administrator.
func Try[S, Out any](a *App, input op.Input[S, Out]) (Out, error) {
	return op.Do(a.t.Context(), a.Ops, a.Admin, input)
}

// In is the same Catflap with the administrator working in another namespace.
func (a *App) In(namespace string) *App {
	other := *a
	other.Admin = op.Local(model.DoorCLI, namespace)
	return &other
}

// Config reads a configuration written as YAML or JSON.
func Config(t testing.TB, text string) apply.Config {
	t.Helper()
	document, err := yamljson.Parse([]byte(text))
	Check(t, err)
	var config apply.Config
	Check(t, document.Decode(&config))
	return config
}

// Apply applies a configuration written as YAML or JSON.
func (a *App) Apply(text string) apply.Applied {
	a.t.Helper()
	config := Config(a.t, text)
	if config.Namespace != nil {
		a = a.In(*config.Namespace)
	}
	return Do(a, apply.Apply{Config: config})
}

// Reply is a whole HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Fetch makes a request to a path; headers are names and values in turn.
func (a *App) Fetch(method, path, body string, headers ...string) Reply {
	a.t.Helper()
	request, err := http.NewRequestWithContext(context.WithoutCancel(a.t.Context()), method, a.URL+path, strings.NewReader(body))
	Check(a.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request) // A redirect is a reply like any other.
	Check(a.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	Check(a.t, err)
	return Reply{response.StatusCode, response.Header, string(text)}
}

// RPC posts one JSON-RPC request to a server's MCP URL.
func (a *App) RPC(server, key, method, params string) Reply {
	a.t.Helper()
	return a.Fetch(http.MethodPost, "/rnacos/mcp/"+server+"/"+key,
		`{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+cmp.Or(params, "{}")+`}`,
		"Content-Type", "application/json", "Accept", "application/json")
}

// CallTool calls a tool over MCP, and returns the text of its result and whether that is an error.
func (a *App) CallTool(server, key, tool, arguments string) (text string, isError bool) {
	a.t.Helper()
	reply := a.RPC(server, key, "tools/call", `{"name":"`+tool+`","arguments":`+cmp.Or(arguments, "{}")+`}`)
	var message struct {
		Result struct {
			Content []struct {
				Text string `json:"text"`
			} `json:"content"`
			IsError bool `json:"isError"`
		} `json:"result"`
	}
	if json.Unmarshal(jsontext.Value(reply.Body), &message) != nil || len(message.Result.Content) == 0 {
		a.t.Fatalf("%s gave no result: %d %s", tool, reply.Status, reply.Body)
	}
	return message.Result.Content[0].Text, message.Result.IsError
}
