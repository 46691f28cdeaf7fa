package budget

import (
	"sync/atomic"

	"github.com/catflap/catflap/db/model"
)

const (
	// maxSpare is how much a queue may hold before it refuses what its reader can do without.
	maxSpare = 4 << 20
	// overhead is what a queued message takes beside its text.
	overhead = 512
)

// Queue counts the messages that wait for one client. Any goroutine may use it.
type Queue struct {
	Principal model.Principal
	held      atomic.Int64
}

// Add counts a message, unless the principal's share is full.
func (q *Queue) Add(size int) bool {
	if !queues.TryTake(q.Principal, size+overhead) {
		return false
	}
	q.held.Add(int64(size + overhead))
	return true
}

// AddSpare is Add for a message that need not wait here. It gives up sooner, to leave room for others.
func (q *Queue) AddSpare(size int) bool { return q.held.Load()+int64(size) <= maxSpare && q.Add(size) }

// Remove stops counting a message.
func (q *Queue) Remove(size int) {
	q.held.Add(-int64(size + overhead))
	queues.Give(q.Principal, size+overhead)
}

// Clear stops counting every message. No Add or Remove may follow.
func (q *Queue) Clear() {
	held := q.held.Swap(0)
	if held > 0 {
		queues.Give(q.Principal, int(held))
	}
}
