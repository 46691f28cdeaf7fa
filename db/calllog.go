package db

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/db/model"
)

// CallLogFileName is the call log's name in the data folder.
const CallLogFileName = "calls.db"

const (
	// A batch is written when it is this old or this long.
	flushDelay = 500 * time.Millisecond
	flushRows  = 4096
	// Beyond either of these, calls are dropped from the log rather than made to wait.
	maxQueuedCalls = 1 << 15
	maxQueuedBytes = 32 << 20
	// readPatience is how long a read waits for the queue to be written before going ahead.
	readPatience = time.Second
)

// CallLog records every call in a file of its own, so that its volume never slows or bloats the
// database. Any number of processes may write to it.
type CallLog struct {
	pool    *pool
	readers *readers
	log     *slog.Logger
	store   *Store
	dropped atomic.Int64

	mu          sync.Mutex
	queue       []model.Call
	queuedBytes int
	due         *time.Timer

	flushes chan chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}

	// Only the goroutine that runs the log uses these.
	writer soleUser
	spare  []model.Call
	series map[model.Series]bool
	pruned time.Time
}

// OpenCallLog opens the data folder's call log. Close it before the store.
func (s *Store) OpenCallLog(ctx context.Context, log *slog.Logger) (*CallLog, error) {
	path := filepath.Join(s.dir, CallLogFileName)
	pool, err := s.engine.open(ctx, callLogTables)
	if errors.Is(err, errDamaged) {
		// History is not worth refusing to serve for.
		log.Warn("the call log is damaged; starting a new one", "keptAs", path+".damaged")
		if err = errors.Join(os.Rename(path, path+".damaged"), removeSidecars(path)); err == nil {
			pool, err = s.engine.open(ctx, callLogTables)
		}
	}
	if err != nil {
		return nil, err
	}
	l := &CallLog{
		pool: pool, readers: newReaders(pool), writer: soleUser{conn{pool: pool}}, log: log,
		store: s,
		due:   time.NewTimer(pruneWhenIdle), flushes: make(chan chan struct{}), stopped: make(chan struct{}),
		series: map[model.Series]bool{},
	}
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	go l.run(ctx)
	return l, nil
}

// Record queues a call, and never waits for the disk.
func (l *CallLog) Record(call model.Call) {
	size := len(call.Message) + len(call.Arguments) + len(call.Result)
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) >= maxQueuedCalls || l.queuedBytes+size > maxQueuedBytes {
		l.dropped.Add(1)
		return
	}
	l.queue, l.queuedBytes = append(l.queue, call), l.queuedBytes+size
	if len(l.queue) == flushRows || l.queuedBytes > maxQueuedBytes/8 {
		l.due.Reset(0)
	} else if len(l.queue) == 1 {
		l.due.Reset(flushDelay)
	}
}

// Dropped is how many calls this process has failed to log.
func (l *CallLog) Dropped() int64 { return l.dropped.Load() }

// Close writes what is queued.
func (l *CallLog) Close() error {
	l.stop()
	<-l.stopped
	l.writer.conn.close()
	l.readers.close()
	return l.pool.Close()
}

func (l *CallLog) run(ctx context.Context) {
	defer close(l.stopped)
	defer l.due.Stop()
	for {
		select {
		case done := <-l.flushes:
			l.flush()
			close(done)
		case <-l.due.C:
			l.flush()
		case <-ctx.Done():
			l.flush()
			l.prune(ctx)
			return
		}
		l.prune(ctx)
	}
}

func (l *CallLog) flush() {
	l.mu.Lock()
	batch := l.queue
	l.queue, l.queuedBytes = l.spare, 0
	l.due.Reset(pruneWhenIdle)
	l.mu.Unlock()

	l.spare = nil
	if len(batch) == 0 {
		return
	}
	if err := l.writer.run(context.Background(), func(tx *Tx) error { return l.insert(tx, batch) }); err != nil {
		l.dropped.Add(int64(len(batch)))
		l.log.Error("calls were not logged", "count", len(batch), "error", err)
	}
	if cap(batch) <= 2*flushRows {
		clear(batch)
		l.spare = batch[:0]
	}
}

// read runs fn on a view that holds the calls which this process has already answered.
func (l *CallLog) read(ctx context.Context, fn func(*Tx) error) error {
	patience, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	done := make(chan struct{})
	select {
	case l.flushes <- done:
		select {
		case <-done:
		case <-patience.Done():
		}
	case <-patience.Done():
	}
	return l.readers.run(ctx, fn)
}
