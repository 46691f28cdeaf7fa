package main

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"
)

const (
	oldRevision = "2025-06-18"
	newRevision = "2026-07-28"
	patience    = time.Minute
	clientInfo  = `{"name":"bench","version":"1"}`
	initialize  = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"` + oldRevision +
		`","capabilities":{},"clientInfo":` + clientInfo + `}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	newMeta     = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + newRevision +
		`","io.modelcontextprotocol/clientInfo":` + clientInfo + `,"io.modelcontextprotocol/clientCapabilities":{}}`
)

// work is an MCP request and what its result must be.
type work struct {
	revision, method, tool string
	// bearer, when set, is sent in the Authorization header.
	bearer string
	// params are the members of the request's params.
	params []string
	right  func(result gjson.Result) bool
}

func callTool(revision, path string) work {
	return work{
		revision: revision, method: "tools/call", tool: toolName(0),
		params: []string{`"name":"` + toolName(0) + `"`, `"arguments":` + inputOf(path).arguments},
		right: func(result gjson.Result) bool {
			return !result.Get("isError").Bool() && result.Get("content.0.text").Str == replies[path]
		},
	}
}

func listTools(count int) work {
	return work{revision: oldRevision, method: "tools/list", right: func(result gjson.Result) bool {
		return len(result.Get("tools.#.inputSchema.properties.tags").Array()) == count
	}}
}

// lastID keeps every id the same length, so that one can be written over another.
var lastID atomic.Int64

const firstID = 7_000_000_000

// checked makes an exchange of a way to send a message and get its reply. A reply is parsed and
// checked in full unless, but for its id, it is byte for byte one that was.
func (w work) checked(send func(id, message []byte) ([]byte, error)) exchange {
	params := w.params
	if w.revision == newRevision {
		params = append([]string{newMeta}, params...)
	}
	const opening = `{"jsonrpc":"2.0","id":`
	message := fmt.Appendf(nil, `%s%d,"method":%q,"params":{%s}}`, opening, firstID, w.method,
		strings.Join(params, ","))
	var known []byte
	var idAt int
	return func() error {
		id := strconv.AppendInt(message[len(opening):len(opening)], firstID+lastID.Add(1), 10)
		reply, err := send(id, message)
		if err != nil {
			return err
		}
		copy(known[idAt:], id)
		if known != nil && bytes.Equal(reply, known) {
			return nil
		}
		parsed := gjson.ParseBytes(reply)
		if !gjson.ValidBytes(reply) || parsed.Get("id").Raw != string(id) || !w.right(parsed.Get("result")) {
			return fmt.Errorf("wrong reply: %.400s", reply)
		}
		known = bytes.Clone(reply)
		idAt = bytes.Index(reply, id)
		return nil
	}
}

// httpClient is one keep-alive connection.
type httpClient struct {
	client fasthttp.HostClient
	req    fasthttp.Request
	resp   fasthttp.Response
}

// overTLS goes before the address of a server that speaks HTTPS.
const overTLS = "https://"

// longestIdle is under the five seconds after which some peers close a connection that waits for its turn.
const longestIdle = 4 * time.Second

func newHTTPClient(address, target string) *httpClient {
	host, secure := strings.CutPrefix(address, overTLS)
	p := &httpClient{client: fasthttp.HostClient{
		Addr: host, MaxIdleConnDuration: longestIdle, ReadTimeout: patience,
		IsTLS: secure, TLSConfig: &tls.Config{InsecureSkipVerify: true}, // It only meets the servers started here.
	}}
	if !secure {
		address = "http://" + address
	}
	p.req.SetRequestURI(address + target)
	p.req.Header.SetMethod(http.MethodPost)
	p.req.Header.SetContentType("application/json")
	p.req.Header.Set("Accept", "application/json, text/event-stream")
	return p
}

func (p *httpClient) post(_, message []byte) ([]byte, error) {
	p.req.SetBodyRaw(message)
	if err := p.client.Do(&p.req, &p.resp); err != nil {
		return nil, err
	}
	if p.resp.StatusCode() >= 300 {
		return nil, fmt.Errorf("status %d: %.400s", p.resp.StatusCode(), p.resp.Body())
	}
	if bytes.HasPrefix(p.resp.Header.ContentType(), []byte("text/event-stream")) {
		return lastEventData(p.resp.Body()), nil
	}
	return p.resp.Body(), nil
}

