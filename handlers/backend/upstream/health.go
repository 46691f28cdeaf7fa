package upstream

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/wire"
)

// healthTimeout is the longest that a health check waits for an answer.
const healthTimeout = 10 * time.Second

// contact is the latest exchange with an upstream that says how it is doing.
type contact struct {
	at time.Time
	// failure is nil if it answered, even with an error of its own.
	failure error
}

// noteContact records how an exchange over the connection ended.
func (conn *connection) noteContact(err error) {
	conn.upstream.pool.mu.Lock()
	defer conn.upstream.pool.mu.Unlock()
	if _, answered := errors.AsType[*wire.Error](err); answered {
		err = nil
	}
	conn.upstream.noteContactLocked(conn.credential(), err)
}

func (u *Upstream) noteContactLocked(credential *backend.Connected, failure error) {
	if failure == nil || u.isToBlame(credential, failure) {
		u.contact = contact{at: time.Now(), failure: failure}
	}
}

// isToBlame reports whether a failure is the upstream's, rather than Catflap's or one caller's.
func (u *Upstream) isToBlame(credential *backend.Connected, err error) bool {
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, errStopped), errors.Is(err, errTooManySubscriptions):
		return false
	case model.CodeOf(err) == model.RateLimited:
		return false
	default:
		return u.speaksForAll(credential) || isOutage(err)
	}
}

// isOutage reports whether a failure cannot come of the credential that was sent.
func isOutage(err error) bool {
	status, refused := errors.AsType[*statusError](err)
	if refused {
		return status.code >= http.StatusBadGateway && status.code <= http.StatusGatewayTimeout
	}
	return model.PhraseOf(err).ID == "upstream.unreachable"
}

// CheckHealth asks the upstream for a sign of life, unless it was heard from within maxAge. Status gives the
// outcome. It starts no command, uses no person's credential, and keeps no connection from becoming idle.
func (u *Upstream) CheckHealth(ctx context.Context, maxAge time.Duration) {
	u.pool.mu.Lock()
	recent := time.Since(u.contact.at) < maxAge
	u.pool.mu.Unlock()
	if recent {
		return
	}
	ctx, cancel := context.WithTimeoutCause(ctx, min(u.timeout, healthTimeout), errTimeout)
	defer cancel()
	if sessionLost := u.checkOnce(ctx); sessionLost {
		u.checkOnce(ctx)
	}
}

func (u *Upstream) checkOnce(ctx context.Context) (sessionLost bool) {
	conn := u.connectionToCheck(ctx)
	if conn == nil {
		return false
	}
	defer conn.release()
	method := "ping"
	if conn.key.era == wire.StatelessEra {
		method = "server/discover"
	}
	_, err := conn.request(ctx, method, jsontext.Value("{}"))
	if ctx.Err() == nil && conn.streamLost(ctx, err) {
		conn.retire()
		return true
	}
	conn.noteContact(err)
	return false
}

// connectionToCheck returns a connection for the caller to release, or nil. A failure to connect is on record.
func (u *Upstream) connectionToCheck(ctx context.Context) *connection {
	if u.isCommand() {
		return u.restingProcess()
	}
	needs, err := u.authorize(ctx, requirements{era: wire.HandshakeEra})
	if err != nil || !u.speaksForAll(needs.credential) {
		return nil
	}
	u.pool.mu.Lock()
	if u.connections[connectionKey{era: wire.StatelessEra}] != nil {
		needs.era = wire.StatelessEra
	}
	u.pool.mu.Unlock()
	conn, _ := u.acquire(ctx, needs)
	return conn
}

// restingProcess takes a process that runs anyway. A busy one is passed over, as it may answer only in turn.
func (u *Upstream) restingProcess() *connection {
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	for _, conn := range u.connections {
		if conn.connected && conn.users == 0 && conn.owner() == "" && !conn.key.private() {
			conn.users++
			return conn
		}
	}
	return nil
}
