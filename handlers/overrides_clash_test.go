package handlers_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestAnUpstreamsLaterClashDoesNotStopAnUnchangedFile(t *testing.T) {
	upstream := mcp.NewServer(&mcp.Implementation{Name: "tracker"}, nil)
	addTool := func(name string) {
		upstream.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]any{"type": "object"}},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{}, nil
			})
	}
	addTool("find")
	server := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return upstream }, nil))
	t.Cleanup(server.Close)
	app := apptest.Start(t)
	config := fmt.Sprintf(`
upstreams: [{name: tracker, url: %q, review: true}]
servers:
  - uniqueKey: team
    keys: [{name: agent, secret: %s}]
    tools: [{upstream: tracker}]
    overrides: [{tool: find, as: search}]
`, server.URL, overridesKey)
	app.Apply(config)

	addTool("search")
	apptest.Do(app, registry.RefreshUpstream{UpstreamRef: registry.UpstreamRef{Name: "tracker"}})
	app.Apply(config)
	wantNames(t, app, overridesKey, `["search"]`)
}