func lastEventData(events []byte) (data []byte) {
	for line := range bytes.Lines(events) {
		if rest, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = bytes.TrimSpace(rest)
		}
	}
	return data
}

// callBuiltin calls a built-in tool, and fails unless its result is ok.
func (p *httpClient) callBuiltin(tool, arguments string) (gjson.Result, error) {
	reply, err := p.post(nil, fmt.Appendf(nil,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments))
	result := gjson.Parse(gjson.GetBytes(reply, "result.content.0.text").Str)
	if err == nil && !result.Get("ok").Bool() {
		err = fmt.Errorf("%s: wrong reply: %.400s", tool, reply)
	}
	return result, err
}

// overHTTP connects by Streamable HTTP, with the handshake and headers of the work's revision.
func (w work) overHTTP(address, target string) func() (exchange, error) {
	return func() (exchange, error) {
		p := newHTTPClient(address, target)
		if w.bearer != "" {
			p.req.Header.Set("Authorization", "Bearer "+w.bearer)
		}
		if w.revision == newRevision {
			p.req.Header.Set("Mcp-Protocol-Version", w.revision)
			p.req.Header.Set("Mcp-Method", w.method)
			p.req.Header.Set("Mcp-Name", w.tool)
			return w.checked(p.post), nil
		}
		if _, err := p.post(nil, []byte(initialize)); err != nil {
			return nil, err
		}
		session := p.resp.Header.Peek("Mcp-Session-Id")
		if len(session) > 0 {
			p.req.Header.SetBytesV("Mcp-Session-Id", session)
		}
		p.req.Header.Set("Mcp-Protocol-Version", w.revision)
		_, err := p.post(nil, []byte(initialized))
		return w.checked(p.post), err
	}
}

func lineScanner(source io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(source)
	lines.Buffer(nil, 16<<20)
	return lines
}

// openStream opens a stream of the 2024 transport. It returns where messages go, and a reader of the next event.
func openStream(address, target string) (endpoint string, event func() ([]byte, error), err error) {
	stream, err := http.Get("http://" + address + target) //nolint:bodyclose // It ends with the server.
	if err != nil {
		return "", nil, err
	}
	lines := lineScanner(stream.Body)
	event = func() ([]byte, error) {
		for lines.Scan() {
			if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
				return bytes.TrimSpace(data), nil
			}
		}
		return nil, fmt.Errorf("the stream ended (%s): %w", stream.Status, cmp.Or(lines.Err(), io.EOF))
	}
	first, err := event()
	return strings.TrimPrefix(string(first), "http://"+address), event, err
}

// overSSE connects by the 2024 transport: a stream for replies, and a POST for each message.
func (w work) overSSE(address, target string) func() (exchange, error) {
	return func() (exchange, error) {
		endpoint, event, err := openStream(address, target)
		if err != nil {
			return nil, err
		}
		p := newHTTPClient(address, endpoint)
		send := func(_, message []byte) ([]byte, error) {
			if _, err := p.post(nil, message); err != nil {
				return nil, err
			}
			return event()
		}
		if _, err := send(nil, []byte(initialize)); err != nil {
			return nil, err
		}
		_, err = p.post(nil, []byte(initialized))
		return w.checked(send), err
	}
}

// overPipes shares one process's stdin and stdout among all connections, matching replies by id.
func (w work) overPipes(stdin io.Writer, stdout io.Reader) (func() (exchange, error), error) {
	lines := lineScanner(stdout)
	if _, err := fmt.Fprintln(stdin, initialize); err != nil || !lines.Scan() {
		return nil, fmt.Errorf("no reply to initialize: %w", cmp.Or(err, lines.Err(), io.EOF))
	}
	var waiting sync.Map // id → chan []byte
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for lines.Scan() {
			if waiter, ok := waiting.LoadAndDelete(gjson.GetBytes(lines.Bytes(), "id").Raw); ok {
				waiter.(chan []byte) <- bytes.Clone(lines.Bytes())
			}
		}
	}()
	_, err := fmt.Fprintln(stdin, initialized)
	return func() (exchange, error) {
		replies := make(chan []byte, 1)
		return w.checked(func(id, message []byte) ([]byte, error) {
			waiting.Store(string(id), replies)
			if _, err := fmt.Fprintf(stdin, "%s\n", message); err != nil {
				return nil, err
			}
			select {
			case reply := <-replies:
				return reply, nil
			case <-ended:
				return nil, io.ErrUnexpectedEOF
			}
		}), nil
	}, err
}
