package mcp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/tracing"
	"github.com/catflap/catflap/handlers/wire"
)

// peer is the client behind some messages, as its transport has established it.
type peer struct {
	gateway   *Gateway
	key       *catalog.LiveKey
	door      model.Door
	sessionID string
	// agreed is the handshake, where the transport keeps it. Otherwise the session id may hold it.
	agreed *handshake
	// header is nil on stdio.
	header http.Header
	// suffix is catalog.Suffix if a client with a token has put that after the server's URL.
	suffix string
	// out is nil for a client that can receive nothing but the reply.
	out sender
}

// sender carries messages to one client. Any goroutine may use it.
type sender interface {
	send(message wire.Frame) error
	keepAlive() error
	// done is closed once the client can no longer send an answer.
	done() <-chan struct{}
}

// request is one message that needs a reply. It is also the op.Client of the tool that it calls.
type request struct {
	*peer
	message *wire.Message
	reply   reply
	memory  budget.Lease
	// stateless is set for the era that began with revision 2026-07-28.
	stateless bool
	method    method
	// failure is set when the request is refused, and status if HTTP has one for that.
	failure *wire.Error
	status  int

	ctx      context.Context
	cancel   context.CancelCauseFunc
	name     messageKey
	admitted bool
}

// work is the requests of one body, admitted and not yet run. Transports accept bodies in the order
// of their arrival and may run them at once, so that a cancellation never overtakes its request.
type work struct {
	requests []*request
	batch    bool
	// gathered counts the replies of a batch that wait for the rest.
	gathered *budget.Queue
	// unclaimed is set when a cancellation or an answer found no request in this process.
	unclaimed bool
}

// accept acts on notifications and answers, and admits requests.
func (p *peer) accept(ctx context.Context, messages []wire.Message, batch bool) (work, *wire.Error) {
	w := work{batch: batch}
	if batch && (!p.handshake().Revision.Batches() || slices.ContainsFunc(messages, p.statelessMessage)) {
		return w, wire.Errorf(wire.InvalidRequest,
			"Invalid Request: there are no batches after revision %s", wire.Rev20250326)
	}
	if batch {
		w.gathered = &budget.Queue{Principal: p.key.Principal()}
	}
	for i := range messages {
		m := &messages[i]
		switch {
		case m.NeedsReply():
			w.requests = append(w.requests, p.admit(ctx, m))
		case m.Method == "":
			w.unclaimed = !p.gateway.clientRequests.answer(p.messageKey(m.ID), m) || w.unclaimed
		case m.Method == "notifications/cancelled":
			var params struct {
				RequestID jsontext.Value `json:"requestId"`
			}
			if m.Params.Decode(&params) == nil {
				w.unclaimed = !p.gateway.calls.cancel(p.messageKey(params.RequestID)) || w.unclaimed
			}
		}
	}
	return w, nil
}

// statelessMessage decides the era. A version header that is not an earlier revision's counts as
// the new era, whose error for it lists the revisions that would do.
func (p *peer) statelessMessage(m wire.Message) bool {
	stated := p.statedRevision()
	return m.Params.Revision != "" || (stated != "" && (stated.Stateless() || !stated.Supported()))
}

func (p *peer) admit(ctx context.Context, m *wire.Message) *request {
	r := &request{peer: p, message: m, ctx: ctx, stateless: p.statelessMessage(*m), status: http.StatusOK}
	r.memory.Principal = p.key.Principal()
	r.failure = m.Invalid
	if r.failure == nil {
		r.failure = r.checkEra()
	}
	if r.failure != nil {
		r.status = http.StatusBadRequest
		return r
	}
	r.method = methods[m.Method]
	if r.method.run == nil || r.method.era == r.era().Other() {
		r.failure = wire.Errorf(wire.MethodNotFound, "Method not found: %.100s", m.Method)
		return r
	}
	if r.method.listens && r.door == model.DoorHTTP {
		return r // It counts as a stream.
	}
	var err error
	r.ctx, err = p.gateway.calls.admit(ctx, r)
	if err != nil {
		r.failure = r.Revision().Fault("%v", err)
		r.status = http.StatusTooManyRequests
	}
	return r
}

func (r *request) era() wire.Era {
	if r.stateless {
		return wire.StatelessEra
	}
	return wire.HandshakeEra
}

