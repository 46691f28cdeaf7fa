package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"
)

func init() {
	roles["upstream"] = serveUpstream
	roles["go-sdk-relay"] = serveRelay
	suites["federated"] = func(l *lab) error {
		call := func(name, transport, revision, path string) scenario {
			return scenario{name: name, goal: 5, start: func() ([]contender, error) {
				return l.federated(transport, revision, path)
			}}
		}
		return l.compare(
			call("200 B call, HTTP upstream, "+oldRevision, "json", oldRevision, "/small"),
			call("200 B call, HTTP upstream, "+newRevision, "json", newRevision, "/small"),
			call("200 B call, HTTP upstream that streams", "events", oldRevision, "/small"),
			call("200 B call, stdio upstream", "stdio", oldRevision, "/small"),
			call("64 KB call, HTTP upstream", "json", oldRevision, "/large"),
			call("64 KB call, stdio upstream", "stdio", oldRevision, "/large"),
		)
	}
}

// federated starts Catflap and the go-sdk relay in front of the same kind of upstream, whose CPU is not counted.
func (l *lab) federated(transport, revision, path string) ([]contender, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	target := []string{self, "upstream", "-", transport, path}
	command, err := json.Marshal(target)
	endpoint := `"command":` + string(command)
	if transport != "stdio" && err == nil {
		var remote server
		remote, err = l.startRole("upstream", nil, transport, path)
		target = []string{"http://" + remote.address}
		endpoint = fmt.Sprintf(`"url":%q`, target[0])
	}
	if err != nil {
		return nil, err
	}
	w := callTool(revision, path)
	ours, err := l.catflapRelay(endpoint, w)
	if err != nil {
		return nil, err
	}
	relay, err := l.startRole("go-sdk-relay", nil, append([]string{revision}, target...)...)
	return []contender{ours, {name: "go-sdk relay", server: relay, connect: w.overHTTP(relay.address, "/mcp")}}, err
}

// catflapRelay is Catflap in front of an upstream, of which endpoint has the URL or command.
func (l *lab) catflapRelay(endpoint string, w work) (contender, error) {
	data, err := l.configure(fmt.Appendf(nil, `{"upstreams":[{"name":"orders",%s}],
		"servers":[{"uniqueKey":%q,"tools":[{"upstream":"orders"}],"keys":[{"name":"full","secret":%q}]}]}`, endpoint,
		serverKey, fullKey))
	if err != nil {
		return contender{}, err
	}
	s, err := l.serveCatflap(data)
	return contender{name: "Catflap", server: s, connect: w.overHTTP(s.address, keyedPath), audit: s.auditCalls}, err
}

// serveRelay is a go-sdk server that validates each call and passes it on through a go-sdk client.
func serveRelay(address string, args []string) error {
	revision := args[0]
	target := args[1:]
	var transport mcp.Transport = &mcp.StreamableClientTransport{
		Endpoint: target[0], HTTPClient: peerClient, DisableStandaloneSSE: true,
	}
	if len(target) > 1 {
		transport = &mcp.CommandTransport{Command: exec.Command(target[0], target[1:]...)}
	}
	identity := &mcp.Implementation{Name: "relay", Version: "1"}
	session, err := mcp.NewClient(identity, nil).Connect(context.Background(), transport,
		&mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		return err
	}
	relay := mcp.NewServer(identity, nil)
	for tool, err := range session.Tools(context.Background(), nil) {
		if err != nil {
			return err
		}
		mcp.AddTool(relay,
			tool,
			func(ctx context.Context, _ *mcp.CallToolRequest, arguments json.RawMessage) (*mcp.CallToolResult, any, error) {
				result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool.Name, Arguments: arguments})
				return result, nil, err
			})
	}
	return (&http.Server{Addr: address, Handler: goSDKHandler(relay), ReadHeaderTimeout: patience}).ListenAndServe()
}

// serveUpstream is an MCP server of both eras with prepared answers, so that it leaves the cores to the gateways.
func serveUpstream(address string, args []string) error {
	transport := args[0]
	answer := upstreamAnswers(replies[args[1]])
	if transport == "stdio" {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			reply := answer(lines.Bytes())
			if reply != nil {
				if _, err := os.Stdout.Write(append(reply, '\n')); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return (&fasthttp.Server{IdleTimeout: time.Hour, Handler: func(call *fasthttp.RequestCtx) {
		reply := answer(call.PostBody())
		switch {
		case !call.IsPost():
			call.SetStatusCode(fasthttp.StatusMethodNotAllowed)
		case reply == nil:
			call.SetStatusCode(fasthttp.StatusAccepted)
		case transport == "events":
			call.Success("text/event-stream", fmt.Appendf(nil, "event: message\ndata: %s\n\n", reply))
		default:
			call.Success("application/json", reply)
		}
	}}).ListenAndServe(address)
}

func upstreamAnswers(text string) func(request []byte) []byte {
	var tools []string
	for i := range 50 {
		tools = append(tools, fmt.Sprintf(`{"name":%q,"description":%q,"inputSchema":%s}`, toolName(i), toolDescription,
			toolSchema))
	}
	results := map[string]string{
		"initialize": `"protocolVersion":"` + oldRevision + `","capabilities":{"tools":{}},"serverInfo":` +
			clientInfo,
		"server/discover": `"supportedVersions":["` + newRevision + `"],"capabilities":{"tools":{}}`,
		"tools/list":      `"tools":[` + strings.Join(tools, ",") + `]`,
		"tools/call":      fmt.Sprintf(`"content":[{"type":"text","text":%q}]`, text),
	}
	return func(request []byte) []byte {
		found := gjson.GetManyBytes(request, "id", "method", "params.arguments.query")
		id := found[0]
		method := found[1].Str
		switch {
		case !id.Exists():
			return nil
		case results[method] == "" || (method == "tools/call" && found[2].Str != "blue kettle"):
			return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"not expected"}}`,
				id.Raw)
		default:
			return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":{"resultType":"complete",%s}}`, id.Raw,
				results[method])
		}
	}
}
