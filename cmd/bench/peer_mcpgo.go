package main

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	mcpgo "github.com/mark3labs/mcp-go/server"
)

func init() { roles["mcp-go"] = peerRole(mcpGoGateway) }

func mcpGoGateway(tools int, url string) (http.Handler, error) {
	call := func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments, err := json.Marshal(request.GetRawArguments())
		if err != nil {
			return nil, err
		}
		text, err := forward(ctx, url, arguments)
		return mcp.NewToolResultText(text), err
	}
	gateway := mcpgo.NewMCPServer("gateway", "1", mcpgo.WithInputSchemaValidation())
	for i := range tools {
		gateway.AddTool(mcp.NewToolWithRawSchema(toolName(i), toolDescription, json.RawMessage(inputOf(url).schema)),
			call)
	}
	return mcpgo.NewStreamableHTTPServer(gateway, mcpgo.WithStateLess(true)), nil
}
