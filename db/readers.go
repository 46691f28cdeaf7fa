package db

import (
	"context"
	"runtime"
	"sync"

	"github.com/catflap/catflap/db/model"
)

// readers is the pool of connections that reads share. The last one used is the next, so
// that a quiet server keeps one connection, with warm pages and statements, and opens no more.
type readers struct {
	pool *pool
	// slots holds a token for each of Catflap's own reads, and callers orders all others.
	slots   chan struct{}
	callers *readQueue
	// open is held shared by each read.
	open sync.RWMutex

	mu   sync.Mutex
	idle []*conn
}

const ownReads = 4

func newReaders(pool *pool) *readers {
	return &readers{pool: pool, slots: make(chan struct{}, ownReads), callers: newReadQueue(runtime.GOMAXPROCS(0))}
}

// run never waits for a read of runFor.
func (r *readers) run(ctx context.Context, fn func(*Tx) error) error {
	select {
	case r.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-r.slots }()
	return r.read(ctx, fn)
}

func (r *readers) runFor(ctx context.Context, who model.Principal, fn func(*Tx) error) error {
	return r.callers.run(ctx, who, func() error { return r.read(ctx, fn) })
}

func (r *readers) read(ctx context.Context, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r.open.RLock()
	defer r.open.RUnlock()
	c := r.take()
	defer r.release(c)
	if err := c.pool.beginRead(c); err != nil {
		c.close()
		advice := explain(err)
		if advice != nil {
			return unusable(advice, err)
		}
		return err
	}
	defer c.rollback()
	return fn(&Tx{ctx: ctx, conn: c})
}

func (r *readers) take() (c *conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	last := len(r.idle) - 1
	if last < 0 {
		return &conn{pool: r.pool}
	}
	c = r.idle[last]
	r.idle = r.idle[:last]
	return c
}

func (r *readers) release(c *conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle = append(r.idle, c)
}

// close waits for the reads under way. A later one fails on the closed database instead of hanging.
func (r *readers) close() {
	r.open.Lock()
	defer r.open.Unlock()
	for _, c := range r.idle {
		c.close()
	}
}
