package upstream

import (
	"bytes"
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/tracing"
	"github.com/catflap/catflap/handlers/wire"
)

var errNoPrincipal = model.Problemf("upstream.no_principal", "takes no calls from an unknown caller")

// Relay makes a client's request of the upstream. The upstream's own error comes back as a
// *wire.Error, and any other failure as a coded one.
func (u *Upstream) Relay(ctx context.Context, r *Request) (op.Result, error) {
	ctx, span := tracing.Relay(ctx, u.config.Name, r.Method, r.Name)
	defer span.End()
	relayed, err := u.relay(ctx, r)
	refusal, refused := errors.AsType[*wire.Error](err)
	switch {
	case refused:
		span.FailRPC(refusal.Code)
	case err != nil:
		span.Fail(string(model.CodeOf(err)))
	case relayed.IsError():
		span.Fail(string(model.OutcomeToolError))
	}
	return relayed, err
}

func (u *Upstream) relay(ctx context.Context, r *Request) (op.Result, error) {
	needs := requirementsOf(r.Caller, r.Client)
	c := newCall(ctx, r, u.timeout)
	defer c.end()
	c.memory = budget.From(ctx)
	c.queue.Principal = c.memory.Owner()
	c.session = needs.session
	var response *wire.Message
	err := u.use(c.ctx, needs, func(conn *connection) (err error) {
		if err = conn.setLogLevel(c); err == nil {
			response, err = conn.do(c)
		}
		if err == nil {
			response.Result = conn.scrubber.ReplaceBytes(response.Result)
		}
		return err
	})
	refusal, fromServer := errors.AsType[*wire.Error](err)
	if fromServer && refusal.Code == wire.ResourceNotFound && needs.era == wire.StatelessEra {
		refusal.Code = wire.InvalidParams
	}
	switch {
	case err != nil:
		return nil, u.explain(ctx, err)
	case response.Result.Kind() != '{':
		return nil, u.explain(ctx, model.Problemf("upstream.result_not_object", "sent a result that is not an object"))
	case response.Unfinished && needs.era == wire.HandshakeEra:
		return nil, model.Errorf(model.BackendError, "upstream.needs_input",
			"upstream %s needs input from the client, which takes a client of revision %s",
			u.config.Name, wire.Rev20260728)
	}
	return &result{response, r.Method, needs.era == wire.StatelessEra}, nil
}

// use runs fn on a connection, and once more on a new one if the first turns out to have been dead.
func (u *Upstream) use(ctx context.Context, needs requirements, fn func(*connection) error) error {
	if needs.caller == nil || needs.caller.Principal == "" {
		return &unsentError{error: errNoPrincipal}
	}
	if u.hasSettled(needs) {
		needs.session.LogLevel = ""
	}
	for again := true; ; again = false {
		conn, err := u.acquire(ctx, needs)
		if err != nil {
			return &unsentError{error: err}
		}
		conn.usedBy(needs.session.SessionID)
		err = fn(conn)
		conn.noteContact(err)
		unsent, isUnsent := errors.AsType[*unsentError](err)
		// A session outlives a server that cannot be reached for a moment, and so does the state in it.
		if isUnsent && (unsent.stale || !conn.keepsState()) {
			conn.retire()
		}
		_, refused := errors.AsType[*wire.Error](err)
		conn.releaseAfter(err == nil || refused)
		if !isUnsent || !unsent.stale || !again {
			return err
		}
	}
}

// hasSettled reports whether a session that has set a log level may already have state on its
// principal's connection. It stays there, because a private one would start empty.
func (u *Upstream) hasSettled(needs requirements) bool {
	if needs.session.LogLevel == "" || needs.session.ID == "" {
		return false
	}
	u.pool.mu.Lock()
	private := u.connections[u.keyFor(needs)]
	needs.session.LogLevel = ""
	conn := u.connections[u.keyFor(needs)]
	holdsState := conn != nil && conn.connected && conn.personal()
	u.pool.mu.Unlock()
	if private != nil || !holdsState {
		return false
	}
	conn.mu.Lock()
	defer conn.mu.Unlock()
	return conn.mixed || conn.soleUser == needs.session.SessionID
}

// usedBy notes whether the connection has served more than one session; see callFor.
func (conn *connection) usedBy(user op.SessionID) {
	conn.mu.Lock()
	defer conn.mu.Unlock()
	conn.mixed = conn.mixed || user.ID == "" || (conn.soleUser.ID != "" && conn.soleUser != user)
	conn.soleUser = user
}

// setLogLevel sends the server the log level of a call's session, unless other principals share the connection.
func (conn *connection) setLogLevel(c *call) error {
	level := c.session.LogLevel
	if level == "" || !conn.personal() || conn.key.era == wire.StatelessEra {
		return nil
	}
	conn.mu.Lock()
	same := conn.logLevel == level
	conn.mu.Unlock()
	if same || !conn.offers("logging") {
		return nil
	}
	_, err := conn.request(c.ctx, "logging/setLevel", wire.WithMember(nil, "level", wire.Quote(level)))
	if _, refused := errors.AsType[*wire.Error](err); err != nil && !refused {
		return err
	}
	conn.mu.Lock()
	defer conn.mu.Unlock()
	conn.logLevel = level
	return nil
}

// result is an upstream's result without its secrets, plus what a stateless client needs of an older server's.
type result struct {
	response  *wire.Message
	method    string
	stateless bool
}

// Relayed reports whether a result is an upstream's.
func Relayed(r op.Result) bool {
	_, relayed := r.(*result)
	return relayed
}

func (r *result) AppendJSON(dst []byte) ([]byte, error) {
	body := r.response.Result
	// Earlier revisions allow only an object here, and the content says the same in text.
	if !r.stateless && r.response.Typed && bytes.Contains(body, []byte(`"structuredContent"`)) &&
		wire.Member(body, "structuredContent").Kind() != '{' {
		body = wire.WithMember(body, "structuredContent", nil)
	}
	if !r.stateless || r.response.Typed {
		return append(dst, body...), nil
	}
	if r.method == "resources/read" {
		body = wire.WithMember(body, "ttlMs", jsontext.Value("0"))
		body = wire.WithMember(body, "cacheScope", jsontext.Value(`"private"`))
	}
	dst = append(dst, bytes.TrimSpace(body[:len(body)-1])...)
	return append(wire.AppendMember(dst, "resultType", jsontext.Value(`"complete"`)), '}'), nil
}

// Body and SetBody implement op.RelayedResult.
func (r *result) Body() jsontext.Value { return r.response.Result }

func (r *result) SetBody(body jsontext.Value) { r.response.Result = body }

func (r *result) IsError() bool { return r.response.IsError }
func (*result) Release()        {}

// tool is a tool of an upstream, under the name that info gives it.
type tool struct {
	upstream *Upstream
	info     *op.Info
	name     string
}

// Tool makes a tool that calls the upstream's tool of that name.
func (u *Upstream) Tool(info *op.Info, name string) op.Tool { return &tool{u, info, name} }

func (t *tool) Info() *op.Info { return t.info }

func (t *tool) Run(ctx context.Context, call *op.Call) (op.Result, error) {
	return t.upstream.Relay(ctx, &Request{
		Method: "tools/call", Name: t.name, Arguments: call.Arguments,
		Schema: t.info.Schema.JSON(), Caller: call.Caller, Client: call.Client, Header: call.Header,
	})
}
