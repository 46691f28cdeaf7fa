// Package ratelimit counts calls against limits that hold for all nodes together. A call is decided
// in memory, and the nodes add up their counts through the database in the background.
package ratelimit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// window is how long an allowance takes to come back whole.
	window = time.Minute
	// shareAfter is how much of an allowance a node uses before it tells the others without delay.
	shareAfter = window / 20
)

// Limits holds the allowances that are partly used. An allowance is kept as the time at which it is
// whole again, which each call moves on (the generic cell rate algorithm), so counts can be added.
type Limits struct {
	// inUse stays false while nothing has a limit, and then the database is left alone.
	inUse atomic.Bool
	due   chan struct{}

	mu       sync.Mutex
	fullAt   map[string]time.Time
	unshared map[string]usage
}

// usage is the calls that other nodes have yet to hear of.
type usage struct {
	since time.Time
	spent time.Duration
}

// New returns limits that count for this node alone until Share runs.
func New() *Limits {
	return &Limits{due: make(chan struct{}, 1), fullAt: map[string]time.Time{}, unshared: map[string]usage{}}
}

// Limiter is one allowance. The nil Limiter admits every call.
type Limiter struct {
	limits *Limits
	id     string
	// cost is how long one call takes to come back.
	cost time.Duration
}

// Of returns the limiter that a name has at a rate, on whichever node. It is nil when perMinute is 0.
func (l *Limits) Of(name string, perMinute int) *Limiter {
	if perMinute == 0 {
		return nil
	}
	l.inUse.Store(true)
	id := sha256.Sum256(fmt.Append(nil, perMinute, " ", name))
	return &Limiter{limits: l, id: hex.EncodeToString(id[:16]), cost: window / time.Duration(perMinute)}
}

// Take counts a call and returns 0, or returns how long it is until one may be made.
func (limiter *Limiter) Take() time.Duration {
	if limiter == nil {
		return 0
	}
	l := limiter.limits
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	fullAt := later(l.fullAt[limiter.id], now).Add(limiter.cost)
	wait := fullAt.Sub(now) - window
	if wait > 0 {
		return wait
	}
	l.fullAt[limiter.id] = fullAt

	used, ok := l.unshared[limiter.id]
	if !ok {
		used.since = now
	}
	used.spent += limiter.cost
	l.unshared[limiter.id] = used
	if used.spent >= shareAfter {
		select {
		case l.due <- struct{}{}:
		default:
		}
	}
	return 0
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
