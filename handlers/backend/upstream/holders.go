package upstream

import (
	"maps"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// reviewEvery is the longest that an expired key, or a changed idle time, goes unnoticed.
const reviewEvery = 15 * time.Second

// Holder is the key or token behind an MCP client, between its calls. No method may block.
type Holder interface {
	// Authorized is false once the key is revoked or has expired.
	Authorized() bool
	// Connected reports whether a stream is open: that of a session, or any when sessionID is empty.
	Connected(sessionID string) bool
	// ResourcesChanged tells the key's clients to list their resources again.
	ResourcesChanged()
}

// HoldingClient is a client whose connections last while it is connected, and end with its key.
type HoldingClient interface {
	op.Client
	Holder() Holder
}

// heldBy counts a caller as a user of the connection. The pool's mutex guards this, and the other methods here.
func (conn *connection) heldBy(needs requirements) {
	conn.users++
	if needs.caller == nil {
		return
	}
	conn.lastCaller = needs.caller
	client, holds := needs.client.(HoldingClient)
	if !holds {
		conn.keyless = true
	} else if conn.holders[needs.session.Key] == nil {
		conn.holders[needs.session.Key] = client.Holder()
	}
}

func (conn *connection) clientConnected() bool {
	for _, holder := range conn.holders {
		if holder.Connected(conn.key.owner.ID) {
			return true
		}
	}
	return false
}

// EndRevoked ends the connections, and the calls on them, of principals whose keys no longer work.
func (p *Pool) EndRevoked() { p.end((*connection).revoked) }

// revoked forgets the keys that no longer work, and reports whether that leaves a principal's connection nobody's.
func (conn *connection) revoked() bool {
	maps.DeleteFunc(conn.holders, func(_ string, holder Holder) bool { return !holder.Authorized() })
	return conn.connected && conn.personal() && conn.lastCaller != nil && !conn.keyless && len(conn.holders) == 0
}

// review ends the connection if it is revoked or idle, and returns when to look again.
func (conn *connection) review() time.Duration {
	u := conn.upstream
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	if conn.revoked() {
		conn.stopLocked()
	}
	if conn.users > 0 || conn.clientConnected() {
		conn.usedAt = time.Now()
	}
	idle := time.Duration(u.limits.IdleTimeout)
	left := idle - time.Since(conn.usedAt)
	if left > 0 {
		return min(max(left, relistGap), reviewEvery)
	}
	conn.endFor(model.Phrasef("upstream.ended_idle",
		"the connection to upstream %s was ended after %s without use; what it held is gone", u.config.Name, idle))
	return reviewEvery
}

// endFor ends an unused connection, and says why in the call log if a caller may have had state in it.
func (conn *connection) endFor(reason model.Phrase) {
	record := conn.upstream.pool.options.Record
	caller := conn.lastCaller
	if record != nil && caller != nil && conn.isOpen() && conn.connected && conn.keepsState() {
		record(model.Call{
			At: model.Now(), Namespace: caller.Namespace, Server: caller.Server, Actor: caller.Actor,
			Door: model.DoorSystem, Tool: "upstream:" + conn.upstream.config.Name, Outcome: model.OutcomeOK,
			Message: reason.Text, Reason: &reason,
		})
	}
	conn.retireLocked()
}

// InUse reports whether a session has a private connection that is not idle yet.
func (p *Pool) InUse(id op.SessionID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for conn := range p.connections {
		// A subscription counts as a user for as long as its session lasts, so it must not keep the session.
		if conn.key.owner == id && conn.isOpen() && conn.users == 0 {
			return true
		}
	}
	return false
}
