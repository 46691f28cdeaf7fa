package upstream_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/wire"
)

// appServer has a tool with a page and a tool for that page, and withholds both from a client without MCP Apps.
func appServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "apps", Version: "1"}, nil)
	answer := func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "drawn"}}}, nil
	}
	schema := map[string]any{"type": "object"}
	for name, ui := range map[string]map[string]any{
		"chart": {"resourceUri": "ui://chart"}, "redraw": {"visibility": []string{"app"}},
	} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: schema, Meta: mcp.Meta{"ui": ui}}, answer)
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, r mcp.Request) (mcp.Result, error) {
			asker, ok := r.(interface {
				ClientCapabilities() *mcp.ClientCapabilities
			})
			// A server without sessions forgets what a handshake declared.
			known := ok && strings.HasPrefix(method, "tools/") && asker.ClientCapabilities() != nil
			if known && asker.ClientCapabilities().Extensions[wire.AppsExtension] == nil {
				return nil, fmt.Errorf("%s needs MCP Apps", method)
			}
			return next(ctx, method, r)
		}
	})
	return server
}

func TestMCPApps(t *testing.T) {
	for _, stateless := range []bool{false, true} {
		for _, revision := range []string{older, newer} {
			t.Run(fmt.Sprint(stateless, revision), func(t *testing.T) {
				t.Parallel()
				server := appServer()
				handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
					&mcp.StreamableHTTPOptions{Stateless: stateless})
				app := gateway(t, fmt.Sprintf("url: %q", serveRemote(t, handler).URL))
				holds(t, app.RPC("s", key, "tools/list", "").Body, "chart", "!redraw")

				// The padding makes them too long for a session id.
				capabilities := &mcp.ClientCapabilities{Experimental: map[string]any{strings.Repeat("x", 600): struct{}{}}}
				capabilities.AddExtension(wire.AppsExtension, map[string]any{"mimeTypes": []string{"text/html;profile=mcp-app"}})
				host := mcp.NewClient(&mcp.Implementation{Name: "host", Version: "1"}, &mcp.ClientOptions{Capabilities: capabilities})
				session, err := host.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: app.URL + "/rnacos/mcp/s/" + key},
					&mcp.ClientSessionOptions{ProtocolVersion: revision})
				apptest.Check(t, err)
				defer session.Close()
				tools, err := session.ListTools(t.Context(), nil)
				apptest.Check(t, err)
				listed, err := json.Marshal(tools)
				apptest.Check(t, err)
				holds(t, string(listed), "ui://chart", "redraw")
				holds(t, (&client{ClientSession: session, t: t}).call("redraw", nil, nil), "drawn")
			})
		}
	}
}

func TestToolSearchLeavesOutTheToolsOfAPage(t *testing.T) {
	server := appServer()
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(`{upstreams: [{name: u, url: %q}],
  servers: [{uniqueKey: s, toolSearch: true, keys: [{name: k, secret: %q}], tools: [{upstream: u}]}]}`,
		serveRemote(t, handler).URL, key))
	holds(t, callText(app, "search_tools", `{}`), "chart", "!redraw")
	holds(t, callText(app, "search_tools", `{"query":"redraw"}`), `"tools"`, "!redraw")
	holds(t, callText(app, "call_tool", `{"name":"chart"}`), "drawn")
	holds(t, callText(app, "call_tool", `{"name":"redraw"}`), "there is no tool named")
	holds(t, callText(app, "redraw", `{}`), "drawn")
}
