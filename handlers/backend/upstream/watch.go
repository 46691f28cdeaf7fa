package upstream

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const maxSubscriptions = 1024

var errTooManySubscriptions = model.Problemf("upstream.too_many_subscriptions",
	"is at its limit of %d subscribed resources", maxSubscriptions)

// subscription is a connection's one subscription to a resource, for any number of watchers.
type subscription struct {
	watchers map[*Watch]bool
	// stop closes the stream that a stateless server sends its updates on.
	stop context.CancelFunc
}

// Watch is one client's subscription to a resource.
type Watch struct {
	upstream   *Upstream
	needs      requirements
	uri        string
	updated    func(params jsontext.Value)
	connection *connection
}

// Watch prepares to follow a resource on the connection that the client's calls take. updated must not block.
func (u *Upstream) Watch(caller *op.Caller, client op.Client, uri string, updated func(jsontext.Value)) *Watch {
	needs := requirementsOf(caller, client)
	if needs.session.ID == "" {
		needs.session.LogLevel = "" // With one, it would occupy a private connection that no call could use.
	}
	return &Watch{upstream: u, needs: needs, uri: uri, updated: updated}
}

// Start subscribes. After it has succeeded, the caller must call Hold.
func (w *Watch) Start(ctx context.Context) error {
	u := w.upstream
	limited, cancel := context.WithTimeoutCause(ctx, u.timeout, errTimeout)
	defer cancel()
	err := u.use(limited, w.needs, func(conn *connection) error {
		if err := conn.subscribe(limited, w); err != nil {
			return err
		}
		u.pool.mu.Lock()
		defer u.pool.mu.Unlock()
		conn.users++
		w.connection = conn
		return nil
	})
	if err != nil {
		return u.explain(ctx, err)
	}
	return nil
}

// Hold keeps the subscription until ctx ends. When its connection ends, it subscribes again at the
// upstream that current returns, and gives up if that is nil.
func (w *Watch) Hold(ctx context.Context, current func() *Upstream) {
	for {
		select {
		case <-ctx.Done():
		case <-w.connection.retired:
		}
		w.connection.unsubscribe(w)
		w.connection.releaseAfter(false)
		for wait := shortBackoff / 4; ; wait = min(2*wait, maxBackoff) {
			if !pause(ctx, wait) {
				return
			}
			w.upstream = current()
			if w.upstream == nil {
				return
			}
			if w.Start(ctx) == nil {
				break
			}
		}
	}
}

func (conn *connection) subscribe(ctx context.Context, w *Watch) error {
	select {
	case conn.subscribing <- struct{}{}:
		defer func() { <-conn.subscribing }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	conn.mu.Lock()
	s := conn.subscriptions[w.uri]
	first := s == nil
	if first && len(conn.subscriptions) >= maxSubscriptions {
		conn.mu.Unlock()
		return errTooManySubscriptions
	}
	if first {
		s = &subscription{watchers: map[*Watch]bool{}}
		conn.subscriptions[w.uri] = s
	}
	s.watchers[w] = true
	conn.mu.Unlock()
	if !first {
		return nil
	}
	if conn.key.era == wire.StatelessEra {
		ctx, s.stop = context.WithCancel(conn.ctx)
		conn.keepOpen(ctx, conn.listen(`{"resourceSubscriptions":[`+string(wire.Quote(w.uri))+`]}`))
		return nil
	}
	_, err := conn.request(ctx, "resources/subscribe", wire.WithMember(nil, "uri", wire.Quote(w.uri)))
	if err != nil {
		conn.forget(w)
	}
	return err
}

func (conn *connection) unsubscribe(w *Watch) {
	conn.subscribing <- struct{}{}
	defer func() { <-conn.subscribing }()
	s := conn.forget(w)
	if s != nil && s.stop != nil {
		s.stop()
	} else if s != nil {
		ctx, cancel := context.WithTimeout(conn.ctx, bestEffortTimeout)
		defer cancel()
		// Further updates reach nobody.
		_, _ = conn.request(ctx, "resources/unsubscribe", wire.WithMember(nil, "uri", wire.Quote(w.uri)))
	}
}

// forget returns the subscription if that was its last watcher.
func (conn *connection) forget(w *Watch) *subscription {
	conn.mu.Lock()
	defer conn.mu.Unlock()
	s := conn.subscriptions[w.uri]
	delete(s.watchers, w)
	if len(s.watchers) > 0 {
		return nil
	}
	delete(conn.subscriptions, w.uri)
	return s
}

// updated tells those who watch the resource, or one that contains it.
func (conn *connection) updated(m *wire.Message) {
	params := m.Params.Raw
	meta := wire.Member(params, "_meta")
	if wire.Member(meta, wire.MetaSubscription) != nil {
		params = wire.WithMember(params, "_meta", wire.WithMember(meta, wire.MetaSubscription, nil))
	}
	conn.mu.Lock()
	defer conn.mu.Unlock()
	for uri, s := range conn.subscriptions {
		if uri == m.Params.URI || strings.HasPrefix(m.Params.URI, strings.TrimSuffix(uri, "/")+"/") {
			for w := range s.watchers {
				w.updated(params)
			}
		}
	}
}
