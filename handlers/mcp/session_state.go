package mcp

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	maxStatesPerKey = 16384
	maxStates       = 32768
	// stateTTL is how long a session without a stream or a call keeps its log level and subscriptions.
	stateTTL = 30 * time.Minute
)

var logLevels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

// sessionState is the log level and the subscriptions of a session of the handshake era.
type sessionState struct {
	logLevel string
	// watches ends each subscription, by URI.
	watches map[string]context.CancelFunc
	usedAt  time.Time
	expiry  *time.Timer
}

// sessionStates holds the sessions that have set either. Its quota counts those, and every subscription.
type sessionStates struct {
	mu        sync.Mutex
	quota     quota
	bySession map[sessionKey]*sessionState
}

func newSessionStates() *sessionStates {
	return &sessionStates{
		quota:     newQuota("log levels and subscriptions", maxStatesPerKey, maxStates),
		bySession: map[sessionKey]*sessionState{},
	}
}

// Params implements op.Client.
func (r *request) Params() *wire.Params { return &r.message.Params }

// Session implements op.Client.
func (r *request) Session() op.Session {
	if r.stateless || r.sessionID == "" {
		level := wire.Text(wire.Member(r.message.Params.Meta, wire.MetaLogLevel))
		return op.Session{SessionID: op.SessionID{Key: r.key.ID}, LogLevel: level}
	}
	g := r.gateway
	c := r.credential()
	key := r.sessionKey()
	session := op.Session{SessionID: key.id(), Notify: func(method string, params jsontext.Value) {
		l := g.listeners.oneOf(c, key)
		if l != nil {
			l.post(notification{method, params})
		}
	}}
	g.states.mu.Lock()
	defer g.states.mu.Unlock()
	if state := g.states.bySession[key]; state != nil {
		session.LogLevel = state.logLevel
		state.usedAt = time.Now()
	}
	return session
}

func (k sessionKey) id() op.SessionID { return op.SessionID{Key: k.keyID, ID: k.sessionID} }

// changeInterest runs fn on the session's state, under the lock.
func (r *request) changeInterest(fn func(*sessionState)) error {
	g := r.gateway
	c := r.credential()
	key := r.sessionKey()
	g.states.mu.Lock()
	defer g.states.mu.Unlock()
	state := g.states.bySession[key]
	if state == nil {
		if err := g.states.quota.take(key.keyID); err != nil {
			r.status = http.StatusTooManyRequests
			return r.Revision().Fault("%v", err)
		}
		state = &sessionState{watches: map[string]context.CancelFunc{}}
		state.expiry = time.AfterFunc(stateTTL, func() { g.expire(c, key) })
		g.states.bySession[key] = state
	}
	state.usedAt = time.Now()
	fn(state)
	return nil
}

// expire ends a session whose client has left without saying so.
func (g *Gateway) expire(c credential, key sessionKey) {
	inUse := g.listeners.oneOf(c, key) != nil || g.Catalog.SessionInUse(key.id())
	g.states.mu.Lock()
	state := g.states.bySession[key]
	alive := state != nil && g.closing.Err() == nil && (inUse || time.Since(state.usedAt) < stateTTL)
	if alive {
		state.expiry.Reset(stateTTL)
	}
	g.states.mu.Unlock()
	if !alive {
		g.endSession(key)
	}
}

// endSession frees what a session holds at upstreams.
func (g *Gateway) endSession(key sessionKey) {
	g.states.mu.Lock()
	if state := g.states.bySession[key]; state != nil {
		state.expiry.Stop()
		for _, stop := range state.watches {
			stop()
		}
		delete(g.states.bySession, key)
		g.states.quota.give(key.keyID)
	}
	g.states.mu.Unlock()
	g.Catalog.EndSession(key.id())
}

func setLogLevel(r *request) error {
	r.reply.write("{}")
	if r.sessionID == "" || !r.key.Server.Federates() {
		return nil
	}
	level := wire.Text(wire.Member(r.message.Params.Raw, "level"))
	if !slices.Contains(logLevels, level) {
		return wire.Errorf(wire.InvalidParams, "Invalid params: level should be one of %v", logLevels)
	}
	return r.changeInterest(func(state *sessionState) { state.logLevel = level })
}

func subscribeToResource(r *request) error {
	uri := r.message.Params.URI
	if r.sessionID == "" {
		return wire.Errorf(wire.InvalidRequest,
			"Invalid Request: resources/subscribe needs a session; send initialize first")
	}
	stop, err := r.watch(uri, r.Session().Notify)
	if err != nil {
		return err
	}
	// The later of two subscriptions to one URI takes the earlier one's place.
	err = r.changeInterest(func(state *sessionState) { stop, state.watches[uri] = state.watches[uri], stop })
	if stop != nil {
		stop()
	}
	r.reply.write("{}")
	return err
}

func unsubscribeFromResource(r *request) error {
	all := r.gateway.states
	uri := r.message.Params.URI
	all.mu.Lock()
	defer all.mu.Unlock()
	if state := all.bySession[r.sessionKey()]; state != nil && state.watches[uri] != nil {
		state.watches[uri]()
		delete(state.watches, uri)
	}
	r.reply.write("{}")
	return nil
}

// emptyResult adds nothing to the reply.
type emptyResult struct{ op.Output }

func (emptyResult) AppendJSON(dst []byte) ([]byte, error) { return dst, nil }

// watch follows a resource until the returned function is called, across restarts of its upstream
// and for as long as the key may read it.
func (r *request) watch(uri string, notify func(method string, params jsontext.Value)) (context.CancelFunc, error) {
	g := r.gateway
	c := r.credential()
	door := r.door
	c.grant = c.grant.Lasting()
	target := r.key.Server.Resource(uri)
	if target == nil {
		return nil, r.unknownResource(uri)
	}
	g.states.mu.Lock()
	err := g.states.quota.take(c.keyID)
	g.states.mu.Unlock()
	if err != nil {
		return nil, r.Revision().Fault("%v", err)
	}
	ctx, stop := context.WithCancel(g.closing)
	context.AfterFunc(ctx, func() {
		g.states.mu.Lock()
		defer g.states.mu.Unlock()
		g.states.quota.give(c.keyID)
	})
	permitted := func() *catalog.Target {
		key := g.current(c)
		if key != nil && ctx.Err() == nil {
			target := key.Server.Resource(uri)
			if target != nil && key.Caller(door).May(target.Info) {
				return target
			}
		}
		return nil
	}
	watch := target.Upstream.Watch(r.key.Caller(door), r, uri, func(params jsontext.Value) {
		if permitted() != nil {
			notify("notifications/resources/updated", params)
		}
	})
	start := func(ctx context.Context) (op.Result, error) { return emptyResult{}, watch.Start(ctx) }
	if err := r.guarded(target, start); err != nil {
		stop()
		return nil, err
	}
	go func() {
		defer stop()
		watch.Hold(ctx, func() *upstream.Upstream {
			target := permitted()
			if target != nil {
				return target.Upstream
			}
			return nil
		})
	}()
	return stop, nil
}
