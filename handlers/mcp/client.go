package mcp

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

var (
	errNoStream = model.Errorf(model.BackendError, "mcp.client_takes_no_stream",
		"the tool needs to reach the client, which does not accept text/event-stream")
	errCannotAsk = model.Errorf(model.BackendError, "mcp.client_cannot_be_asked",
		"the tool needs to ask the client, which takes a session and a revision before %s", wire.Rev20260728)
)

// Revision implements op.Client.
func (r *request) Revision() wire.Revision {
	if r.stateless {
		return wire.Rev20260728
	}
	stated := r.statedRevision()
	if stated != "" { // This spares opening the session id.
		return stated
	}
	return r.handshake().Revision
}

// Capabilities implements op.Client.
func (r *request) Capabilities() jsontext.Value {
	if r.stateless {
		return r.message.Params.Capabilities
	}
	declared := r.handshake().Capabilities
	if declared != nil {
		return declared
	}
	return jsontext.Value("{}")
}

// Notify implements op.Client. A client that takes no stream has declined notifications, so
// they are dropped and its call goes on.
func (r *request) Notify(ctx context.Context, method string, params jsontext.Value) error {
	if r.out == nil {
		return nil
	}
	return r.send(ctx, nil, method, params)
}

// Request implements op.Client.
func (r *request) Request(ctx context.Context, method string, params jsontext.Value) (jsontext.Value, error) {
	if r.stateless || r.sessionID == "" {
		return nil, errCannotAsk
	}
	if r.out == nil {
		return nil, errNoStream
	}
	// Random, so that it differs from the ids of other nodes and of earlier runs.
	id := jsontext.Value(`"` + rand.Text() + `"`)
	name := r.messageKey(id)
	answer := make(chan *wire.Message, 1)
	r.gateway.clientRequests.Store(name, answer)
	defer r.gateway.clientRequests.Delete(name)
	if err := r.send(ctx, id, method, params); err != nil {
		return nil, err
	}

	select {
	case m := <-answer:
		if m.Error != nil {
			return nil, m.Error
		}
		return m.Result, nil
	case <-r.ctx.Done():
		return nil, r.ctx.Err()
	case <-r.out.done():
		return nil, errStreamEnded
	case <-ctx.Done():
		// The client need not answer any more. If it misses this, its answer is ignored.
		_ = r.Notify(r.ctx, "notifications/cancelled", jsontext.Value(`{"requestId":`+string(id)+`}`))
		return nil, ctx.Err()
	}
}

func (p *peer) send(ctx context.Context, id jsontext.Value, method string, params jsontext.Value) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	message, err := wire.Request(id, method, params)
	if err != nil {
		return err
	}
	return p.out.send(wire.Frame{message})
}

// clientRequests holds a channel for each request to a client that awaits its answer, by messageKey.
type clientRequests struct{ sync.Map }

// answer reports whether the request was sent by this process.
func (q *clientRequests) answer(name messageKey, m *wire.Message) bool {
	waiting, asked := q.LoadAndDelete(name)
	if asked {
		waiting.(chan *wire.Message) <- m
	}
	return asked
}
