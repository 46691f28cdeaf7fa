// Package upstream is the client for other MCP servers: their transports, their life cycle, and
// the relaying of each message to the caller that it belongs to.
package upstream

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// maxChildren bounds the commands that run at once, over all upstreams.
	maxChildren = 64
	// maxPrivateChildren and maxPrivateSessions bound one upstream's connections that serve a single client.
	maxPrivateChildren = 16
	maxPrivateSessions = 256
	defaultIdle        = 10 * time.Minute
)

var (
	errStopped         = model.Problemf("upstream.stopped", "was stopped")
	errTooManyCommands = model.Problemf("upstream.too_many_commands",
		"cannot start while %d other commands are busy, which is the limit", maxChildren)
)

// Options are a Pool's settings.
type Options struct {
	HTTP    *http.Client
	Version string
	// Idle is how long an unused connection stays; 10 minutes when zero.
	Idle time.Duration
}

// Pool holds the connections of every upstream.
type Pool struct {
	options  Options
	identity jsontext.Value
	running  sync.WaitGroup

	// mu also guards which connections each upstream has, and who uses them.
	mu sync.Mutex
	// connections holds each connection until it has been torn down.
	connections map[*connection]bool
	closed      bool
}

// NewPool makes a Pool, which starts nothing until an upstream is used.
func NewPool(options Options) *Pool {
	options.Idle = cmp.Or(options.Idle, defaultIdle)
	version := wire.Quote(cmp.Or(options.Version, "0"))
	identity := wire.WithMember(jsontext.Value(`{"name":"catflap"}`), "version", version)
	return &Pool{options: options, identity: identity, connections: map[*connection]bool{}}
}

// EndSession ends the connections that served only that session.
func (p *Pool) EndSession(id op.SessionID) {
	p.end(func(conn *connection) bool { return conn.key.owner == id })
}

// Close ends every connection, and returns when the children are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.end(func(*connection) bool { return true })
	p.running.Wait()
	p.options.HTTP.CloseIdleConnections()
}

func (p *Pool) end(matches func(*connection) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for conn := range p.connections {
		if matches(conn) {
			conn.retireLocked()
			conn.cancel(errStopped)
		}
	}
}

// makeRoom keeps a group of connections within its limit by retiring the one that has been idle the
// longest. It returns that one, or ok false when all are in use.
func (p *Pool) makeRoom(limit int, member func(*connection) bool) (evicted *connection, ok bool) {
	count := 0
	for conn := range p.connections {
		if conn.upstream.connections[conn.key] != conn || !member(conn) {
			continue
		}
		count++
		if conn.users == 0 && (evicted == nil || conn.usedAt.Before(evicted.usedAt)) {
			evicted = conn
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
