package upstream

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// shortBackoff is the longest back-off that a call waits through. With more to go it fails at once.
	shortBackoff = time.Second
	maxBackoff   = 30 * time.Second
)

// connectionKey says which callers may share a connection. A server's log messages and its requests
// for sampling or elicitation do not say which call they belong to, so a client that accepts
// them gets a private connection.
type connectionKey struct {
	era wire.Era
	// owner is zero for the connection that all share.
	owner op.SessionID
	// capabilities are declared in the handshake.
	capabilities string
	// slot numbers the connections of an owner that has no session. Each takes one call at a time.
	slot int
}

func (k connectionKey) private() bool { return k.owner != op.SessionID{} }

// requirements are what a caller needs of its connection.
type requirements struct {
	era          wire.Era
	session      op.Session
	capabilities string
}

func requirementsOf(client op.Client) requirements {
	if client == nil {
		return requirements{era: wire.HandshakeEra}
	}
	if client.Revision().Stateless() {
		return requirements{era: wire.StatelessEra, session: client.Session()}
	}
	// Roots are not passed on: a file server would put the client's in place of its configured folders.
	declared := []byte("{")
	for name, value := range wire.Members(client.Capabilities()) {
		if name == "sampling" || name == "elicitation" {
			declared = wire.AppendMember(declared, name, value)
		}
	}
	needs := requirements{era: wire.HandshakeEra, session: client.Session()}
	if len(declared) > 1 && needs.session.ID != "" {
		needs.capabilities = string(declared) + "}"
	}
	return needs
}

func (u *Upstream) keyFor(needs requirements) connectionKey {
	key := connectionKey{era: needs.era}
	if u.config.Shared || u.config.Transport == model.OldSSE {
		key.era = wire.HandshakeEra
	}
	if key.era == u.refused {
		key.era = key.era.Other()
	}
	if u.config.Shared || (key.era == wire.StatelessEra && !u.isCommand()) {
		return key
	}
	if key.era == wire.HandshakeEra {
		key.capabilities = needs.capabilities
	}
	if key.capabilities != "" || needs.session.LogLevel != "" {
		key.owner = needs.session.SessionID
		for key.owner.ID == "" && u.connections[key] != nil && u.connections[key].users > 0 {
			key.slot++
		}
	}
	return key
}

// acquire returns a ready connection of the caller's own era, or else of the other. The caller releases it.
func (u *Upstream) acquire(ctx context.Context, needs requirements) (*connection, error) {
	conn, err := u.join(ctx, needs)
	refusal, refused := errors.AsType[*eraError](err)
	if !refused {
		return conn, err
	}
	conn, err = u.join(ctx, needs)
	if second, refused := errors.AsType[*eraError](err); refused {
		if second.era == wire.HandshakeEra { // Most servers speak that one, so its error says more.
			refusal = second
		}
		u.pool.mu.Lock()
		defer u.pool.mu.Unlock()
		u.refused = 0
		u.failedLocked(refusal)
		return nil, refusal
	}
	return conn, err
}

// join takes a connection and waits until it is ready.
func (u *Upstream) join(ctx context.Context, needs requirements) (*connection, error) {
	conn, err := u.take(needs)
	if err != nil {
		return nil, err
	}
	select {
	case <-conn.ready:
		if err = conn.connectErr; err == nil {
			return conn, nil
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	conn.release()
	return nil, err
}

// take counts the caller as a user of the connection that suits it, which it starts if there is none.
func (u *Upstream) take(needs requirements) (*connection, error) {
	p := u.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	key := u.keyFor(needs)
	if conn := u.connections[key]; conn != nil {
		conn.users++
		return conn, nil
	}
	wait := time.Until(u.retryAt)
	switch {
	case u.config.Unusable != nil:
		return nil, u.config.Unusable
	case u.closed || p.closed:
		return nil, errStopped
	case wait > shortBackoff:
		return nil, model.Problemf("upstream.backing_off",
			"%s; the next attempt is in %d s", u.failure, int(math.Ceil(wait.Seconds())))
	}

	evicted, ok := u.makeRoom(key)
	if !ok && key.private() { // Most calls ask nothing of their client, and work on the shared connection.
		key = connectionKey{era: key.era}
		if u.connections[key] != nil {
			u.connections[key].users++
			return u.connections[key], nil
		}
		evicted, ok = u.makeRoom(key)
	}
	if !ok {
		return nil, errTooManyCommands
	}
	conn := newConnection(u, key, needs.session)
	notBefore := u.retryAt
	u.connections[key] = conn
	p.connections[conn] = true
	p.running.Go(func() { conn.run(evicted, notBefore) })
	return conn, nil
}

func (u *Upstream) makeRoom(next connectionKey) (evicted *connection, ok bool) {
	if next.private() {
		limit := maxPrivateSessions
		if u.isCommand() {
			limit = maxPrivateChildren
		}
		isPrivate := func(conn *connection) bool { return conn.upstream == u && conn.key.private() }
		evicted, ok = u.pool.makeRoom(limit, isPrivate)
		if evicted != nil || !ok {
			return evicted, ok
		}
	}
	if !u.isCommand() {
		return nil, true
	}
	return u.pool.makeRoom(maxChildren, func(conn *connection) bool { return conn.upstream.isCommand() })
}

func (conn *connection) release() {
	conn.upstream.pool.mu.Lock()
	defer conn.upstream.pool.mu.Unlock()
	conn.users--
	if conn.users == 0 && conn.upstream.connections[conn.key] != conn {
		conn.cancel(errStopped)
	}
}

// releaseAfter is release after a client's call. It restarts the idle time, and resets the
// back-off if the server answered.
func (conn *connection) releaseAfter(answered bool) {
	u := conn.upstream
	u.pool.mu.Lock()
	conn.usedAt = time.Now()
	conn.served = true
	if answered {
		conn.answered = true
		u.failures = 0
	}
	u.pool.mu.Unlock()
	conn.release()
}

// retire gives the connection no new callers, and ends it when the last has left.
func (conn *connection) retire() {
	conn.upstream.pool.mu.Lock()
	defer conn.upstream.pool.mu.Unlock()
	conn.retireLocked()
}

func (conn *connection) retireLocked() {
	if conn.upstream.connections[conn.key] == conn {
		delete(conn.upstream.connections, conn.key)
		close(conn.retired)
	}
	if conn.users == 0 {
		conn.cancel(errStopped)
	}
}
