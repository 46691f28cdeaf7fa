package upstream

import (
	"context"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// diagnose looks into a request that failed in a session, which a restarted server may have forgotten.
// Servers say so with any status and in any words, and a tool's own error may look the same, so only
// a probe can tell. The next call then shakes hands again. This one is repeated only after the
// protocol's own sign: a 404 that answers no request, and that a ping gets too.
func (conn *connection) diagnose(c *call, err error) error {
	_, unsent := errors.AsType[*unsentError](err)
	ownRequest := c.Method == "ping" || c.Method == "initialize"
	if unsent || ownRequest || isUnknownMethod(err) || !conn.inSession() {
		return err
	}
	// The call has had its answer, so its own time may be up.
	lost, notFound := conn.probe(conn.ctx)
	if !lost {
		return err
	}
	conn.retire()
	// Catflap's own requests only list and subscribe, which does no harm twice.
	if (notFound && isNotFound(err)) || c.ownParams != nil {
		return &unsentError{errSessionLost, true}
	}
	return err
}

// streamLost reports whether a stream was refused because the server has forgotten the session.
func (conn *connection) streamLost(ctx context.Context, err error) bool {
	if err == nil || !conn.inSession() {
		return false
	}
	lost, _ := conn.probe(ctx)
	return lost
}

// probe reports whether the server has forgotten the session, and whether it says so with a 404.
func (conn *connection) probe(ctx context.Context) (lost, notFound bool) {
	ctx, cancel := context.WithTimeout(ctx, bestEffortTimeout)
	defer cancel()
	err := conn.ping(ctx)
	if err == nil || isNotFound(err) {
		return err != nil, err != nil
	}
	select {
	case conn.probing <- struct{}{}:
		defer func() { <-conn.probing }()
	case <-conn.retired:
		return true, false
	case <-ctx.Done():
		return false, false
	}
	select {
	case <-conn.retired:
		return true, false
	default:
	}
	// A server that is merely down or overloaded fails a new session too, and its old ones are worth keeping.
	return conn.newSessionWorks(ctx) && conn.ping(ctx) != nil && ctx.Err() == nil, false
}

func (conn *connection) newSessionWorks(ctx context.Context) bool {
	trial := newConnection(conn.upstream, connectionKey{era: conn.key.era, principal: conn.key.principal})
	if conn.signIn != nil {
		trial.signInWith(conn.signIn.Connected, conn.signIn.caller)
	}
	defer context.AfterFunc(ctx, func() { trial.cancel(errStopped) })()
	works := trial.connect() == nil && trial.ping(ctx) == nil
	trial.cancel(errStopped)
	if trial.transport != nil {
		trial.transport.close()
	}
	return works
}

func (conn *connection) inSession() bool { return !conn.upstream.isCommand() && conn.keepsState() }

// ping succeeds if the server accepts the session, even when it has no such method.
func (conn *connection) ping(ctx context.Context) error {
	_, err := conn.request(ctx, "ping", jsontext.Value("{}"))
	if isUnknownMethod(err) {
		return nil
	}
	return err
}

func isUnknownMethod(err error) bool {
	refusal, fromServer := errors.AsType[*wire.Error](err)
	return fromServer && refusal.Code == wire.MethodNotFound
}

func isNotFound(err error) bool {
	status, failed := errors.AsType[*statusError](err)
	return failed && status.code == http.StatusNotFound
}
