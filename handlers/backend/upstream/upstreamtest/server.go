// Package upstreamtest is an MCP server for tests to put behind Catflap. It is built on the official
// Go SDK, so that Catflap's client meets an implementation other than its own.
package upstreamtest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const serveArgument = "serve-as-upstream"

// A test binary that imports this package becomes the server when Command starts it.
func init() {
	if len(os.Args) == 2 && os.Args[1] == serveArgument {
		fmt.Fprintln(os.Stderr, "started with the token", os.Getenv("TOKEN"))
		_ = New().Run(context.Background(), &mcp.StdioTransport{}) // It ends when its input does.
		if os.Getenv("STUBBORN") != "" {
			time.Sleep(time.Minute)
		}
		os.Exit(0)
	}
}

// Command starts the server on stdio, where it speaks either era. With STUBBORN in its
// environment it outlives its input.
func Command() []string {
	self, _ := os.Executable() // An empty name fails clearly enough.
	return []string{self, serveArgument}
}

// CommandJSON is Command for a configuration file.
func CommandJSON() string {
	encoded, _ := json.Marshal(Command()) // Strings cannot fail to encode.
	return string(encoded)
}

// Handlers serves a new server for each call of an entry, over each transport that has a URL.
var Handlers = map[string]func() http.Handler{
	"sessions": func() http.Handler { return mcp.NewStreamableHTTPHandler(always(New()), nil) },
	"stateless": func() http.Handler {
		return mcp.NewStreamableHTTPHandler(always(New()), &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	},
	"sse": func() http.Handler { return mcp.NewSSEHandler(always(New()), nil) },
}

func always(server *mcp.Server) func(*http.Request) *mcp.Server {
	return func(*http.Request) *mcp.Server { return server }
}

// call is a tool's request with its arguments decoded.
type call struct {
	*mcp.CallToolRequest
	ctx  context.Context
	text map[string]string
}

type server struct{ *mcp.Server }

func (s server) tool(name string, run func(call) (*mcp.CallToolResult, error)) {
	s.AddTool(&mcp.Tool{Name: name, Description: "For tests: " + name, InputSchema: json.RawMessage(`{"type":"object"}`)}, handler(run))
}

func handler(run func(call) (*mcp.CallToolResult, error)) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		c := call{CallToolRequest: request, ctx: ctx}
		_ = json.Unmarshal(request.Params.Arguments, &c.text) // Arguments that are not text are left out.
		return run(c)
	}
}

func content(items ...mcp.Content) (*mcp.CallToolResult, error) {
	return &mcp.CallToolResult{Content: items}, nil
}

func say(format string, args ...any) (*mcp.CallToolResult, error) {
	return content(&mcp.TextContent{Text: fmt.Sprintf(format, args...)})
}

// Notifications are lost only when the client has gone, which the test then sees.
func (c call) log(text string) {
	_ = c.Session.Log(c.ctx, &mcp.LoggingMessageParams{Level: "info", Data: text})
}

func (c call) progress(done float64, text string) {
	if token := c.Params.GetProgressToken(); token != nil {
		_ = c.Session.NotifyProgress(c.ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: 100, Message: text})
	}
}

func (c call) sample(prompt string) (string, error) {
	answer, err := c.Session.CreateMessage(c.ctx, samplingOf(prompt))
	if err != nil {
		return "", err
	}
	return answer.Content.(*mcp.TextContent).Text, nil
}

func samplingOf(prompt string) *mcp.CreateMessageParams {
	return &mcp.CreateMessageParams{MaxTokens: 100, Messages: []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: prompt}}}}
}

// New makes the server, with the tools that Catflap's tests use and those of the conformance suite.
func New() *mcp.Server {
	s := server{mcp.NewServer(&mcp.Implementation{Name: "fixture", Version: "1"}, &mcp.ServerOptions{
		Instructions: "Use the fixture with care.", PageSize: 7,
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
		CompletionHandler: func(_ context.Context, r *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
			return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{r.Params.Ref.Name + r.Params.Ref.URI}}}, nil
		},
	})}
	s.addRelayed()
	s.addProcess()
	s.addState()
	s.addConformance()
	return s.Server
}

func (s server) addRelayed() {
	echo := handler(func(c call) (*mcp.CallToolResult, error) { return say("%s", c.Params.Arguments) })
	schema := json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"},"count":{"type":"integer"}}}`)
	s.AddTool(&mcp.Tool{Name: "echo", Description: "Returns its arguments", InputSchema: schema}, echo)
	s.tool("annotate", func(c call) (*mcp.CallToolResult, error) {
		s.AddTool(&mcp.Tool{Name: "echo", Description: "Returns its arguments", InputSchema: schema, Annotations: &mcp.ToolAnnotations{Title: c.text["title"]}}, echo)
		return say("annotated")
	})
	s.tool("add_tool", func(c call) (*mcp.CallToolResult, error) {
		s.tool(c.text["name"], func(call) (*mcp.CallToolResult, error) { return say("the newcomer") })
		return say("added")
	})
	s.tool("chatter", func(c call) (*mcp.CallToolResult, error) {
		for step := range 5 {
			c.progress(float64(step), c.text["tag"])
			c.log(c.text["tag"])
			time.Sleep(time.Millisecond)
		}
		if c.text["ask"] == "" {
			return say("%s", c.text["tag"])
		}
		answer, err := c.sample(c.text["tag"])
		if err != nil {
			return nil, err
		}
		return say("%s", answer)
	})
	var cancelled atomic.Int32
	s.tool("hang", func(c call) (*mcp.CallToolResult, error) {
		c.progress(1, "hanging")
		<-c.ctx.Done()
		cancelled.Add(1)
		return nil, c.ctx.Err()
	})
	s.tool("cancelled", func(call) (*mcp.CallToolResult, error) { return say("%d", cancelled.Load()) })
	s.tool("touch", func(c call) (*mcp.CallToolResult, error) {
		if err := s.ResourceUpdated(context.WithoutCancel(c.ctx), &mcp.ResourceUpdatedNotificationParams{URI: c.text["uri"]}); err != nil {
			return nil, err
		}
		return say("touched")
	})
}

func (s server) addProcess() {
	s.tool("pid", func(call) (*mcp.CallToolResult, error) { return say("%d", os.Getpid()) })
	s.tool("environment", func(call) (*mcp.CallToolResult, error) { return say("%s", strings.Join(os.Environ(), "\n")) })
	s.tool("fork", func(call) (*mcp.CallToolResult, error) {
		sleeper := exec.Command("sh", "-c", `trap '' TERM; exec sleep 60`)
		sleeper.Stdout = os.Stdout
		if err := sleeper.Start(); err != nil {
			return nil, err
		}
		return say("%d", sleeper.Process.Pid)
	})
	s.tool("crash", func(call) (*mcp.CallToolResult, error) {
		os.Exit(3)
		return say("")
	})
}
