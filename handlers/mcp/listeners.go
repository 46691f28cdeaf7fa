package mcp

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/catalog"
)

const (
	maxStreamsPerKey = 12288
	maxStreams       = 24576
	// crowdedStreams leaves memory for large replies.
	crowdedStreams = 10240
	// keepAliveEvery stays under the idle time-outs of common proxies.
	keepAliveEvery = 15 * time.Second
)

// credential finds a key again in the newest catalog.
type credential struct {
	server, keyID string
	grant         catalog.Grant
	principal     model.Principal
}

func (p *peer) credential() credential {
	return credential{p.key.Server.UniqueKey, p.key.ID, p.key.Grant, p.key.Principal()}
}

// keyIn returns nil when the server is gone, or the key is revoked or expired.
func (c credential) keyIn(server *catalog.LiveServer) *catalog.LiveKey {
	if server == nil {
		return nil
	}
	if c.grant.IsToken() {
		return server.Recheck(c.grant)
	}
	return server.Key(c.keyID)
}

func (g *Gateway) current(c credential) *catalog.LiveKey { return c.keyIn(g.Catalog.Server(c.server)) }

// listener is an open stream that waits for notifications. Senders only queue a notification and signal;
// the listener's own goroutine writes it, so a slow client blocks no sender.
type listener struct {
	gateway    *Gateway
	credential credential
	session    sessionKey
	door       model.Door
	out        sender

	wants model.Lists

	wake chan struct{}
	// changed holds the lists whose notifications are due.
	changed atomic.Uint32
	ended   atomic.Bool

	mu      sync.Mutex
	backlog []notification
	// queue counts the backlog, and what was taken from it and is not sent yet.
	queue  budget.Queue
	closed bool
}

// listeners holds every listener, by key.
type listeners struct {
	open *prometheus.GaugeVec

	mu    sync.Mutex
	quota quota
	byKey map[credential]map[*listener]bool
}

func newListeners(open *prometheus.GaugeVec) *listeners {
	open.WithLabelValues(string(model.DoorHTTP))
	open.WithLabelValues(string(model.DoorSSE))
	streams := newQuota("open streams", maxStreamsPerKey, maxStreams)
	streams.crowdedAt = crowdedStreams
	return &listeners{
		open: open, quota: streams,
		byKey: map[credential]map[*listener]bool{},
	}
}

// listen registers a listener, which the caller runs and then closes.
func (p *peer) listen() (*listener, error) { return p.listenAs(p.sessionKey(), everyList) }

func (p *peer) listenAs(session sessionKey, wants model.Lists) (*listener, error) {
	l := &listener{
		gateway: p.gateway, credential: p.credential(), session: session, door: p.door, out: p.out,
		wants: wants, wake: make(chan struct{}, 1),
	}
	l.queue.Principal = l.credential.principal
	all := p.gateway.listeners
	all.mu.Lock()
	defer all.mu.Unlock()
	if err := all.quota.take(string(l.credential.principal)); err != nil {
		return nil, err
	}
	if all.byKey[l.credential] == nil {
		all.byKey[l.credential] = map[*listener]bool{}
	}
	all.byKey[l.credential][l] = true
	all.open.WithLabelValues(string(l.door)).Inc()
	return l, nil
}

func (l *listener) close() {
	l.dropBacklog()
	all := l.gateway.listeners
	all.mu.Lock()
	defer all.mu.Unlock()
	all.quota.give(string(l.credential.principal))
	delete(all.byKey[l.credential], l)
	if len(all.byKey[l.credential]) == 0 {
		delete(all.byKey, l.credential)
	}
	all.open.WithLabelValues(string(l.door)).Dec()
}

// run sends each pending notification. It returns when the client leaves,
// the session or the key ends, or the gateway closes.
func (l *listener) run(ctx context.Context, notify func(notification) error) {
	timer := time.NewTimer(keepAliveEvery)
	defer timer.Stop()
	for {
		key := l.gateway.current(l.credential)
		if key == nil || l.ended.Load() {
			return
		}
		wait := keepAliveEvery
		if key.ExpiresAt != 0 {
			wait = min(wait, time.Until(key.ExpiresAt.Std()))
		}
		if l.sendPending(notify) != nil {
			return
		}
		timer.Reset(wait)
		select {
		case <-l.wake:
		case <-timer.C:
			if l.out.keepAlive() != nil {
				return
			}
		case <-ctx.Done():
			return
		case <-l.out.done():
			return
		}
	}
}

func (l *listener) signal() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// serverChanged compares the lists once for each key, however many streams it has.
func (all *listeners) serverChanged(before, after *catalog.LiveServer) {
	if before == nil {
		return
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	for credential, group := range all.byKey {
		if credential.server != before.UniqueKey {
			continue
		}
		was := credential.keyIn(before)
		is := credential.keyIn(after)
		changed := changedLists(was, is)
		if changed == 0 && was != nil && is != nil && was.ExpiresAt == is.ExpiresAt {
			continue
		}
		for l := range group {
			l.listsChanged(changed)
		}
	}
}

// inSession yields a session's listeners, under the caller's lock. A subject may have opened them
// with other tokens than the one in c.
func (all *listeners) inSession(c credential, session sessionKey) iter.Seq[*listener] {
	return func(yield func(*listener) bool) {
		groups := all.byKey
		if !c.grant.IsToken() {
			groups = map[credential]map[*listener]bool{c: all.byKey[c]}
		}
		for holder, group := range groups {
			if holder.keyID != c.keyID {
				continue
			}
			for l := range group {
				if l.session == session && !yield(l) {
					return
				}
			}
		}
	}
}

func (all *listeners) endSession(c credential, session sessionKey) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for l := range all.inSession(c, session) {
		if l.door == model.DoorHTTP {
			l.ended.Store(true)
			l.signal()
		}
	}
}
