package upstreamtest

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// addState keeps a value for each session, as a cart or a browser would, and shows it in every way.
func (s server) addState() {
	var values sync.Map
	kept := func(session *mcp.ServerSession) string {
		value, _ := values.LoadOrStore(session, "nothing")
		return "kept: " + value.(string)
	}
	var read mcp.ResourceHandler = func(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: kept(r.Session)}}}, nil
	}
	s.tool("keep", func(c call) (*mcp.CallToolResult, error) {
		values.Store(c.Session, c.text["value"])
		return say("%s", kept(c.Session))
	})
	s.tool("kept", func(c call) (*mcp.CallToolResult, error) { return say("%s", kept(c.Session)) })
	s.tool("add_resource", func(c call) (*mcp.CallToolResult, error) {
		s.AddResource(&mcp.Resource{Name: "added", URI: c.text["uri"]}, read)
		return say("added")
	})
	s.AddResource(&mcp.Resource{Name: "kept", Description: "The kept value", URI: "test://kept"}, read)
	prompt := func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: kept(r.Session)}}
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{message}}, nil
	}
	s.AddPrompt(&mcp.Prompt{Name: "kept", Description: "The kept value"}, prompt)
}
