package upstream

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// maxBacklog is how many notifications wait for a slow client. Further ones are dropped.
	maxBacklog = 4096
	// courtesyTimeout is for messages whose outcome nobody awaits.
	courtesyTimeout = 5 * time.Second
)

var errTimeout = errors.New("timed out")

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
	// Client is nil when no MCP client is behind the request.
	Client op.Client

	// own is the params of a request that Catflap makes for itself.
	own jsontext.Value
}

// call is a request that awaits its response.
type call struct {
	*Request
	session op.Session
	ctx     context.Context
	cancel  context.CancelCauseFunc
	// patience is nil for a call that only its context limits.
	patience *time.Timer
	timeout  time.Duration
	// asking counts the questions that the client is answering, which may take a person's time.
	asking atomic.Int32
	// acknowledged is set for subscriptions/listen.
	acknowledged func()
	wake         chan struct{}

	// The link's mutex guards these.
	id       int64
	backlog  []*wire.Message
	response *wire.Message
	failure  error
}

func newCall(ctx context.Context, r *Request, timeout time.Duration) *call {
	c := &call{Request: r, timeout: timeout, wake: make(chan struct{}, 1)}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	if timeout > 0 {
		c.patience = time.AfterFunc(timeout, func() {
			if c.asking.Load() == 0 {
				c.cancel(errTimeout)
			}
		})
	}
	return c
}

// extend starts the time-out afresh, on a sign of life.
func (c *call) extend(by time.Duration) {
	if c.patience != nil && c.ctx.Err() == nil {
		c.patience.Reset(by)
	}
}

func (c *call) end() {
	if c.cancel(nil); c.patience != nil {
		c.patience.Stop()
	}
}

func (c *call) rouse() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// ask makes a request of Catflap's own.
func (l *link) ask(ctx context.Context, method string, params jsontext.Value) (jsontext.Value, error) {
	response, err := l.exchange(newCall(ctx, &Request{Method: method, own: params}, l.upstream.timeout))
	if err != nil {
		return nil, err
	}
	return response.Result, nil
}

// exchange is do for a call that is made only once.
func (l *link) exchange(c *call) (*wire.Message, error) {
	defer c.end()
	return l.do(c)
}

// do sends a call and returns its result. The server's own refusal is a *wire.Error.
func (l *link) do(c *call) (*wire.Message, error) {
	l.mu.Lock()
	l.lastID++
	id := l.lastID
	c.id, l.calls[id] = id, c
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		delete(l.calls, id)
		l.mu.Unlock()
	}()
	if l.ctx.Err() != nil {
		return nil, &unsentError{context.Cause(l.ctx), true}
	}

	err := l.transport.send(c.ctx, l.encode(c), c)
	var response *wire.Message
	if err == nil {
		response, err = l.await(c)
	}
	switch {
	case err == nil && response.Error != nil:
		return nil, response.Error
	case err == nil:
		return response, nil
	case c.ctx.Err() != nil:
		l.abandon(c)
		return nil, context.Cause(c.ctx)
	default:
		return nil, err
	}
}

// await relays notifications on the caller's own goroutine, so that a slow client delays no other.
func (l *link) await(c *call) (*wire.Message, error) {
	for ended := false; ; {
		l.mu.Lock()
		backlog, response, failure := c.backlog, c.response, c.failure
		c.backlog = nil
		l.mu.Unlock()
		for _, m := range backlog {
			c.relay(m)
		}
		if response != nil || failure != nil {
			return response, failure
		} else if ended {
			return nil, context.Cause(l.ctx)
		}
		select {
		case <-c.wake:
		case <-l.ctx.Done():
			ended = true
		case <-c.ctx.Done():
			return nil, context.Cause(c.ctx)
		}
	}
}

// abandon tells the server that nobody waits for a call any more.
func (l *link) abandon(c *call) {
	_, overHTTP := l.transport.(*streamable)
	if c.Method == "initialize" || c.Method == "server/discover" || (overHTTP && l.lane.era == statelessEra) {
		return
	}
	if l.lane.private() && l.lane.owner.ID == "" {
		l.retire() // Its late log messages would reach the next call on this seat.
	}
	params := wire.WithMember(nil, "requestId", strconv.AppendInt(nil, c.id, 10))
	go func() {
		ctx, cancel := context.WithTimeout(l.ctx, courtesyTimeout)
		defer cancel()
		_ = l.notify(ctx, "notifications/cancelled", params) // The caller has had its answer.
	}()
}

func (l *link) notify(ctx context.Context, method string, params jsontext.Value) error {
	message, err := wire.Request(nil, method, params)
	if err != nil {
		return err
	}
	return l.transport.send(ctx, message, nil)
}

// encode writes a call under an id of the link's own, which is also its progress token: those
// of two clients may be equal.
func (l *link) encode(c *call) []byte {
	theirs := &wire.Params{Raw: c.own, HasOthers: true}
	if c.Client != nil {
		theirs = c.Client.Params()
	}
	id := strconv.AppendInt(nil, c.id, 10)
	out := make([]byte, 0, max(len(theirs.Raw), len(c.Arguments))+384)
	out = append(append(out, `{"jsonrpc":"2.0","id":`...), id...)
	out = append(append(append(out, `,"method":"`...), c.Method...), `","params":{`...)
	out = wire.AppendMember(out, "name", wire.Quote(c.Name))
	out = wire.AppendMember(out, "uri", wire.Quote(c.URI))
	out = wire.AppendMember(out, "ref", c.Ref)
	out = wire.AppendMember(out, "arguments", c.Arguments)
	if theirs.HasOthers {
		for name, value := range wire.Members(theirs.Raw) {
			if c.own != nil || (name != "name" && name != "uri" && name != "ref" && name != "arguments" && name != "_meta") {
				out = wire.AppendMember(out, name, value)
			}
		}
	}
	if theirs.Meta != nil || l.lane.era == statelessEra {
		out = append(l.appendMeta(wire.AppendMember(out, "_meta", jsontext.Value("{")), c, theirs, id), '}')
	}
	return wire.OneLine(append(out, "}}"...))
}

func (l *link) appendMeta(out []byte, c *call, theirs *wire.Params, id jsontext.Value) []byte {
	for name, value := range wire.Members(theirs.Meta) {
		switch name {
		case wire.MetaRevision, wire.MetaCapabilities, wire.MetaClient, wire.MetaLogLevel:
		case "progressToken":
			out = wire.AppendMember(out, name, id)
		default:
			out = wire.AppendMember(out, name, value)
		}
	}
	if l.lane.era == handshakeEra {
		return out
	}
	out = wire.AppendMember(out, wire.MetaRevision, jsontext.Value(`"`+wire.Rev20260728+`"`))
	out = wire.AppendMember(out, wire.MetaClient, l.upstream.pool.identity)
	out = wire.AppendMember(out, wire.MetaLogLevel, wire.Quote(c.session.LogLevel))
	capabilities := theirs.Capabilities
	// A task would be of no use: the methods that follow one up are not relayed.
	const tasks = "io.modelcontextprotocol/tasks"
	if theirs.Revision == "" {
		capabilities = jsontext.Value("{}")
	} else if bytes.Contains(capabilities, []byte(tasks)) {
		capabilities = wire.WithMember(capabilities, "extensions", wire.WithMember(wire.Member(capabilities, "extensions"), tasks, nil))
	}
	return wire.AppendMember(out, wire.MetaCapabilities, capabilities)
}
