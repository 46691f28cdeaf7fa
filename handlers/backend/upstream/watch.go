package upstream

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const maxSubscriptions = 1024

var errOversubscribed = fmt.Errorf("is at its limit of %d subscribed resources", maxSubscriptions)

// subscription is a link's one subscription to a resource, for any number of watchers.
type subscription struct {
	watchers map[*Watch]bool
	// stop closes the stream that a stateless server sends its updates on.
	stop context.CancelFunc
}

// Watch is one client's interest in a resource.
type Watch struct {
	upstream *Upstream
	need     need
	uri      string
	updated  func(params jsontext.Value)
	link     *link
}

// Watch prepares to follow a resource on the link that the client's calls take. updated must not block.
func (u *Upstream) Watch(client op.Client, uri string, updated func(params jsontext.Value)) *Watch {
	n := needOf(client)
	if n.session.ID == "" {
		n.session.LogLevel = "" // It would hold a seat that its calls cannot share.
	}
	return &Watch{upstream: u, need: n, uri: uri, updated: updated}
}

// Start subscribes. After it has succeeded, the caller must call Hold.
func (w *Watch) Start(ctx context.Context) error {
	u := w.upstream
	limited, cancel := context.WithTimeoutCause(ctx, u.timeout, errTimeout)
	defer cancel()
	err := u.use(limited, w.need, func(l *link) error {
		if err := l.subscribe(limited, w); err != nil {
			return err
		}
		u.pool.mu.Lock()
		defer u.pool.mu.Unlock()
		l.users++
		w.link = l
		return nil
	})
	if err != nil {
		return u.explain(ctx, err)
	}
	return nil
}

// Hold keeps the subscription until ctx ends. When its link ends, it subscribes again at the
// upstream that current returns, and gives up if that is nil.
func (w *Watch) Hold(ctx context.Context, current func() *Upstream) {
	for {
		select {
		case <-ctx.Done():
		case <-w.link.retired:
		}
		w.link.unsubscribe(w)
		w.link.releaseAfter(false)
		for wait := patientWait / 4; ; wait = min(2*wait, longestWait) {
			if !pause(ctx, wait) {
				return
			}
			if w.upstream = current(); w.upstream == nil {
				return
			}
			if w.Start(ctx) == nil {
				break
			}
		}
	}
}

func (l *link) subscribe(ctx context.Context, w *Watch) error {
	select {
	case l.subscribing <- struct{}{}:
		defer func() { <-l.subscribing }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	l.mu.Lock()
	s := l.subscriptions[w.uri]
	first := s == nil
	if first && len(l.subscriptions) >= maxSubscriptions {
		l.mu.Unlock()
		return errOversubscribed
	} else if first {
		s = &subscription{watchers: map[*Watch]bool{}}
		l.subscriptions[w.uri] = s
	}
	s.watchers[w] = true
	l.mu.Unlock()
	if !first {
		return nil
	}
	if l.lane.era == statelessEra {
		ctx, s.stop = context.WithCancel(l.ctx)
		l.keepOpen(ctx, l.listen(`{"resourceSubscriptions":[`+string(wire.Quote(w.uri))+`]}`))
		return nil
	}
	_, err := l.ask(ctx, "resources/subscribe", wire.WithMember(nil, "uri", wire.Quote(w.uri)))
	if err != nil {
		l.forget(w)
	}
	return err
}

func (l *link) unsubscribe(w *Watch) {
	l.subscribing <- struct{}{}
	defer func() { <-l.subscribing }()
	if s := l.forget(w); s != nil && s.stop != nil {
		s.stop()
	} else if s != nil {
		ctx, cancel := context.WithTimeout(l.ctx, courtesyTimeout)
		defer cancel()
		_, _ = l.ask(ctx, "resources/unsubscribe", wire.WithMember(nil, "uri", wire.Quote(w.uri))) // Further updates reach nobody.
	}
}

// forget returns the subscription if that was its last watcher.
func (l *link) forget(w *Watch) *subscription {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.subscriptions[w.uri]
	if delete(s.watchers, w); len(s.watchers) > 0 {
		return nil
	}
	delete(l.subscriptions, w.uri)
	return s
}

// updated tells those who watch the resource, or one that contains it.
func (l *link) updated(m *wire.Message) {
	params := m.Params.Raw
	if wire.Member(m.Params.Meta, wire.MetaSubscription) != nil {
		params = wire.WithMember(params, "_meta", wire.WithMember(m.Params.Meta, wire.MetaSubscription, nil))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for uri, s := range l.subscriptions {
		if uri == m.Params.URI || strings.HasPrefix(m.Params.URI, strings.TrimSuffix(uri, "/")+"/") {
			for w := range s.watchers {
				w.updated(params)
			}
		}
	}
}
