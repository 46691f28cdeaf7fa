package main

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func init() { roles["go-sdk"] = peerRole(goSDKGateway) }

func goSDKGateway(tools int, url string) (http.Handler, error) {
	call := func(ctx context.Context, _ *mcp.CallToolRequest, arguments json.RawMessage) (*mcp.CallToolResult, any, error) {
		text, err := forward(ctx, url, arguments)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
	}
	gateway := mcp.NewServer(&mcp.Implementation{Name: "gateway", Version: "1"}, nil)
	for i := range tools { // The generic AddTool is the one that validates.
		mcp.AddTool(gateway, &mcp.Tool{
			Name: toolName(i), Description: toolDescription, InputSchema: json.RawMessage(inputOf(url).schema),
		}, call)
	}
	return goSDKHandler(gateway), nil
}

func goSDKHandler(gateway *mcp.Server) http.Handler {
	// It serves the 2026 revision only when stateless, and the older ones for less when not.
	same := func(*http.Request) *mcp.Server { return gateway }
	stateful := mcp.NewStreamableHTTPHandler(same, &mcp.StreamableHTTPOptions{JSONResponse: true})
	stateless := mcp.NewStreamableHTTPHandler(same, &mcp.StreamableHTTPOptions{JSONResponse: true, Stateless: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") == newRevision {
			stateless.ServeHTTP(w, r)
		} else {
			stateful.ServeHTTP(w, r)
		}
	})
}
