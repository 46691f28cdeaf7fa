package mcp

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	maxInterestsPerKey = 16384
	maxInterests       = 32768
	// interestsLast is how long a session without a stream or a call keeps its log level and subscriptions.
	interestsLast = 30 * time.Minute
)

var logLevels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

// interest is what a session of the handshake era has asked to hear from upstreams.
type interest struct {
	logLevel string
	// watches ends each subscription, by URI.
	watches map[string]context.CancelFunc
	usedAt  time.Time
	expiry  *time.Timer
}

// interests holds the sessions that have any. Its quota counts those, and every subscription.
type interests struct {
	mu        sync.Mutex
	quota     quota
	bySession map[sessionKey]*interest
}

func newInterests() *interests {
	return &interests{
		quota: newQuota("log levels and subscriptions", maxInterestsPerKey, maxInterests), bySession: map[sessionKey]*interest{},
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
	g, c, key := r.gateway, r.credential(), r.sessionKey()
	session := op.Session{SessionID: key.id(), Notify: func(method string, params jsontext.Value) {
		if l := g.listeners.of(c, key); l != nil {
			l.post(notice{method, params})
		}
	}}
	g.interests.mu.Lock()
	defer g.interests.mu.Unlock()
	if held := g.interests.bySession[key]; held != nil {
		session.LogLevel, held.usedAt = held.logLevel, time.Now()
	}
	return session
}

func (k sessionKey) id() op.SessionID { return op.SessionID{Key: k.keyID, ID: k.sessionID} }

// changeInterest runs fn on the session's interest, under the lock.
func (r *request) changeInterest(fn func(*interest)) error {
	g, c, key := r.gateway, r.credential(), r.sessionKey()
	g.interests.mu.Lock()
	defer g.interests.mu.Unlock()
	held := g.interests.bySession[key]
	if held == nil {
		if err := g.interests.quota.take(key.keyID); err != nil {
			r.status = http.StatusTooManyRequests
			return r.Revision().Fault("%v", err)
		}
		held = &interest{watches: map[string]context.CancelFunc{}}
		held.expiry = time.AfterFunc(interestsLast, func() { g.expire(c, key) })
		g.interests.bySession[key] = held
	}
	held.usedAt = time.Now()
	fn(held)
	return nil
}

// expire ends a session whose client has left without saying so.
func (g *Gateway) expire(c credential, key sessionKey) {
	listening := g.listeners.of(c, key) != nil
	g.interests.mu.Lock()
	held := g.interests.bySession[key]
	alive := held != nil && g.closing.Err() == nil && (listening || time.Since(held.usedAt) < interestsLast)
	if alive {
		held.expiry.Reset(interestsLast)
	}
	g.interests.mu.Unlock()
	if !alive {
		g.endSession(key)
	}
}

// endSession frees what a session holds at upstreams.
func (g *Gateway) endSession(key sessionKey) {
	g.interests.mu.Lock()
	if held := g.interests.bySession[key]; held != nil {
		held.expiry.Stop()
		for _, stop := range held.watches {
			stop()
		}
		delete(g.interests.bySession, key)
		g.interests.quota.give(key.keyID)
	}
	g.interests.mu.Unlock()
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
	return r.changeInterest(func(held *interest) { held.logLevel = level })
}

func subscribeToResource(r *request) error {
	uri := r.message.Params.URI
	if r.sessionID == "" {
		return wire.Errorf(wire.InvalidRequest, "Invalid Request: resources/subscribe needs a session; send initialize first")
	}
	stop, err := r.watch(uri, r.Session().Notify)
	if err != nil {
		return err
	}
	// The later of two subscriptions to one URI takes the earlier one's place.
	err = r.changeInterest(func(held *interest) { stop, held.watches[uri] = held.watches[uri], stop })
	if stop != nil {
		stop()
	}
	r.reply.write("{}")
	return err
}

func unsubscribeFromResource(r *request) error {
	all, uri := r.gateway.interests, r.message.Params.URI
	all.mu.Lock()
	defer all.mu.Unlock()
	if held := all.bySession[r.sessionKey()]; held != nil && held.watches[uri] != nil {
		held.watches[uri]()
		delete(held.watches, uri)
	}
	r.reply.write("{}")
	return nil
}

// nothing is the result of an errand that has none.
type nothing struct{ op.Output }

func (nothing) AppendJSON(dst []byte) ([]byte, error) { return dst, nil }

// watch follows a resource until stop, across restarts of its upstream and for as long as the key may read it.
func (r *request) watch(uri string, tell func(method string, params jsontext.Value)) (stop context.CancelFunc, err error) {
	g, c, door := r.gateway, r.credential(), r.door
	c.grant = c.grant.Lasting()
	target := r.key.Server.Resource(uri)
	if target == nil {
		return nil, r.unknownResource(uri)
	}
	g.interests.mu.Lock()
	err = g.interests.quota.take(c.keyID)
	g.interests.mu.Unlock()
	if err != nil {
		return nil, r.Revision().Fault("%v", err)
	}
	ctx, stop := context.WithCancel(g.closing)
	context.AfterFunc(ctx, func() {
		g.interests.mu.Lock()
		defer g.interests.mu.Unlock()
		g.interests.quota.give(c.keyID)
	})
	permitted := func() *registry.Target {
		if key := g.current(c); key != nil && ctx.Err() == nil {
			if target := key.Server.Resource(uri); target != nil && key.Caller(door).May(target.Info) {
				return target
			}
		}
		return nil
	}
	watch := target.Upstream.Watch(r, uri, func(params jsontext.Value) {
		if permitted() != nil {
			tell("notifications/resources/updated", params)
		}
	})
	if err := r.guarded(target, func(ctx context.Context) (op.Result, error) { return nothing{}, watch.Start(ctx) }); err != nil {
		stop()
		return nil, err
	}
	go func() {
		defer stop()
		watch.Hold(ctx, func() *upstream.Upstream {
			if target := permitted(); target != nil {
				return target.Upstream
			}
			return nil
		})
	}()
	return stop, nil
}
