package upstream

import (
	"bytes"
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// unsentError is a failure of a request that the server cannot have acted on.
type unsentError struct {
	error
	// stale is set when the fault was the link's, so that a new link may do better.
	stale bool
}

func (e *unsentError) Unwrap() error { return e.error }

// Relay makes a client's request of the upstream. The upstream's own error comes back as a
// *wire.Error, and any other failure as a coded one.
func (u *Upstream) Relay(ctx context.Context, r *Request) (op.Result, error) {
	n := needOf(r.Client)
	c := newCall(ctx, r, u.timeout)
	defer c.end()
	c.session = n.session
	var response *wire.Message
	err := u.use(c.ctx, n, func(l *link) (err error) {
		if err = l.setLogLevel(c); err == nil {
			response, err = l.do(c)
		}
		return err
	})
	if refusal, theirs := errors.AsType[*wire.Error](err); theirs && refusal.Code == wire.ResourceNotFound && n.era == statelessEra {
		refusal.Code = wire.InvalidParams
	}
	switch {
	case err != nil:
		return nil, u.explain(ctx, err)
	case response.Result.Kind() != '{':
		return nil, u.explain(ctx, errors.New("sent a result that is not an object"))
	case response.Unfinished && n.era == handshakeEra:
		return nil, model.Errorf(model.BackendError, "upstream.upstream_needs_input_client", "upstream %s needs input from the client, which takes a client of revision %s",
			u.config.Name, wire.Rev20260728)
	}
	return &result{response, r.Method, n.era == statelessEra}, nil
}

// use runs fn on a link, and once more on a new one if the first turns out to have been dead.
func (u *Upstream) use(ctx context.Context, n need, fn func(*link) error) error {
	for again := true; ; again = false {
		l, err := u.acquire(ctx, n)
		if err != nil {
			return &unsentError{error: err}
		}
		l.usedBy(n.session.SessionID)
		err = fn(l)
		unsent, isUnsent := errors.AsType[*unsentError](err)
		if isUnsent {
			l.retire()
		}
		_, refused := errors.AsType[*wire.Error](err)
		l.releaseAfter(err == nil || refused)
		if !isUnsent || !unsent.stale || !again {
			return err
		}
	}
}

func (l *link) usedBy(user op.SessionID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.mixed = l.mixed || user.ID == "" || (l.soleUser.ID != "" && l.soleUser != user)
	l.soleUser = user
}

// setLogLevel brings a private link in line with its owner's wish.
func (l *link) setLogLevel(c *call) error {
	level := c.session.LogLevel
	if level == "" || !l.lane.private() || l.lane.era == statelessEra {
		return nil
	}
	l.mu.Lock()
	same := l.logLevel == level
	l.mu.Unlock()
	if same || !l.offers("logging") {
		return nil
	}
	_, err := l.ask(c.ctx, "logging/setLevel", wire.WithMember(nil, "level", wire.Quote(level)))
	if _, refused := errors.AsType[*wire.Error](err); err != nil && !refused {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.logLevel = level
	return nil
}

// explain says what went wrong, and whether the request may have run.
func (u *Upstream) explain(ctx context.Context, err error) error {
	_, unsent := errors.AsType[*unsentError](err)
	if _, theirs := errors.AsType[*wire.Error](err); theirs && !unsent {
		return err
	}
	outcome := "the call may have run"
	if unsent {
		outcome = "the call was not sent"
	}
	status, refused := errors.AsType[*statusError](err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return model.Errorf(model.Cancelled, "upstream.call_cancelled", "the call was cancelled")
	case errors.Is(err, errTimeout):
		return model.Errorf(model.Timeout, "upstream.upstream_timed_out_limit", "upstream %s timed out (the limit is %s); %s", u.config.Name, u.timeout, outcome)
	case refused:
		return model.Errorf(model.BackendError, "upstream.quoted_too", "%s\n%s", u.describe(err), u.scrubber.Replace(status.body))
	default:
		return model.Errorf(model.BackendError, "upstream.quoted_too_too", "%s; %s", u.describe(err), outcome)
	}
}

// result is an upstream's result, byte for byte, plus what a stateless client needs of an older server's.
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
	if !r.stateless && r.response.Typed && bytes.Contains(body, []byte(`"structuredContent"`)) && wire.Member(body, "structuredContent").Kind() != '{' {
		body = wire.WithMember(body, "structuredContent", nil)
	}
	if !r.stateless || r.response.Typed {
		return append(dst, body...), nil
	}
	if r.method == "resources/read" {
		body = wire.WithMember(wire.WithMember(body, "ttlMs", jsontext.Value("0")), "cacheScope", jsontext.Value(`"private"`))
	}
	dst = append(dst, bytes.TrimSpace(body[:len(body)-1])...)
	return append(wire.AppendMember(dst, "resultType", jsontext.Value(`"complete"`)), '}'), nil
}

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
		Method: "tools/call", Name: t.name, Arguments: call.Arguments, Schema: t.info.Schema.JSON(), Client: call.Client,
	})
}
