package db

import (
	"context"
	"runtime"
	"sync"
)

// readers is the pool of connections that reads share. The last one used is the next, so
// that a quiet server keeps one connection, with warm pages and statements, and opens no more.
type readers struct {
	pool *pool
	// slots holds a token for each connection in use.
	slots chan struct{}

	mu   sync.Mutex
	idle []*conn
}

func newReaders(pool *pool) *readers {
	return &readers{pool: pool, slots: make(chan struct{}, min(max(4, runtime.GOMAXPROCS(0)), 16))}
}

func (r *readers) run(ctx context.Context, fn func(*Tx) error) error {
	select {
	case r.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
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
	<-r.slots
}

// close waits for the reads under way. A later one fails on the closed database instead of hanging.
func (r *readers) close() {
	for range cap(r.slots) {
		r.slots <- struct{}{}
	}
	for _, c := range r.idle {
		c.close()
	}
	for range cap(r.slots) {
		<-r.slots
	}
}
