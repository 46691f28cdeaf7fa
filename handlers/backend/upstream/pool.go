// Package upstream is the client for other MCP servers: their transports, their life cycle, and
// the relaying of each message to the caller that it belongs to.
package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// maxChildren bounds the commands that run at once, over all upstreams.
	maxChildren = 64
	// maxPrivateChildren and maxPrivateSessions bound one upstream's links that serve a single client.
	maxPrivateChildren = 16
	maxPrivateSessions = 256
	defaultIdle        = 10 * time.Minute
)

var (
	errStopped = errors.New("was stopped")
	errCrowded = fmt.Errorf("cannot start while %d other commands are busy, which is the limit", maxChildren)
)

// Options are a Pool's settings.
type Options struct {
	HTTP    *http.Client
	Version string
	// Idle is how long an unused link stays; 10 minutes when zero.
	Idle time.Duration
}

// Pool holds the links of every upstream.
type Pool struct {
	options  Options
	identity jsontext.Value
	running  sync.WaitGroup

	// mu also guards which links each upstream has, and who uses them.
	mu sync.Mutex
	// links holds each link until it has been torn down.
	links  map[*link]bool
	closed bool
}

// NewPool makes a Pool, which starts nothing until an upstream is used.
func NewPool(options Options) *Pool {
	options.Idle = cmp.Or(options.Idle, defaultIdle)
	identity := wire.WithMember(jsontext.Value(`{"name":"catflap"}`), "version", wire.Quote(cmp.Or(options.Version, "0")))
	return &Pool{options: options, identity: identity, links: map[*link]bool{}}
}

// EndSession ends the links that served only that session.
func (p *Pool) EndSession(id op.SessionID) {
	p.end(func(l *link) bool { return l.lane.owner == id })
}

// Close ends every link, and returns when the children are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.end(func(*link) bool { return true })
	p.running.Wait()
	p.options.HTTP.CloseIdleConnections()
}

func (p *Pool) end(chosen func(*link) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		if chosen(l) {
			l.retireLocked()
			l.cancel(errStopped)
		}
	}
}

// makeRoom keeps a group of links within its limit by retiring the one that has been idle the
// longest. It returns that one, or ok false when all are in use.
func (p *Pool) makeRoom(limit int, member func(*link) bool) (evicted *link, ok bool) {
	count := 0
	for l := range p.links {
		if l.upstream.links[l.lane] != l || !member(l) {
			continue
		}
		if count++; l.users == 0 && (evicted == nil || l.usedAt.Before(evicted.usedAt)) {
			evicted = l
		}
	}
	if count < limit {
		return nil, true
	}
	if evicted != nil {
		evicted.retireLocked()
	}
	return evicted, evicted != nil
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
