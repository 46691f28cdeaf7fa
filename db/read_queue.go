package db

import (
	"container/list"
	"context"
	"sync"
	"time"

	"github.com/catflap/catflap/db/model"
)

// companyFor is how long after a principal's read the others leave a core free for its next one.
const companyFor = time.Second

// readQueue shares reading time fairly between principals: of those that wait, the one that has had
// the least goes next.
type readQueue struct {
	// cores is how many reads one principal may run at once, and slots how many all of them may.
	cores, slots int

	mu      sync.Mutex
	running int
	// shares holds the principals that are reading or waiting.
	shares map[model.Principal]*readShare
	// clock is the time used by whoever was served last. A newcomer starts from it.
	clock time.Duration
	// last read most recently. Until sharedUntil, it is not the only one that reads.
	last        model.Principal
	lastAt      time.Time
	sharedUntil time.Time
}

type readShare struct {
	running int
	used    time.Duration
	// waiting holds a channel for each read, which is closed when its turn comes.
	waiting list.List
}

// newReadQueue has more slots than one principal can fill, so that a second finds one free.
func newReadQueue(cores int) *readQueue {
	cores = min(cores, 14)
	return &readQueue{cores: cores, slots: cores + 2, shares: map[model.Principal]*readShare{}}
}

// run calls fn in the principal's turn, unless ctx ends first.
func (q *readQueue) run(ctx context.Context, who model.Principal, fn func() error) error {
	turn := make(chan struct{})
	place := q.join(who, turn)
	select {
	case <-turn:
	case <-ctx.Done():
		if q.withdraw(who, place, turn) {
			return ctx.Err()
		}
	}
	defer q.finish(who, time.Now())
	return fn()
}

func (q *readQueue) join(who model.Principal, turn chan struct{}) *list.Element {
	q.mu.Lock()
	defer q.mu.Unlock()
	if who != q.last {
		q.sharedUntil = q.lastAt.Add(companyFor)
	}
	q.last = who
	q.lastAt = time.Now()
	if q.shares[who] == nil {
		q.shares[who] = &readShare{used: q.clock}
	}
	place := q.shares[who].waiting.PushBack(turn)
	q.dispatch()
	return place
}

// withdraw reports false when the turn has come meanwhile.
func (q *readQueue) withdraw(who model.Principal, place *list.Element, turn chan struct{}) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	select {
	case <-turn:
		return false
	default:
	}
	q.shares[who].waiting.Remove(place)
	q.forgetIfIdle(who)
	return true
}

func (q *readQueue) finish(who model.Principal, started time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running--
	q.shares[who].running--
	q.shares[who].used += time.Since(started)
	if len(q.shares) > 1 {
		q.sharedUntil = time.Now().Add(companyFor)
	}
	q.forgetIfIdle(who)
	q.dispatch()
}

func (q *readQueue) forgetIfIdle(who model.Principal) {
	share := q.shares[who]
	if share.running == 0 && share.waiting.Len() == 0 {
		delete(q.shares, who)
	}
}

// dispatch starts every read that may start.
func (q *readQueue) dispatch() {
	most := q.cores
	if len(q.shares) > 1 || time.Now().Before(q.sharedUntil) {
		most = max(1, q.cores-1)
	}
	for q.running < q.slots {
		var next *readShare
		for _, share := range q.shares {
			if share.waiting.Len() > 0 && share.running < most && (next == nil || share.used < next.used) {
				next = share
			}
		}
		if next == nil {
			return
		}
		q.running++
		next.running++
		q.clock = max(q.clock, next.used)
		close(next.waiting.Remove(next.waiting.Front()).(chan struct{}))
	}
}
