package mcp_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	path      = "/rnacos/mcp/my-server/my-auth-key"
	otherPath = "/rnacos/mcp/my-server/other-key"
	ssePath   = "/rnacos/mcp/sse/my-server/my-auth-key"
	both      = "application/json, text/event-stream"
	session   = "Mcp-Session-Id"
	version   = "MCP-Protocol-Version"
	meta      = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}}}`
	patience  = 20 * time.Second

	ping       = `{"jsonrpc":"2.0","method":"ping","id":1}`
	initialize = `{"jsonrpc":"2.0","method":"initialize","id":0,"params":{"protocolVersion":"2025-11-25","capabilities":{"sampling": {}}}}`
)

// fixture is a Catflap with an HTTP API behind it. The API's "hang" answers only by being cancelled.
type fixture struct {
	*apptest.App
	t                  *testing.T
	hanging, abandoned chan struct{}
}

func start(t *testing.T) *fixture { return startWith(t, apptest.Options{}) }

func startWith(t *testing.T, options apptest.Options) *fixture {
	t.Parallel()
	f := &fixture{t: t, hanging: make(chan struct{}, 8), abandoned: make(chan struct{}, 8)}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/hang" {
			f.hanging <- struct{}{}
			<-r.Context().Done()
			f.abandoned <- struct{}{}
			return
		}
		fmt.Fprintf(w, "%s%s", r.Header.Get("Authorization"), body)
	}))
	t.Cleanup(api.Close)
	options.Tools = testTools
	f.App = apptest.StartWith(t, options)
	f.Apply(strings.ReplaceAll(`
toolSpecs:
  - name: query
    description: Echoes
    inputSchema:
      type: object
      properties:
        key: {type: string}
        region: {type: string, x-mcp-header: Region}
        page: {type: object, properties: {size: {type: integer, x-mcp-header: Size}}}
  - {name: hang, description: Never answers, inputSchema: {type: object}}
servers:
  - uniqueKey: my-server
    name: mine
    keys:
      - {name: main, secret: my-auth-key}
      - {name: other, secret: other-key, tools: [query]}
    tools:
      - {toolName: query, routeRule: {url: "API/q", method: POST, forwardHeaders: [Authorization]}}
      - {toolName: hang, routeRule: {url: "API/hang", method: POST}}
      - builtin: "test_*"
