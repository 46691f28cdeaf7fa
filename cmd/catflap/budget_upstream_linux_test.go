package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

const loudPath = "/rnacos/mcp/loud/loud-key"

// loudUpstream is an MCP server on either HTTP transport. Its tool huge answers with 15 MiB, and its
// tool chatty reports progress 4,000 times, in 200 KB each.
type loudUpstream struct {
	// streams holds the old SSE transport's, by their endpoints' queries.
	streams sync.Map
	chatted chan struct{}
}

func (u *loudUpstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	body, _ := io.ReadAll(r.Body)
	request := gjson.ParseBytes(body)
	stream, oldSSE := u.streams.Load(r.URL.RawQuery)
	switch {
	case r.Method == http.MethodGet && r.URL.Path == "/sse":
		requests := make(chan gjson.Result, 1000)
		u.streams.Store(r.RemoteAddr, requests)
		fmt.Fprintf(w, "event: endpoint\ndata: /messages?%s\n\n", r.RemoteAddr)
		for http.NewResponseController(w).Flush() == nil {
			select {
			case request := <-requests:
				u.answer(w, request)
			case <-r.Context().Done():
				return
			}
		}
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case !request.Get("id").Exists():
		w.WriteHeader(http.StatusAccepted)
	case oldSSE:
		stream.(chan gjson.Result) <- request
		w.WriteHeader(http.StatusAccepted)
	default:
		u.answer(w, request)
	}
}

func (u *loudUpstream) answer(w io.Writer, request gjson.Result) {
	send := func(parts ...string) {
		_, _ = io.WriteString(w, `data: {"jsonrpc":"2.0",`)
		for _, part := range append(parts, "}\n\n") {
			_, _ = io.WriteString(w, part)
		}
	}
	id := `"id":` + request.Get("id").Raw
	switch request.Get("method").Str + request.Get("params.name").Str {
	case "initialize":
		send(id, `,"result":{"protocolVersion":"2025-03-26","capabilities":{"tools":{}},`,
			`"serverInfo":{"name":"loud","version":"1"}}`)
	case "tools/list":
		send(id, `,"result":{"tools":[{"name":"huge","inputSchema":{"type":"object"}},`,
			`{"name":"chatty","inputSchema":{"type":"object"}}]}`)
	case "tools/callhuge":
		send(id, `,"result":{"content":[{"type":"text","text":"`, hugeText, `"}]}`)
	case "tools/callchatty":
		for range 4000 {
			send(`"method":"notifications/progress","params":{"progress":1,"progressToken":`,
				request.Get("params._meta.progressToken").Raw, `,"message":"`, hugeText[:200_000], `"}`)
		}
		send(id, `,"result":{"content":[{"type":"text","text":"the end"}]}`)
		close(u.chatted)
	default:
		send(id, `,"error":{"code":-32601,"message":"no such method"}`)
	}
}

func installLoud(t *testing.T, transport string) (*installation, *loudUpstream) {
	loud := &loudUpstream{chatted: make(chan struct{})}
	upstream := httptest.NewServer(loud)
	t.Cleanup(upstream.Close)
	i := install(t)
	i.apply(fmt.Sprintf(`
upstreams: [{name: loud, url: "%s/%s", transport: %[2]s, timeout: 5m}]
servers: [{uniqueKey: loud, keys: [{name: test, secret: loud-key}], tools: [{upstream: loud}]}]`,
		upstream.URL, transport))
	return i, loud
}

func TestReliabilityLargeUpstreamReplies(t *testing.T) {
	for _, transport := range []string{"http", "sse"} {
		t.Run(transport, func(t *testing.T) {
			i, _ := installLoud(t, transport)
			paths := i.keysFor("loud", sized(4, 20))
			server := i.serve()
			server.flood(t, paths, sized(24, 100), callOf("huge", "{}"), len(hugeText))
			server.checkLoadPeak(t)
		})
	}
}

func TestReliabilityUnreadProgress(t *testing.T) {
	i, loud := installLoud(t, "sse")
	server := i.serve()
	unread := server.postUnread(t, loudPath, callOf("chatty", `{},"_meta":{"progressToken":"p"}`))
	<-loud.chatted
	server.checkLoadPeak(t)
	events, _ := io.ReadAll(unread) // What it holds is checked next.
	if !strings.Contains(string(events), `"progressToken":"p"`) || !strings.Contains(string(events), "the end") {
		t.Errorf("the client got %d bytes, which lack the first progress or the reply", len(events))
	}
}
