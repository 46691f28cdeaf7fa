package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/handlers/agent/agenttest"
	"github.com/catflap/catflap/handlers/apptest"
)

const stateServer = `
servers:
  - {uniqueKey: state, keys: [{name: test, secret: state-key, scopes: [admin]}], tools: [{builtin: "web_*"}]}
`

var stateDoors = map[string]func(*installation) mcp.Transport{
	"http": func(i *installation) mcp.Transport {
		i.apply(stateServer)
		return &mcp.StreamableClientTransport{Endpoint: i.serve().URL + "/rnacos/mcp/state/state-key"}
	},
	"stdio": func(i *installation) mcp.Transport { return &mcp.CommandTransport{Command: i.command("stdio")} },
}

func connectState(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(clientContext(t),
		transport, nil)
	apptest.Check(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func callState(t *testing.T, session *mcp.ClientSession, tool, arguments string) string {
	t.Helper()
	result, err := session.CallTool(clientContext(t), &mcp.CallToolParams{
		Name: tool, Arguments: json.RawMessage(arguments),
	})
	if err != nil || len(result.Content) != 1 {
		t.Errorf("%s: %+v, %v", tool, result, err)
		return ""
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		t.Errorf("%s: %s", tool, text)
	}
	return text
}

func TestGoClientRunsEveryWebTool(t *testing.T) {
	t.Parallel()
	for door, transport := range stateDoors {
		t.Run(door, func(t *testing.T) {
			session := connectState(t, transport(install(t)))
			ids := agenttest.IDs{}
			for _, step := range agenttest.Tour {
				ids.Check(t, step, callState(t, session, step.Tool, ids.Arguments(step, true)))
			}
			for tool, err := range session.Tools(clientContext(t), nil) {
				apptest.Check(t, err)
				at := slices.IndexFunc(agenttest.Tour, func(step agenttest.Step) bool { return step.Tool == tool.Name })
				if at < 0 || tool.Annotations.ReadOnlyHint == agenttest.Tour[at].Writes() {
					t.Errorf("%s is not in the tour, or is annotated wrongly", tool.Name)
				}
			}
		})
	}
}

func TestStdioAndServeWriteTogether(t *testing.T) {
	t.Parallel()
	const writers, each = 20, 5
	i := install(t)
	i.apply(stateServer)
	server := i.serve()
	doors := []*mcp.ClientSession{
		connectState(t, &mcp.StreamableClientTransport{Endpoint: server.URL + "/rnacos/mcp/state/state-key"}),
		connectState(t, stateDoors["stdio"](i)),
	}
	ids := agenttest.IDs{}
	ids.Check(t, agenttest.Step{Want: `{"session_id":"$session"}`}, callState(t, doors[1], "web_create_session",
		`{"confirm":true}`))
	var writing sync.WaitGroup
	for writer := range writers * len(doors) {
		writing.Go(func() {
			for n := range each {
				callState(t, doors[writer%2], "web_send_message",
					fmt.Sprintf(`{"confirm":true,"session_id":%q,"content":"purr %d %d"}`, ids["session"], writer, n))
				callState(t, doors[writer%2], "web_add_memory",
					fmt.Sprintf(`{"confirm":true,"title":"purr","content":"%d %d"}`, writer, n))
			}
		})
	}
	writing.Wait()
	server.stop(os.Kill)

	want := fmt.Sprintf(`{"count":%d}`, writers*each*len(doors))
	for tool, arguments := range map[string]string{
		"web_get_messages": `{"session_id":"` + ids["session"] + `","limit":1000}`, "web_list_memories": `{}`,
		"web_search_messages": `{"query":"purr","top_k":1000}`,
		"web_search_memories": `{"query":"purr","top_k":1000,"include_repeats":true}`,
	} {
		ids.Check(t, agenttest.Step{Tool: tool, Want: want}, i.run("call", tool, arguments))
	}
	if strings.Contains(server.log(), "call failed") {
		t.Error(server.log())
	}
}