// checkEra checks that a stateless request states its revision and capabilities, and that its
// headers agree with its body.
func (r *request) checkEra() *wire.Error {
	if !r.stateless {
		return nil
	}
	params := &r.message.Params
	mismatch := r.checkVersionHeader()
	if mismatch != nil {
		return mismatch
	}
	asked := cmp.Or(params.Revision, r.statedRevision())
	if asked != wire.Rev20260728 {
		return unsupported(asked)
	}
	mismatch = r.checkRoutingHeaders()
	if mismatch != nil {
		return mismatch
	}
	if params.Revision == "" || params.Capabilities.Kind() != '{' {
		return wire.Errorf(wire.InvalidParams,
			"Invalid params: _meta needs %s and %s", wire.MetaRevision, wire.MetaCapabilities)
	}
	return nil
}

func unsupported(asked wire.Revision) *wire.Error {
	failure := wire.Errorf(wire.UnsupportedVersion, "Unsupported protocol version")
	if asked.Supported() {
		failure.Message += ": " + string(asked) + " starts with initialize, and is not named in _meta"
	}
	failure.Data, _ = json.Marshal(struct { // Strings alone cannot fail to encode.
		Supported []wire.Revision `json:"supported"`
		Requested wire.Revision   `json:"requested"`
	}{slices.DeleteFunc(slices.Clone(wire.Revisions), func(r wire.Revision) bool { return r == asked }), asked},
		jsontext.AllowInvalidUTF8(true))
	return failure
}

// run answers every request. The caller sends the reply and then releases it. That of a batch
// is empty if all of it went to sendEarly.
func (w work) run(sendEarly func(wire.Frame)) (answer *reply, status int) {
	if !w.batch {
		r := w.requests[0]
		r.run()
		return &r.reply, r.status
	}
	return w.runBatch(sendEarly), http.StatusOK
}

// release comes after sending, so that replies which a client is slow to read count against its quota.
func (w work) release(answer *reply) {
	answer.release()
	for _, r := range w.requests {
		r.memory.Release()
		r.gateway.calls.release(r)
	}
	if w.batch {
		w.gathered.Clear()
	}
}

// cancelled reports whether the client has said that it wants no reply.
func (w work) cancelled() bool {
	return !w.batch && errors.Is(context.Cause(w.requests[0].ctx), errCancelledByClient)
}

func (r *request) run() {
	// A stream would be a span without an end, and an unknown method's name is whatever the caller sent.
	if !tracing.On() || r.method.run == nil || r.method.listens {
		r.answer()
		return
	}
	var span tracing.Span
	r.ctx, span = tracing.Serve(r.ctx, r.traced())
	defer span.End()
	r.answer()
	if r.failure != nil {
		span.FailRPC(r.failure.Code)
	}
}

func (r *request) traced() tracing.Request {
	return tracing.Request{
		Method: r.message.Method, Revision: string(r.Revision()), Server: r.key.Server.UniqueKey,
		Header: r.header, Meta: r.message.Params.Meta,
	}
}

func (r *request) answer() {
	if r.failure == nil {
		r.reply.start(wire.ResultStart)
		err := r.method.run(r)
		if err == nil && !r.memory.Hold(len(r.reply.bytes)) {
			err = r.Revision().Fault("%s", budget.ErrNoRoom.Message)
		}
		if err == nil {
			r.reply.bytes = wire.AppendID(r.reply.bytes, r.message.ID)
			return
		}
		r.reply.release()
		var coded bool
		r.failure, coded = errors.AsType[*wire.Error](err)
		if !coded {
			r.gateway.Log.ErrorContext(r.ctx, "MCP request failed", "method", r.message.Method, "cause", err)
			r.failure = r.Revision().Fault("internal error; the server's log has the reason")
		}
	}
	if r.stateless {
		switch r.failure.Code {
		case wire.MethodNotFound:
			r.status = http.StatusNotFound
		case wire.HeaderMismatch, wire.MissingCapability, wire.UnsupportedVersion:
			r.status = http.StatusBadRequest
		}
	}
	r.reply.start("")
	r.reply.bytes = wire.AppendError(r.reply.bytes, r.message.ID, r.failure)
}
