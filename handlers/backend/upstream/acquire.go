package upstream

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// acquire returns a ready connection of the caller's own era, or else of the other. The caller releases it.
func (u *Upstream) acquire(ctx context.Context, needs requirements) (*connection, error) {
	needs, err := u.authorize(ctx, needs)
	if err != nil {
		return nil, err
	}
	conn, err := u.join(ctx, needs)
	refusal, refused := errors.AsType[*eraError](err)
	if !refused {
		return conn, err
	}
	conn, err = u.join(ctx, needs)
	if second, refused := errors.AsType[*eraError](err); refused {
		// Most servers speak the handshake, so its error says more, unless the other is about the credential.
		if isChallenge(second.error) || (second.era == wire.HandshakeEra && !isChallenge(refusal.error)) {
			refusal = second
		}
		u.pool.mu.Lock()
		defer u.pool.mu.Unlock()
		u.attemptsWith(needs.credential).refused = 0
		u.failedLocked(needs.credential, refusal)
		return nil, refusal
	}
	return conn, err
}

// join takes a connection and waits until it is ready.
func (u *Upstream) join(ctx context.Context, needs requirements) (*connection, error) {
	conn, err := u.waitForRoom(ctx, needs)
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
		conn.noteContact(err)
	}
	conn.release()
	return nil, err
}

// waitForRoom is take, which it tries again for a short while when a limit is reached.
func (u *Upstream) waitForRoom(ctx context.Context, needs requirements) (*connection, error) {
	var giveUp <-chan time.Time
	for {
		conn, vacancy, err := u.take(needs)
		if vacancy == nil {
			return conn, err
		}
		if giveUp == nil {
			giveUp = time.After(min(roomWait, u.timeout/2))
		}
		select {
		case <-vacancy:
		case <-giveUp:
			return nil, &limitError{err}
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// take counts the caller as a user of the connection that suits it, which it starts if there is none.
// At a limit it also returns a channel that closes when another attempt is worthwhile.
func (u *Upstream) take(needs requirements) (conn *connection, vacancy <-chan struct{}, err error) {
	p := u.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	key := u.keyFor(needs)
	conn = u.connectionFor(key)
	if conn != nil {
		conn.heldBy(needs)
		return conn, nil, nil
	}
	tried := u.attemptsWith(needs.credential)
	notBefore := tried.retryAt
	wait := time.Until(notBefore)
	switch {
	case u.config.Unusable != nil:
		return nil, nil, u.config.Unusable
	case u.closed || p.closed:
		return nil, nil, errStopped
	case wait > shortBackoff:
		return nil, nil, model.Problemf("upstream.backing_off",
			"%s; the next attempt is in %d s", tried.failure, int(math.Ceil(wait.Seconds())))
	}

	if err := u.makeRoom(key.principal); err != nil {
		return nil, p.vacancyLocked(), err
	}
	conn = newConnection(u, key)
	conn.signInWith(needs.credential, needs.caller)
	conn.heldBy(needs)
	if key.private() {
		conn.session = needs.session
	}
	u.connections[key] = conn
	p.connections[conn] = true
	p.running.Go(func() { conn.run(notBefore) })
	return conn, nil, nil
}

// isOpen reports whether the connection takes new callers. The pool's mutex guards it.
func (conn *connection) isOpen() bool { return conn.upstream.connections[conn.key] == conn }

func (conn *connection) release() {
	conn.upstream.pool.mu.Lock()
	defer conn.upstream.pool.mu.Unlock()
	conn.users--
	if conn.users == 0 && !conn.isOpen() {
		conn.cancel(errStopped)
	}
	if conn.key.private() && conn.key.owner.ID == "" { // Its slot is free for the next call.
		conn.upstream.pool.vacatedLocked()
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
		conn.attempts().failures = 0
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
	u := conn.upstream
	if conn.isOpen() {
		delete(u.connections, conn.key)
		close(conn.retired)
		u.pool.vacatedLocked()
	}
	if u.common == conn {
		u.common = nil
	}
	if conn.users == 0 {
		conn.cancel(errStopped)
	}
}

// stopLocked ends the connection and the calls on it.
func (conn *connection) stopLocked() {
	conn.retireLocked()
	conn.cancel(errStopped)
}
