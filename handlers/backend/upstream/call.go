package upstream

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/tracing"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// maxBacklog is how many notifications wait for a slow client. Further ones are dropped.
	maxBacklog = 4096
	// bestEffortTimeout limits a message whose outcome nobody waits for, such as a cancellation.
	bestEffortTimeout = 5 * time.Second
)

var errTimeout = model.Problemf("upstream.timed_out", "timed out")

// Request is one request to an upstream. Its fields replace those members of the client's params;
// the others pass as they are.
type Request struct {
	Method    string
	Name, URI string
	Arguments jsontext.Value
	// Ref is what a completion is for.
	Ref jsontext.Value
	// Schema says which arguments are repeated in headers.
	Schema jsontext.Value
	Caller *op.Caller
	// Client is nil when no MCP client is behind the request.
	Client op.Client
	// Header is the caller's, of which the upstream's ForwardHeaders are passed on.
	Header http.Header

	// ownParams is the params of a request that Catflap makes for itself.
	ownParams jsontext.Value
}

// call is a request that awaits its response.
type call struct {
	*Request
	session op.Session
	ctx     context.Context
	cancel  context.CancelCauseFunc
	// timer enforces the time-out. It is nil for a call that only its context limits.
	timer   *time.Timer
	timeout time.Duration
	// awaitingClient counts the server's requests that the client has yet to answer. Those may wait
	// for a person, so the time-out does not fire meanwhile.
	awaitingClient atomic.Int32
	// acknowledged is set for subscriptions/listen.
	acknowledged func()
	wake         chan struct{}
	// memory, which counts the response, is nil for Catflap's own calls. queue counts the backlog.
	memory *budget.Lease
	queue  budget.Queue

	// The connection's mutex guards these.
	id       int64
	backlog  []queued
	response *wire.Message
	failure  error
}

func newCall(ctx context.Context, r *Request, timeout time.Duration) *call {
	c := &call{Request: r, timeout: timeout, wake: make(chan struct{}, 1)}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	if timeout > 0 {
		c.timer = time.AfterFunc(timeout, func() {
			if c.awaitingClient.Load() == 0 {
				c.cancel(errTimeout)
			}
		})
	}
	return c
}

// extend restarts the time-out, as when the server reports progress.
func (c *call) extend(by time.Duration) {
	if c.timer != nil && c.ctx.Err() == nil {
		c.timer.Reset(by)
	}
}

func (c *call) end() {
	c.cancel(nil)
	if c.timer != nil {
		c.timer.Stop()
	}
}

func (c *call) signal() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// request makes a request that comes from Catflap itself, and not from a client.
func (conn *connection) request(ctx context.Context, method string, params jsontext.Value) (jsontext.Value, error) {
	response, err := conn.doOnce(newCall(ctx, &Request{Method: method, ownParams: params}, conn.upstream.timeout))
	if err != nil {
		return nil, err
	}
	return response.Result, nil
}

// doOnce is do for a call that will not be tried again, and ends the call.
func (conn *connection) doOnce(c *call) (*wire.Message, error) {
	defer c.end()
	return conn.do(c)
}

// do sends a call and returns its result. The server's own refusal is a *wire.Error.
func (conn *connection) do(c *call) (*wire.Message, error) {
	if c.memory != nil {
		conn.payer.add(c.memory.Principal)
	}
	conn.mu.Lock()
	conn.lastID++
	id := conn.lastID
	c.id = id
	conn.calls[id] = c
	conn.mu.Unlock()
	defer func() {
		conn.mu.Lock()
		delete(conn.calls, id)
		c.backlog = nil
		c.queue.Clear()
		conn.mu.Unlock()
	}()
	if conn.ctx.Err() != nil {
		return nil, &unsentError{context.Cause(conn.ctx), true}
	}

	err := conn.transport.send(c.ctx, conn.encode(c), c)
	var response *wire.Message
	if err == nil {
		response, err = conn.await(c)
	}
	switch {
	case err == nil && response.Error != nil:
		return nil, conn.diagnose(c, conn.scrubError(response.Error))
	case err == nil:
		return response, nil
	case c.ctx.Err() != nil:
		conn.abandon(c)
		return nil, context.Cause(c.ctx)
	default:
		return nil, conn.diagnose(c, err)
	}
}

