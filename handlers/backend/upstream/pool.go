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

var errStopped = model.Problemf("upstream.stopped", "was stopped")

// Options are a Pool's settings.
type Options struct {
	HTTP    *http.Client
	Version string
	// MaxCommands is DefaultMaxCommands when zero.
	MaxCommands int
	// Record, which may be nil, writes to the call log.
	Record op.Observer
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
	// vacancy is nil unless a call waits for room.
	vacancy chan struct{}
}

// NewPool makes a Pool, which starts nothing until an upstream is used.
func NewPool(options Options) *Pool {
	options.MaxCommands = cmp.Or(options.MaxCommands, DefaultMaxCommands)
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
			conn.stopLocked()
		}
	}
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
