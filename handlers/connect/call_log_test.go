package connect_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

const diaryConfig = `
connections: [{name: git, per: %s, origins: [%[2]q], token: {}}]
toolSpecs: [{name: page}, {name: refused}]
upstreams: [{name: diary, url: %[2]s/mcp, connection: git}]
servers:
  - uniqueKey: team
    logBodies: true
    access: [{group: eng, scopes: [tools.call, web.read]}]
    tools:
      - {toolName: page, routeRule: {url: %[2]s/page, connection: git}}
      - {toolName: refused, routeRule: {url: %[2]s/refused, connection: git}}
      - {upstream: diary}
    overrides: [{tool: page, as: renamed}]
`

// startDiary runs an API and an upstream that say "dear diary" in every result and every error.
func startDiary(t *testing.T) string {
	const words = "dear diary"
	server := mcp.NewServer(&mcp.Implementation{Name: "diary"}, nil)
	for name, isError := range map[string]bool{"read": false, "fail": true} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]string{"type": "object"}},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: words}}, IsError: isError}, nil
			})
	}
	server.AddPrompt(&mcp.Prompt{Name: "brief"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: words}
	})
	server.AddResource(&mcp.Resource{Name: "today", URI: "diary://today"},
		func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: words}}}, nil
		})
	routes := http.NewServeMux()
	routes.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	routes.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, words) })
	routes.HandleFunc("/refused", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, words, http.StatusConflict) })
	backend := httptest.NewServer(routes)
	t.Cleanup(backend.Close)
	t.Cleanup(backend.CloseClientConnections)
	return backend.URL
}

// loggedCalls waits for a number of calls to the server team, and returns each with its bodies.
func loggedCalls(t *testing.T, app *apptest.App, count int) (logged []string) {
	var list system.ListCalls
	list.Server = "team"
	eventually(t, "the calls are logged", func() bool { return len(apptest.Do(app, list).Calls) == count })
	for _, call := range apptest.Do(app, list).Calls {
		whole := apptest.Do(app, system.GetCall{ID: call.ID}).Call
		logged = append(logged, fmt.Sprint(whole, whole.Reason))
	}
	return logged
}

func TestTheLogKeepsNothingFromAPersonsOwnAccount(t *testing.T) {
	requests := [][2]string{
		{"tools/call", `{"name":"renamed","arguments":{"q":"dear diary"}}`}, {"tools/call", `{"name":"refused"}`},
		{"tools/call", `{"name":"read"}`}, {"tools/call", `{"name":"fail"}`},
		{"prompts/get", `{"name":"brief"}`}, {"resources/read", `{"uri":"diary://today"}`},
	}
	for _, per := range []model.Per{model.PerPerson, model.PerTeam} {
		url := startDiary(t)
		app := apptest.Start(t)
		app.Apply(fmt.Sprintf(diaryConfig, per, url))
		alice := newPerson(t, app, "alice")
		want := "dear diary"
		if per == model.PerPerson {
			do(alice, connect.SetToken{Ref: git, Token: aliceToken})
			want = "!dear diary"
		} else {
			apptest.Do(app, connect.SetToken{Ref: git, Token: aliceToken})
		}
		for _, request := range requests {
			holds(t, app.RPC("team", alice.key, request[0], request[1]).Body, "dear diary")
		}
		logged := loggedCalls(t, app, len(requests))
		for _, call := range logged {
			holds(t, call, want)
		}
		holds(t, strings.Join(logged, "\n"), "409 Conflict")
	}
}

func TestTheLogDoesNotQuoteAPersonsArgumentsToABuiltinTool(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`servers: [{uniqueKey: team, access: [{group: eng, scopes: [tools.call, web.write]}], tools: [{builtin: "*"}]}]`)
	newPerson(t, app, "alice")
	key := apptest.Do(app, registry.CreateKey{
		ServerRef:     registry.ServerRef{Server: "team"},
		KeyDefinition: registry.KeyDefinition{Name: "writer", User: "alice", Scopes: model.Scopes{model.WebWrite}},
	})
	calls := map[string]string{
		"import_files":       `{"files":[{"name":"diary.json","text":"{"}],"confirm":true}`,
		"web_create_session": `{"character_id":"diary","confirm":true}`,
	}
	for tool, arguments := range calls {
		refusal, _ := app.CallTool("team", key.Secret, tool, arguments)
		holds(t, refusal, "diary")
	}
	for _, call := range loggedCalls(t, app, len(calls)) {
		holds(t, call, "!diary", "only to the person")
	}
}
