package upstream

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// crashWindow is how soon after its start a connection must end, unused, to count as a failure.
	crashWindow = 10 * time.Second
	// relistGap keeps a server that announces changes without pause from keeping the database busy.
	relistGap = 100 * time.Millisecond
)

// transport carries a connection's messages. What arrives goes to the connection's receive.
type transport interface {
	// send delivers one message. c is the call that awaits its response, or nil.
	send(ctx context.Context, message []byte, c *call) error
	// close returns when everything that the transport holds is freed.
	close()
}

// connection is a child process, an SSE stream, or a session of Streamable HTTP.
type connection struct {
	upstream *Upstream
	key      connectionKey
	*setup
	// signIn is nil unless it presents a person's or the team's credential. denied is why that last failed.
	signIn *signIn
	denied atomic.Pointer[unsentError]
	// session is the owner of a private connection.
	session op.Session
	// ctx ends with the connection, and its cause says why.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// These close in turn: when connecting is over, when no caller may join, and when all is freed.
	ready, retired, closed chan struct{}

	// These are set before ready closes.
	connectErr error
	transport  transport
	revision   wire.Revision
	about      model.Offer

	// The pool's mutex guards these.
	users                       int
	openedAt, usedAt            time.Time
	connected, served, answered bool
	// holders are the keys that have used the connection, by id. keyless is set once a caller without one has.
	holders    map[string]Holder
	keyless    bool
	lastCaller *op.Caller
	// resources are those that a personal connection lists, once hasResources is set.
	resources    []model.Listed
	hasResources bool

	// announced holds the lists that the server says have changed, and stale wakes run to fetch them.
	announced atomic.Uint32
	stale     chan struct{}
	// subscribing is held while the server's subscriptions are changed.
	subscribing chan struct{}
	payer       payer
	// probing is held while a new session is tried.
	probing chan struct{}

	mu     sync.Mutex
	lastID int64
	calls  map[int64]*call
	// serverRequests cancels the server's open requests, by id.
	serverRequests map[string]context.CancelFunc
	subscriptions  map[string]*subscription
	logLevel       string
	// soleUser is the only session that has used the connection, unless mixed is set.
	soleUser op.SessionID
	mixed    bool
}

func newConnection(u *Upstream, key connectionKey) *connection {
	conn := &connection{
		upstream: u, key: key, setup: u.setup, openedAt: time.Now(), usedAt: time.Now(),
		ready: make(chan struct{}), retired: make(chan struct{}), closed: make(chan struct{}),
		stale: make(chan struct{}, 1), subscribing: make(chan struct{}, 1), probing: make(chan struct{}, 1),
		calls: map[int64]*call{}, serverRequests: map[string]context.CancelFunc{},
		subscriptions: map[string]*subscription{}, holders: map[string]Holder{},
	}
	conn.ctx, conn.cancel = context.WithCancelCause(context.Background())
	return conn
}

// run connects, serves and tears down.
func (conn *connection) run(notBefore time.Time) {
	if pause(conn.ctx, time.Until(notBefore)) {
		conn.connectErr = conn.connect()
	} else {
		conn.connectErr = errStopped
	}
	denied := conn.denied.Load()
	if conn.connectErr != nil && denied != nil {
		conn.connectErr = denied.error
	}
	conn.started()
	if conn.connectErr == nil {
		conn.maintain()
	}
	if conn.transport != nil {
		conn.transport.close()
	}
	conn.upstream.pool.mu.Lock()
	delete(conn.upstream.pool.connections, conn)
	conn.upstream.pool.mu.Unlock()
	close(conn.closed)
}

// started records how connecting ended, and wakes the callers that wait for it.
func (conn *connection) started() {
	u := conn.upstream
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	defer close(conn.ready)
	if conn.connectErr == nil {
		conn.connected = true
		u.noteContactLocked(conn.credential(), nil)
		conn.attempts().retryAt = time.Time{}
		sessionless := conn.key.era == wire.HandshakeEra && !conn.personal() && !conn.keepsState()
		if sessionless && conn.setup == u.setup && conn.isOpen() {
			u.common = conn
			u.pool.vacatedLocked()
		}
		if conn.revoked() {
			conn.stopLocked()
		}
		return
	}
	if errors.Is(context.Cause(conn.ctx), errStopped) {
		conn.connectErr = errStopped
	} else if _, refused := errors.AsType[*eraError](conn.connectErr); refused {
		conn.attempts().refused = conn.key.era
	} else {
		conn.attempts().refused = 0
		u.failedLocked(conn.credential(), conn.connectErr)
	}
	conn.stopLocked()
}

// maintain keeps the stored lists current until the connection ends, and ends it when it is idle.
func (conn *connection) maintain() {
	u := conn.upstream
	born := time.Now()
	idle := time.NewTimer(conn.review())
	defer idle.Stop()
	conn.relistSoon(0)
	for {
		select {
		case <-conn.stale:
			conn.relist()
			pause(conn.ctx, relistGap)
		case <-idle.C:
			idle.Reset(conn.review())
		case <-conn.ctx.Done():
			u.pool.mu.Lock()
			defer u.pool.mu.Unlock()
			cause := context.Cause(conn.ctx)
			if !errors.Is(cause, errStopped) {
				u.noteContactLocked(conn.credential(), cause)
				if !conn.answered && time.Since(born) < crashWindow {
					u.failedLocked(conn.credential(), cause)
				}
			}
			return
		}
	}
}

// fail ends a connection whose transport has failed, and the calls on it.
func (conn *connection) fail(cause error) {
	conn.upstream.pool.mu.Lock()
	defer conn.upstream.pool.mu.Unlock()
	conn.cancel(cause)
	conn.retireLocked()
}
