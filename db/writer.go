package db

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/catflap/catflap/db/model"
)

const (
	writeQueueSize = 4096
	maxBatch       = 256
)

// writer commits whatever is waiting as one transaction, so that many callers share one fsync.
type writer struct {
	conn conn
	// queueLock is held while waiting for SQLite's write lock. SQLite only polls for that
	// lock, so without this a busy process would starve the others on the same folder.
	queueLock *flock.Flock
	queue     chan *write
	stopped   chan struct{}

	// changed is set by each commit that may have left text to erase, and failed by each write that
	// the database could not save. Whoever acts on one clears it.
	changed, failed atomic.Bool

	closing sync.RWMutex
	closed  bool
}

type write struct {
	fn func(*Tx) error
	// taken is set by whoever comes first: the writer to run fn, or the caller to withdraw it.
	taken   atomic.Bool
	routine bool
	err     error
	done    chan struct{}
}

func newWriter(pool *pool, queueLock *flock.Flock) *writer {
	w := &writer{
		conn: conn{pool: pool}, queueLock: queueLock,
		queue: make(chan *write, writeQueueSize), stopped: make(chan struct{}),
	}
	go w.run()
	return w
}

func (w *writer) submit(ctx context.Context, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	job := &write{fn: fn, done: make(chan struct{})}
	if err := w.enqueue(job); err != nil {
		return err
	}
	select {
	case <-job.done:
	case <-ctx.Done():
		if job.taken.CompareAndSwap(false, true) {
			return ctx.Err()
		}
		<-job.done // Already running: the caller is owed the true outcome.
	}
	err := saveFailed(job.err)
	if err == nil && !job.routine {
		w.changed.Store(true)
	}
	if model.CodeOf(err) == model.SaveFailed {
		w.failed.Store(true)
	}
	return err
}

func (w *writer) enqueue(job *write) error {
	w.closing.RLock()
	defer w.closing.RUnlock()
	if w.closed {
		return notSaved(model.Problemf("db.shutting_down", "Catflap is shutting down"), nil)
	}
	select {
	case w.queue <- job:
		return nil
	default:
		return notSaved(errBusy, nil)
	}
}

func (w *writer) close() {
	w.closing.Lock()
	if !w.closed {
		w.closed = true
		close(w.queue)
	}
	w.closing.Unlock()
	<-w.stopped
}

func (w *writer) run() {
	defer close(w.stopped)
	defer w.conn.close()
	for first := range w.queue {
		batch, err := w.commit(first)
		for _, job := range batch {
			// A job's own refusal may rest on changes that were lost with the batch.
			if err != nil {
				job.err = err
			}
			close(job.done)
		}
	}
}

// commit runs first, and every write that arrives meanwhile, in one transaction.
func (w *writer) commit(first *write) ([]*write, error) {
	batch := []*write{first}
	if err := w.begin(); err != nil {
		// The queued writes fail too, or each would wait the whole time-out again.
		for range len(w.queue) {
			batch = append(batch, <-w.queue)
		}
		return batch, err
	}
	for i := 0; i < len(batch); i++ {
		if err := w.apply(batch[i]); err != nil {
			w.conn.rollback()
			return batch, err
		}
		if len(batch) < maxBatch && len(w.queue) > 0 {
			batch = append(batch, <-w.queue)
		}
	}
	if err := w.conn.control("COMMIT"); err != nil {
		w.conn.rollback()
		if isDisconnected(err) {
			err = model.Errorf(model.SaveFailed, "db.commit_uncertain",
				"the connection to PostgreSQL broke while saving, so the change may or may not be there; "+
					"look before repeating it").Because(err)
		}
		return batch, err
	}
	return batch, nil
}

func (w *writer) begin() error {
	ctx, cancel := context.WithTimeout(context.Background(), busyTimeout)
	defer cancel()
	if _, err := w.queueLock.TryLockContext(ctx, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return notSaved(errBusy, err)
	} else if err != nil {
		return err
	}
	defer w.queueLock.Close()
	return w.conn.pool.beginWrite(&w.conn)
}

// apply runs one write inside a savepoint. It returns an error only when the whole transaction is lost.
func (w *writer) apply(job *write) error {
	if !job.taken.CompareAndSwap(false, true) {
		return nil
	}
	if err := w.conn.control("SAVEPOINT write"); err != nil {
		return err
	}
	// Not the caller's context: the driver answers a cancellation by rolling back the whole batch.
	w.conn.routine = false
	job.err = recovering(job.fn, &Tx{ctx: context.Background(), conn: &w.conn})
	job.routine = w.conn.routine
	if job.err != nil {
		if err := w.conn.control("ROLLBACK TO write"); err != nil {
			return saveFailed(job.err) // A full disk, say, has ended the transaction.
		}
	}
	return w.conn.control("RELEASE write")
}

func recovering(fn func(*Tx) error, tx *Tx) (err error) {
	defer func() {
		cause := recover()
		if cause != nil {
			// Never shown in the console: the stack goes to the log.
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return fn(tx)
}