// await relays notifications on the caller's own goroutine, so that a slow client delays no other.
func (conn *connection) await(c *call) (*wire.Message, error) {
	for ended := false; ; {
		conn.mu.Lock()
		backlog := c.backlog
		response := c.response
		failure := c.failure
		c.backlog = nil
		conn.mu.Unlock()
		for i, m := range backlog {
			c.relay(m.Message)
			backlog[i] = queued{}
			c.queue.Remove(m.size)
		}
		if response != nil || failure != nil {
			return response, failure
		}
		if ended {
			return nil, context.Cause(conn.ctx)
		}
		select {
		case <-c.wake:
		case <-conn.ctx.Done():
			ended = true
		case <-c.ctx.Done():
			return nil, context.Cause(c.ctx)
		}
	}
}

// abandon tells the server that nobody waits for a call any more.
func (conn *connection) abandon(c *call) {
	_, overHTTP := conn.transport.(*streamable)
	connecting := c.Method == "initialize" || c.Method == "server/discover"
	if connecting || (overHTTP && conn.key.era == wire.StatelessEra) {
		return
	}
	if conn.key.private() && conn.key.owner.ID == "" {
		conn.retire() // Its late log messages would reach the next call on this slot.
	}
	params := wire.WithMember(nil, "requestId", strconv.AppendInt(nil, c.id, 10))
	go func() {
		ctx, cancel := context.WithTimeout(conn.ctx, bestEffortTimeout)
		defer cancel()
		_ = conn.notify(ctx, "notifications/cancelled", params) // The caller has had its answer.
	}()
}

func (conn *connection) notify(ctx context.Context, method string, params jsontext.Value) error {
	message, err := wire.Request(nil, method, params)
	if err != nil {
		return err
	}
	return conn.transport.send(ctx, message, nil)
}

// encode writes a call with a new id, which is also its progress token. The client's own id and
// token cannot be used, because two clients on one connection may have chosen the same.
func (conn *connection) encode(c *call) []byte {
	params := &wire.Params{Raw: c.ownParams, HasOthers: true}
	if c.Client != nil {
		params = c.Client.Params()
	}
	id := strconv.AppendInt(nil, c.id, 10)
	out := make([]byte, 0, max(len(params.Raw), len(c.Arguments))+384)
	out = append(append(out, `{"jsonrpc":"2.0","id":`...), id...)
	out = append(append(append(out, `,"method":"`...), c.Method...), `","params":{`...)
	out = wire.AppendMember(out, "name", wire.Quote(c.Name))
	out = wire.AppendMember(out, "uri", wire.Quote(c.URI))
	out = wire.AppendMember(out, "ref", c.Ref)
	out = wire.AppendMember(out, "arguments", c.Arguments)
	if params.HasOthers {
		for name, value := range wire.Members(params.Raw) {
			replaced := name == "name" || name == "uri" || name == "ref" || name == "arguments" || name == "_meta"
			if c.ownParams != nil || !replaced {
				out = wire.AppendMember(out, name, value)
			}
		}
	}
	meta := tracing.InMeta(c.ctx, params.Meta)
	if meta != nil || conn.key.era == wire.StatelessEra {
		out = wire.AppendMember(out, "_meta", jsontext.Value("{"))
		out = append(conn.appendMeta(out, c, params, meta, id), '}')
	}
	return wire.OneLine(append(out, "}}"...))
}

func (conn *connection) appendMeta(out []byte, c *call, params *wire.Params, meta, id jsontext.Value) []byte {
	for name, value := range wire.Members(meta) {
		switch name {
		case wire.MetaRevision, wire.MetaCapabilities, wire.MetaClient, wire.MetaLogLevel:
		case "progressToken":
			out = wire.AppendMember(out, name, id)
		default:
			out = wire.AppendMember(out, name, value)
		}
	}
	if conn.key.era == wire.HandshakeEra {
		return out
	}
	out = wire.AppendMember(out, wire.MetaRevision, jsontext.Value(`"`+wire.Rev20260728+`"`))
	out = wire.AppendMember(out, wire.MetaClient, conn.upstream.pool.identity)
	out = wire.AppendMember(out, wire.MetaLogLevel, wire.Quote(c.session.LogLevel))
	capabilities := params.Capabilities
	// A task would be of no use: the methods that follow one up are not relayed.
	const tasks = "io.modelcontextprotocol/tasks"
	if params.Revision == "" {
		capabilities = withApps("")
	} else if bytes.Contains(capabilities, []byte(tasks)) {
		extensions := wire.WithMember(wire.Member(capabilities, "extensions"), tasks, nil)
		capabilities = wire.WithMember(capabilities, "extensions", extensions)
	}
	return wire.AppendMember(out, wire.MetaCapabilities, capabilities)
}
