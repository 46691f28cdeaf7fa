package mcp

import (
	"context"
	"errors"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxCallsPerKey = 1024
	maxCalls       = 8192
)

// Never shown: it is only a context's cause, and a cancelled call has a message of its own.
var errCancelledByClient = errors.New("the client cancelled the request")

// messageKey names a request. Ids are the client's to choose, so they mean something only
// within one session of one key.
type messageKey struct {
	session sessionKey
	id      string
}

func (p *peer) messageKey(id jsontext.Value) messageKey {
	if id.Kind() == '"' {
		if text, err := jsontext.AppendUnquote([]byte{'"'}, id); err == nil {
			id = text // Ids that differ only in their escapes are the same id.
		}
	}
	return messageKey{p.sessionKey(), string(id)}
}

// calls counts the requests in flight, and finds the one that a cancellation names.
type calls struct {
	mu      sync.Mutex
	quota   quota
	running map[messageKey]*request
}

func newCalls() *calls {
	return &calls{
		quota:   newQuota("requests in flight", maxCallsPerKey, maxCalls),
		running: map[messageKey]*request{},
	}
}

// admit counts a request until release, and returns the context to run it under.
func (c *calls) admit(ctx context.Context, r *request) (context.Context, error) {
	if r.sessionID != "" && !r.method.instant {
		ctx, r.cancel = context.WithCancelCause(ctx)
		r.name = r.messageKey(r.message.ID)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.quota.take(string(r.key.Principal())); err != nil {
		return ctx, err
	}
	r.admitted = true
	if r.cancel != nil {
		c.running[r.name] = r
	}
	return ctx, nil
}

func (c *calls) release(r *request) {
	if r.cancel != nil {
		r.cancel(nil)
	}
	if !r.admitted {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.quota.give(string(r.key.Principal()))
	if c.running[r.name] == r {
		delete(c.running, r.name)
	}
}

// cancel reports whether the request was running here.
func (c *calls) cancel(name messageKey) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.running[name]
	if r != nil {
		r.cancel(errCancelledByClient)
	}
	return r != nil
}

func (c *calls) cancelSession(session sessionKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, r := range c.running {
		if name.session == session {
			r.cancel(errCancelledByClient)
		}
	}
}
