package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/handlers/apptest"
)

const (
	echoPath      = "/rnacos/mcp/echo/echo-key"
	echoSSEPath   = "/rnacos/mcp/sse/echo/echo-key"
	echoArguments = `{"region":"东京"}`
	clientsDir    = "testdata/clients"
)

// installEcho publishes a server whose one tool, echo, is an HTTP API that answers with its request.
func installEcho(t *testing.T, env ...string) *installation {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	}))
	t.Cleanup(api.Close)
	i := install(t, env...)
	i.apply(`
toolSpecs:
  - {name: echo, description: Echoes, inputSchema: {type: object, properties: {region: {type: string, x-mcp-header: Region}}}}
servers:
  - uniqueKey: echo
    name: echo
    keys: [{name: test, secret: echo-key}]
    tools: [{toolName: echo, routeRule: {url: "` + api.URL + `", method: POST}}]
`)
	return i
}

// sighting is what a client saw of that server.
type sighting struct {
	Revision string   `json:"revision"`
	Tools    []string `json:"tools"`
	Text     string   `json:"text"`
	Errors   []string `json:"errors"`
}

func (s sighting) check(t *testing.T, revision string) {
	t.Helper()
	if !strings.HasPrefix(s.Revision, revision) || !slices.Equal(s.Tools, []string{"echo"}) ||
		s.Text != echoArguments || len(s.Errors) > 0 {
		t.Errorf("in revision %s the client saw %+v", revision, s)
	}
}

func clientContext(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func runScript(t *testing.T, program, script string, args ...string) (seen sighting) {
	t.Helper()
	command := exec.CommandContext(clientContext(t), program, append([]string{filepath.Join(clientsDir, script)},
		args...)...)
	command.Stderr = t.Output()
	output, err := command.Output()
	apptest.Check(t, err)
	apptest.Check(t, json.Unmarshal(output, &seen))
	return seen
}

func TestGoClient(t *testing.T) {
	t.Parallel()
	i := installEcho(t)
	server := i.serve()
	for name, transport := range map[string]func() mcp.Transport{
		"http":  func() mcp.Transport { return &mcp.StreamableClientTransport{Endpoint: server.URL + echoPath} },
		"sse":   func() mcp.Transport { return &mcp.SSEClientTransport{Endpoint: server.URL + echoSSEPath} },
		"stdio": func() mcp.Transport { return &mcp.CommandTransport{Command: i.command("stdio", "echo")} },
	} {
		for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
			t.Run(name+" "+revision, func(t *testing.T) {
				ctx := clientContext(t)
				changed := make(chan struct{}, 8)
				client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
					ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {
						changed <- struct{}{}
					},
				})
				session, err := client.Connect(ctx, transport(), &mcp.ClientSessionOptions{ProtocolVersion: revision})
				apptest.Check(t, err)
				defer session.Close()
				list, err := session.ListTools(ctx, nil)
				apptest.Check(t, err)
				result, err := session.CallTool(ctx, &mcp.CallToolParams{
					Name: "echo", Arguments: map[string]string{"region": "东京"},
				})
				apptest.Check(t, err)
				seen := sighting{
					Revision: session.InitializeResult().ProtocolVersion,
					Text:     result.Content[0].(*mcp.TextContent).Text,
				}
				for _, tool := range list.Tools {
					seen.Tools = append(seen.Tools, tool.Name)
				}
				seen.check(t, revision)

				if revision < "2025-11-25" {
					return // One revision of each era is enough for what follows.
				}
				for _, enabled := range []string{"false", "true"} {
					i.run("call", "registry_set_switch", `{"server":"echo","tool":"echo","enabled":`+enabled+`}`)
					select {
					case <-changed:
					case <-ctx.Done():
						t.Fatal("the client was not told that the tools changed")
					}
				}
			})
		}
	}
}

func needTypeScript(t *testing.T) {
	_, err := exec.LookPath("node")
	apptest.Need(t, "Node.js", err)
	_, err = os.Stat(filepath.Join(clientsDir, "node_modules"))
	apptest.Need(t, "npm install in "+clientsDir, err)
}

func TestTypeScriptClients(t *testing.T) {
	t.Parallel()
	needTypeScript(t)
	i := installEcho(t)
	server := i.serve()
	// The 1.x client does not tell which revision it agreed on.
	for sdk, revision := range map[string]string{"v1": "", "v2": "2025-11-25", "v2-auto": "2026-07-28"} {
		for transport, target := range map[string][]string{
			"http": {server.URL + echoPath}, "sse": {server.URL + echoSSEPath},
			"stdio": {binary, "stdio", "--data", i.dir, "echo"},
		} {
			t.Run(sdk+" "+transport, func(t *testing.T) {
				runScript(t, "node", "client.mjs", append([]string{sdk, transport, "echo", echoArguments},
					target...)...).check(t, revision)
			})
		}
	}
}

func TestPythonClient(t *testing.T) {
	t.Parallel()
	apptest.Need(t, "Python with the mcp package", exec.CommandContext(t.Context(), "python3", "-c",
		"import mcp").Run())
	runScript(t, "python3", "client.py", "echo", echoArguments, installEcho(t).serve().URL+echoPath).check(t, "2025-")
}
