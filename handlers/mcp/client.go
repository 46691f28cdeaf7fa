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
	errNoWayBack = model.Errorf(model.BackendError,
		"mcp.tool_needs_reach_client", "the tool needs to reach the client, which does not accept text/event-stream")
	errCannotAsk = model.Errorf(model.BackendError,
		"mcp.tool_needs_ask_client", "the tool needs to ask the client, which takes a session and a revision before %s", wire.Rev20260728)
)

// Revision implements op.Client.
func (r *request) Revision() wire.Revision {
	if r.stateless {
		return wire.Rev20260728
	}
	if stated := r.statedRevision(); stated != "" { // This spares opening the session id.
		return stated
	}
	return r.handshake().Revision
}

// Capabilities implements op.Client.
func (r *request) Capabilities() jsontext.Value {
	if r.stateless {
		return r.message.Params.Capabilities
	}
	if declared := r.handshake().Capabilities; declared != nil {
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
	return r.tell(ctx, nil, method, params)
}

// Request implements op.Client.
func (r *request) Request(ctx context.Context, method string, params jsontext.Value) (jsontext.Value, error) {
	if r.stateless || r.sessionID == "" {
		return nil, errCannotAsk
	}
	if r.out == nil {
		return nil, errNoWayBack
	}
	// Random, so that it differs from the ids of other nodes and of earlier runs.
	id := jsontext.Value(`"` + rand.Text() + `"`)
	name, answer := r.messageKey(id), make(chan *wire.Message, 1)
	r.gateway.questions.Store(name, answer)
	defer r.gateway.questions.Delete(name)
	if err := r.tell(ctx, id, method, params); err != nil {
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
	case <-r.out.deaf():
		return nil, errStreamEnded
	case <-ctx.Done():
		_ = r.Notify(r.ctx, "notifications/cancelled", jsontext.Value(`{"requestId":`+string(id)+`}`)) // A courtesy.
		return nil, ctx.Err()
	}
}

func (p *peer) tell(ctx context.Context, id jsontext.Value, method string, params jsontext.Value) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	message, err := wire.Request(id, method, params)
	if err != nil {
		return err
	}
	return p.out.send(wire.Frame{message})
}

// questions holds a channel for each request to a client that awaits its answer, by messageKey.
type questions struct{ sync.Map }

// answer reports whether the question was asked here.
func (q *questions) answer(name messageKey, m *wire.Message) bool {
	waiting, asked := q.LoadAndDelete(name)
	if asked {
		waiting.(chan *wire.Message) <- m
	}
	return asked
}