`, "API", api.URL))
	return f
}

// sibling starts another node on the same data.
func (f *fixture) sibling() *fixture {
	other := *f
	other.App = apptest.StartWith(f.t, apptest.Options{DataDir: f.DataDir, Tools: testTools})
	return &other
}

func (f *fixture) post(body string, headers ...string) apptest.Reply {
	f.t.Helper()
	return f.Fetch(http.MethodPost, path, body, append([]string{"Accept", both}, headers...)...)
}

func (f *fixture) initialize() string { return f.post(initialize).Header.Get(session) }

func (f *fixture) disable(tool string) {
	apptest.Do(f.App, registry.SetSwitch{
		ServerRef: registry.ServerRef{Server: "my-server"}, Switch: model.Switch{Tool: tool, Enabled: new(false)},
	})
}

var mainKey = registry.KeyRef{Server: "my-server", Key: "main"}

func call(tool, arguments string) string {
	return `{"jsonrpc":"2.0","method":"tools/call","id":7,"params":{"name":"` + tool + `","arguments":` + arguments + `}}`
}

// stateless is a request of revision 2026-07-28 and its headers. members end with a comma.
func stateless(method, members string, headers ...string) (string, []string) {
	return `{"jsonrpc":"2.0","method":"` + method + `","id":7,"params":{` + members + meta + `}}`,
		append([]string{version, "2026-07-28", "Mcp-Method", method}, headers...)
}

func want(t *testing.T, reply apptest.Reply, status int, parts ...string) {
	t.Helper()
	if reply.Status != status {
		t.Errorf("got status %d, want %d: %.300s", reply.Status, status, reply.Body)
	}
	holds(t, reply.Body, parts...)
}

// holds checks that text has each part, or lacks it when the part starts with "!".
func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("want %s in %.600s", part, text)
		}
	}
}

func await[T any](t *testing.T, events <-chan T) (event T) {
	t.Helper()
	select {
	case event = <-events:
	case <-time.After(patience):
		t.Fatal("nothing happened")
	}
	return event
}

// feed is what a client receives on a stream: a line of stdio, or an event.
type feed struct {
	t     *testing.T
	items chan string
	leave func()
}

func newFeed(t *testing.T, source func() (io.ReadCloser, error), end string, leave func()) *feed {
	f := &feed{t, make(chan string, 16), leave}
	go func() {
		defer close(f.items)
		body, err := source()
		if err != nil {
			return
		}
		defer body.Close()
		for reader, item := bufio.NewReader(body), ""; err == nil; {
			var line string
			line, err = reader.ReadString('\n')
			if item += line; strings.HasSuffix(item, end) || (err != nil && item != "") {
				f.items <- strings.TrimSpace(item)
				item = ""
			}
		}
	}()
	return f
}

func (f *fixture) open(method, path, body string, headers ...string) *feed {
	ctx, leave := context.WithCancel(context.WithoutCancel(f.t.Context()))
	f.t.Cleanup(leave)
	request, err := http.NewRequestWithContext(ctx, method, f.URL+path, strings.NewReader(body))
	apptest.Check(f.t, err)
	request.Header.Set("Accept", both)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return newFeed(f.t, func() (io.ReadCloser, error) {
		response, err := http.DefaultClient.Do(request) //nolint:bodyclose // The feed closes it.
		if err != nil {
			return nil, err
		}
		return response.Body, nil
	}, "\n\n", leave)
}

func (f *feed) next(parts ...string) string {
	f.t.Helper()
	item := await(f.t, f.items)
	for item == wire.KeepAlive {
		item = await(f.t, f.items)
	}
	holds(f.t, item, parts...)
	return item
}

func (f *feed) ends() {
	f.t.Helper()
	if item := f.next(); item != "" {
		f.t.Errorf("the stream went on with %s", item)
	}
}

// endpoint reads the first event of an SSE session.
func (f *feed) endpoint() string {
	f.t.Helper()
	return strings.TrimPrefix(f.next(wire.EndpointEvent), wire.EndpointEvent)
}

// testTool reaches the parts of the door that no HTTP API does.
type testTool struct {
	name string
	run  func(context.Context, op.Client) (string, error)
}

var anyObject = op.NewSchema(jsontext.Value(`{"type":"object"}`))

func (t testTool) Info() *op.Info {
	return &op.Info{Name: t.name, Description: "For tests", Schema: anyObject, Scope: model.ToolsCall}
}

func (t testTool) Run(ctx context.Context, call *op.Call) (op.Result, error) {
	text, err := t.run(ctx, call.Client)
	return op.Output{Value: map[string]string{"text": text}}, err
}

var testTools = []op.Tool{
	testTool{"test_ask", func(ctx context.Context, client op.Client) (string, error) {
		if err := client.Notify(ctx, "notifications/message", jsontext.Value(`{"level":"info","data":"asking"}`)); err != nil {
			return "", err
		}
		answer, err := client.Request(ctx, "roots/list", nil)
		return string(answer), err
	}},
	testTool{"test_client", func(_ context.Context, client op.Client) (string, error) {
		return string(client.Revision()) + strings.ReplaceAll(string(client.Capabilities()), `"`, ""), nil
	}},
	testTool{"test_flood", func(ctx context.Context, client op.Client) (_ string, err error) {
		for data := jsontext.Value(`{"data":"` + strings.Repeat("x", 1<<20) + `"}`); err == nil; {
			err = client.Notify(ctx, "notifications/message", data)
		}
		return "", err
	}},
	testTool{"test_wait", func(ctx context.Context, _ op.Client) (string, error) {
		<-ctx.Done()
		return "", ctx.Err()
	}},
	testTool{"test_fault", func(context.Context, op.Client) (string, error) { return "", errors.New("a private reason") }},
	testTool{"test_relayed", func(context.Context, op.Client) (string, error) {
		return "", &wire.Error{Code: wire.MissingCapability, Message: "needs sampling", Data: jsontext.Value(`{"n":9007199254740993}`)}
	}},
}
