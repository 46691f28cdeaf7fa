package budget

import (
	"context"
	"runtime"
	"sync"
	"time"
)

const (
	// Large is the size from which handling a reply keeps a processor busy for long enough to delay others.
	Large = 256 << 10
	// turnLength ends a turn that is spent waiting for a slow backend or client.
	turnLength = 10 * time.Millisecond
)

// turns leaves one principal's large replies half of the processors. Go's scheduler looks at the network
// only when it has nothing else to run, so more would keep everyone else's requests waiting unseen.
var turns = NewPool(runtime.GOMAXPROCS(0) + 1)

// TakeTurn waits for a turn at a processor, which ends with the lease at the latest.
func (l *Lease) TakeTurn(ctx context.Context) error {
	if l == nil {
		return nil
	}
	if err := turns.Take(ctx, l.Principal, 1); err != nil {
		return err
	}
	end := sync.OnceFunc(func() { turns.Give(l.Principal, 1) })
	time.AfterFunc(turnLength, end)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.endTurn = end
	return nil
}
