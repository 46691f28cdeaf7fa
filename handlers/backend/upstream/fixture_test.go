package upstream_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
	"github.com/catflap/catflap/handlers/registry"
)

const (
	older, newer = "2025-11-25", "2026-07-28"
	key          = "the-test-key"
)

// remote is an upstream at a URL, which a test can swap for another as if it had restarted.
type remote struct {
	*httptest.Server
	handler atomic.Pointer[http.Handler]
}

func serveRemote(t *testing.T, handler http.Handler) *remote {
	r := &remote{}
	r.handler.Store(&handler)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		(*r.handler.Load()).ServeHTTP(w, request)
	}))
	t.Cleanup(func() { // Catflap may still hold a stream open.
		_ = r.Config.Close()
		r.Close()
	})
	return r
}

// endpoint is the fixture over a transport, as the members of a YAML mapping.
func endpoint(t *testing.T, transport string) string {
	if transport == "stdio" {
		return "command: " + upstreamtest.CommandJSON()
	}
	return fmt.Sprintf("url: %q", serveRemote(t, upstreamtest.Handlers[transport]()).URL)
}

func configOf(upstreams, tools string) string {
	return "upstreams: [" + upstreams + "]\nservers: [{uniqueKey: s, keys: [{name: k, secret: " + key + "}], tools: [" + tools + "]}]"
}

// gateway is a Catflap whose server s has the one upstream u.
func gateway(t *testing.T, settings string) *apptest.App {
	app := apptest.Start(t)
	app.Apply(configOf("{name: u, "+settings+"}", "{upstream: u}"))
	return app
}

func detail(app *apptest.App, name string) registry.UpstreamDetail {
	return apptest.Do(app, registry.GetUpstream{UpstreamRef: registry.UpstreamRef{Name: name}})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still not so: %s", what)
		}
	}
}

// holds checks that text has each part, or lacks it when the part starts with "!".
func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("want %s in %.800s", part, text)
		}
	}
}

func callText(app *apptest.App, tool, arguments string) string {
	text, _ := app.CallTool("s", key, tool, arguments)
	return text
}

// client is the official Go client, with a record of what it was told and asked.
type client struct {
	*mcp.ClientSession
	t *testing.T

	mu    sync.Mutex
	heard []string
}

func (c *client) hear(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heard = append(c.heard, fmt.Sprintf(format, args...))
}

func (c *client) count(part string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Count(strings.Join(c.heard, "\n"), part)
}

// connect makes a client that takes sampling requests if it has a name to sign its answers with.
func connect(t *testing.T, app *apptest.App, revision, name string) *client {
	return connectAt(t, app.URL, revision, name)
}

func connectAt(t *testing.T, address, revision, name string) *client {
	c := &client{t: t}
	options := &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			c.hear("progress %v %s", r.Params.ProgressToken, r.Params.Message)
		},
		LoggingMessageHandler:  func(_ context.Context, r *mcp.LoggingMessageRequest) { c.hear("log %v", r.Params.Data) },
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { c.hear("tools changed") },
		ResourceUpdatedHandler: func(_ context.Context, r *mcp.ResourceUpdatedNotificationRequest) { c.hear("updated %s", r.Params.URI) },
	}
	if name != "" {
		options.CreateMessageHandler = func(_ context.Context, r *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			c.hear("asked %s", r.Params.Messages[0].Content.(*mcp.TextContent).Text)
			return &mcp.CreateMessageResult{Model: "none", Role: "assistant", Content: &mcp.TextContent{Text: "answer of " + name}}, nil
		}
	}
	var err error
	c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options).Connect(context.Background(),
		&mcp.StreamableClientTransport{Endpoint: address + "/rnacos/mcp/s/" + key, MaxRetries: -1}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	apptest.Check(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func (c *client) call(tool string, arguments map[string]string, meta mcp.Meta) string {
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: meta})
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

// everyPairing runs a test for each transport of the upstream and each era of the client.
func everyPairing(t *testing.T, test func(t *testing.T, app *apptest.App, transport, revision string)) {
	for _, transport := range []string{"stdio", "sessions", "stateless", "sse"} {
		for _, revision := range []string{older, newer} {
			t.Run(transport+" "+revision, func(t *testing.T) {
				t.Parallel()
				test(t, gateway(t, endpoint(t, transport)), transport, revision)
			})
		}
	}
}
