package budget

import (
	"context"
	"sync"

	"github.com/catflap/catflap/db/model"
)

const (
	// Small is the size up to which a reply is bounded by the limit on calls in flight alone.
	Small = 16 << 10
	// MaxMessage is the largest reply or notification that another server may send.
	MaxMessage = 16 << 20
	// copies is how often a reply is in memory at worst: as it came, converted, and encoded.
	copies = 3
)

// The process's memory is in three pools. Nobody waits for a pool while holding a part of it or of
// a later one, so there is no deadlock.
var (
	// starts holds the first part of messages whose length is not known yet.
	starts = NewPool(32 << 20)
	// replies holds replies until they have left.
	replies = NewPool(224 << 20)
	// queues holds what waits for a slow client. Nobody waits for it.
	queues = NewPool(32 << 20)
)

// ErrNoRoom is for a call that ran, and whose reply could not be kept.
var ErrNoRoom = model.Errorf(model.RateLimited, "budget.no_room",
	"the call ran, but too many large replies are waiting to be read, so its reply was dropped; ask for fewer at once")

// Lease is the memory that one call holds for its reply. A new one holds nothing.
type Lease struct {
	Principal model.Principal

	mu       sync.Mutex
	held     int
	released bool
	endTurn  func()
}

type leaseKey struct{}

// With returns a context whose replies count against a lease.
func With(ctx context.Context, lease *Lease) context.Context {
	return context.WithValue(ctx, leaseKey{}, lease)
}

// From returns the context's lease. It is nil outside a call, and then counts nothing.
func From(ctx context.Context) *Lease {
	lease, _ := ctx.Value(leaseKey{}).(*Lease)
	return lease
}

// Owner is the principal that the lease counts against.
func (l *Lease) Owner() model.Principal {
	if l == nil {
		return model.LocalPrincipal
	}
	return l.Principal
}

// Expect makes room to read and encode a reply of some size, in place of what the lease holds.
// It waits only if that is nothing.
func (l *Lease) Expect(ctx context.Context, size int) error {
	if l.TryExpect(size) {
		return nil
	}
	if l.holds() {
		return ErrNoRoom
	}
	if err := replies.Take(ctx, l.Principal, cost(size)); err != nil {
		return err
	}
	l.adopt(cost(size))
	return nil
}

// TryExpect is Expect without the wait.
func (l *Lease) TryExpect(size int) bool {
	if l == nil {
		return true
	}
	if size <= Small || l.holds() {
		return l.resize(cost(size))
	}
	if !replies.TryTake(l.Principal, cost(size)) {
		return false
	}
	l.adopt(cost(size))
	return true
}

func cost(size int) int {
	if size <= Small {
		return 0
	}
	return copies * min(size, MaxMessage)
}

// Hold counts bytes that are in memory already, in place of what the lease holds. If it reports
// false, the caller drops them.
func (l *Lease) Hold(size int) bool {
	if size <= Small {
		size = 0
	}
	return l == nil || l.resize(size)
}

// Inherit is Expect for a message that a Meter of the same principal has made room for.
func (l *Lease) Inherit(size int) {
	if l != nil && size > Small {
		replies.force(l.Principal, cost(size))
		l.adopt(cost(size))
	}
}

// Release gives back what the lease holds, and whatever a late goroutine takes for it afterwards.
func (l *Lease) Release() {
	l.mu.Lock()
	l.released = true
	endTurn := l.endTurn
	l.mu.Unlock()
	if endTurn != nil {
		endTurn()
	}
	l.resize(0)
}

func (l *Lease) holds() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.held > 0
}

func (l *Lease) adopt(taken int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.released {
		replies.Give(l.Principal, taken)
		return
	}
	l.held += taken
}

func (l *Lease) resize(amount int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.released {
		amount = 0
	}
	if amount > l.held && !replies.overdraw(l.Principal, amount-l.held) {
		return false
	}
	if amount < l.held {
		replies.Give(l.Principal, l.held-amount)
	}
	l.held = amount
	return true
}
