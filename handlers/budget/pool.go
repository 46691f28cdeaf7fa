// Package budget shares what is scarce among principals: the memory for replies, and calls in flight.
package budget

import (
	"context"
	"slices"
	"sync"

	"github.com/catflap/catflap/db/model"
)

// Pool is a semaphore that no principal can exhaust: each must leave as much free as it then holds.
// One alone gets half, two get a third each, and a newcomer finds room at once.
type Pool struct {
	total int

	mu      sync.Mutex
	used    int
	held    map[model.Principal]int
	waiting map[model.Principal][]*waiter
	// arrivals numbers the waiters.
	arrivals uint64
}

type waiter struct {
	amount  int
	arrival uint64
	granted chan struct{}
}

// NewPool makes a pool, of which one request may take at most half.
func NewPool(total int) *Pool {
	return &Pool{total: total, held: map[model.Principal]int{}, waiting: map[model.Principal][]*waiter{}}
}

// TryTake takes an amount if it is within the principal's share now.
func (p *Pool) TryTake(who model.Principal, amount int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.takeIfFair(who, amount)
}

// Take waits until an amount is within the principal's share, and takes it.
func (p *Pool) Take(ctx context.Context, who model.Principal, amount int) error {
	p.mu.Lock()
	if p.takeIfFair(who, amount) {
		p.mu.Unlock()
		return nil
	}
	p.arrivals++
	w := &waiter{amount: amount, arrival: p.arrivals, granted: make(chan struct{})}
	p.waiting[who] = append(p.waiting[who], w)
	p.mu.Unlock()

	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	at := slices.Index(p.waiting[who], w)
	if at < 0 { // It was granted meanwhile.
		return nil
	}
	p.dequeue(who, at)
	p.grant()
	return context.Cause(ctx)
}

// Give returns what was taken.
func (p *Pool) Give(who model.Principal, amount int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.add(who, -amount)
	p.grant()
}

// overdraw takes more than a fair share, for what exists already and cannot wait. It too has a limit.
func (p *Pool) overdraw(who model.Principal, amount int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.held[who]+amount > p.total*9/16 || p.used+amount > p.total*5/4 {
		return false
	}
	p.add(who, amount)
	return true
}

// force takes an amount that someone else is about to give back.
func (p *Pool) force(who model.Principal, amount int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.add(who, amount)
}

func (p *Pool) fair(who model.Principal, amount int) bool {
	return p.held[who]+amount <= p.total-p.used-amount
}

func (p *Pool) takeIfFair(who model.Principal, amount int) bool {
	if !p.fair(who, amount) {
		return false
	}
	p.add(who, amount)
	return true
}

func (p *Pool) add(who model.Principal, amount int) {
	p.used += amount
	p.held[who] += amount
	if p.held[who] == 0 {
		delete(p.held, who)
	}
}

// grant lets waiters in for as long as one fits. Principals take turns, however long their queues.
func (p *Pool) grant() {
	for len(p.waiting) > 0 {
		var next *waiter
		var owner model.Principal
		for who, queue := range p.waiting {
			first := queue[0]
			if p.fair(who, first.amount) && (next == nil || first.arrival < next.arrival) {
				next = first
				owner = who
			}
		}
		if next == nil {
			return
		}
		p.add(owner, next.amount)
		p.dequeue(owner, 0)
		close(next.granted)
	}
}

func (p *Pool) dequeue(who model.Principal, at int) {
	queue := slices.Delete(p.waiting[who], at, at+1)
	if len(queue) == 0 {
		delete(p.waiting, who)
		return
	}
	p.waiting[who] = queue
	if at == 0 { // The principal goes to the back of the line.
		p.arrivals++
		queue[0].arrival = p.arrivals
	}
}
