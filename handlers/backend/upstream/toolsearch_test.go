package upstream_test

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestCallToolRelaysAsADirectCallDoes(t *testing.T) {
	for revision, transport := range map[string]string{older: "stdio", newer: "stateless"} {
		t.Run(revision, func(t *testing.T) {
			app := gateway(t, endpoint(t, transport))
			apptest.Do(app, registry.UpdateServer{ServerEdit: registry.ServerEdit{Server: "s"}, ToolSearch: new(true)})
			c := connect(t, app, revision, "ann")
			through := func(tool string, arguments map[string]string) string {
				result, err := c.CallTool(t.Context(), &mcp.CallToolParams{
					Name: "call_tool", Arguments: map[string]any{"name": tool, "arguments": arguments}, Meta: mcp.Meta{"progressToken": "mine"},
				})
				apptest.Check(t, err)
				return result.Content[0].(*mcp.TextContent).Text
			}
			// The schema of echo has this argument repeated in a header.
			holds(t, through("echo", map[string]string{"region": "north"}), `{"region":"north"}`)
			holds(t, through("chatter", map[string]string{"tag": "inner"}), "inner")
			eventually(t, "progress has come", func() bool { return c.count("progress mine inner") == 5 })
			asking := map[string]string{older: "test_sampling", newer: "test_input_required_result_sampling"}[revision]
			if text := through(asking, map[string]string{"prompt": "why"}); c.count("asked ") != 1 {
				t.Errorf("the client was not asked once, and got %s", text)
			}

			holds(t, c.call("search_tools", map[string]string{"query": "polish"}, nil), `"tools":[]`)
			through("add_tool", map[string]string{"name": "polishShoes"})
			eventually(t, "the new tool is found", func() bool {
				return strings.Contains(c.call("search_tools", map[string]string{"query": "polish"}, nil), "polishShoes")
			})
		})
	}
}
