package chat_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
)

func TestAModelIsNotOfferedTheToolsOfAPage(t *testing.T) {
	f := start(t, agentChat)
	server := mcp.NewServer(&mcp.Implementation{Name: "apps", Version: "1"}, nil)
	for name, audience := range map[string][]string{"chart": {"model", "app"}, "redraw": {"app"}} {
		server.AddTool(&mcp.Tool{
			Name: name, InputSchema: map[string]any{"type": "object"},
			Meta: mcp.Meta{"ui": map[string]any{"visibility": audience}},
		}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{}, nil
		})
	}
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(func() { // Catflap may still hold a stream open.
		_ = remote.Config.Close()
		remote.Close()
	})
	f.Apply(fmt.Sprintf("upstreams: [{name: u, url: %q}]\nservers: [{uniqueKey: s, tools: [{upstream: u}]}]", remote.URL))

	f.Expect(modeltest.Calls(1, 1, "redraw", "{}"), modeltest.Says(1, 1, "I cannot."))
	f.want(f.order("s", "Redraw it"), model.ReplyDone, "I cannot.")
	offered := f.Last().Tools
	if len(offered) != 1 || offered[0].Function.Name != "chart" {
		t.Errorf("the model was offered %+v", offered)
	}
}
