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
	// crashWindow is how soon after its start a link must end, unused, to count as a failure.
	crashWindow = 10 * time.Second
	// relistGap keeps a server that announces changes without pause from keeping the database busy.
	relistGap = 100 * time.Millisecond
)

// transport carries a link's messages. What arrives goes to the link's receive.
type transport interface {
	// send delivers one message. c is the call that awaits its response, or nil.
	send(ctx context.Context, message []byte, c *call) error
	// close returns when everything that the transport holds is freed.
	close()
}

// link is one connection: a child process, an SSE stream, or a session of Streamable HTTP.
type link struct {
	upstream *Upstream
	lane     lane
	// session is the owner of a private link.
	session op.Session
	// ctx ends with the link, and its cause says why.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// These close in turn: when connecting is over, when no caller may join, and when all is freed.
	ready, retired, gone chan struct{}

	// These are set before ready closes.
	unready   error
	transport transport
	revision  wire.Revision
	about     model.Offer

	// The pool's mutex guards these.
	users                       int
	usedAt                      time.Time
	connected, served, answered bool

	// announced holds the lists that the server says have changed, and stale wakes run to fetch them.
	announced atomic.Uint32
	stale     chan struct{}
	// subscribing is held while the server's subscriptions are changed.
	subscribing chan struct{}

	mu     sync.Mutex
	lastID int64
	calls  map[int64]*call
	// questions cancels the server's open requests, by id.
	questions     map[string]context.CancelFunc
	subscriptions map[string]*subscription
	logLevel      string
	// soleUser is the only session that has used the link, unless mixed is set.
	soleUser op.SessionID
	mixed    bool
}

func newLink(u *Upstream, n lane, session op.Session) *link {
	l := &link{
		upstream: u, lane: n, users: 1, usedAt: time.Now(),
		ready: make(chan struct{}), retired: make(chan struct{}), gone: make(chan struct{}),
		stale: make(chan struct{}, 1), subscribing: make(chan struct{}, 1),
		calls: map[int64]*call{}, questions: map[string]context.CancelFunc{}, subscriptions: map[string]*subscription{},
	}
	if n.private() {
		l.session = session
	}
	l.ctx, l.cancel = context.WithCancelCause(context.Background())
	return l
}

// run is the link's whole life. It starts once the link whose place it takes has gone.
func (l *link) run(evicted *link, notBefore time.Time) {
	if evicted != nil {
		<-evicted.gone
	}
	if pause(l.ctx, time.Until(notBefore)) {
		l.unready = l.connect()
	} else {
		l.unready = errStopped
	}
	l.started()
	if l.unready == nil {
		l.maintain()
	}
	if l.transport != nil {
		l.transport.close()
	}
	l.upstream.pool.mu.Lock()
	delete(l.upstream.pool.links, l)
	l.upstream.pool.mu.Unlock()
	close(l.gone)
}

func (l *link) started() {
	u := l.upstream
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	defer close(l.ready)
	if l.unready == nil {
		l.connected, u.failure, u.retryAt = true, nil, time.Time{}
		return
	}
	if errors.Is(context.Cause(l.ctx), errStopped) {
		l.unready = errStopped
	} else if _, refused := errors.AsType[*eraRefusal](l.unready); refused {
		u.refused = l.lane.era
	} else {
		u.refused = 0
		u.failedLocked(l.unready)
	}
	l.retireLocked()
	l.cancel(errStopped)
}

// maintain keeps the stored lists current until the link ends, and ends it when it is idle.
func (l *link) maintain() {
	u, born := l.upstream, time.Now()
	idle := time.NewTimer(u.pool.options.Idle)
	defer idle.Stop()
	l.relistSoon(0)
	for {
		select {
		case <-l.stale:
			l.relist()
			pause(l.ctx, relistGap)
		case <-idle.C:
			idle.Reset(l.retireIfIdle())
		case <-l.ctx.Done():
			u.pool.mu.Lock()
			defer u.pool.mu.Unlock()
			if cause := context.Cause(l.ctx); !errors.Is(cause, errStopped) {
				if u.failure = cause; !l.answered && time.Since(born) < crashWindow {
					u.failedLocked(cause)
				}
			}
			return
		}
	}
}

// retireIfIdle returns when to look again.
func (l *link) retireIfIdle() time.Duration {
	p := l.upstream.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if left := p.options.Idle - time.Since(l.usedAt); left > 0 {
		return left
	}
	if l.users == 0 {
		l.retireLocked()
	}
	return p.options.Idle
}

// broke ends a link whose transport has failed, and the calls on it.
func (l *link) broke(cause error) {
	l.upstream.pool.mu.Lock()
	defer l.upstream.pool.mu.Unlock()
	l.cancel(cause)
	l.retireLocked()
}
