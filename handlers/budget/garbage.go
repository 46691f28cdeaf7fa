package budget

import (
	"runtime/debug"
	"sync"
)

const (
	// heapFloor is counted as if it were in use. On so small a heap as ours the collector would otherwise run many
	// times a second. A higher GOGC would do the same, but would also multiply a heap that is really large.
	heapFloor = 12 << 20
	// smallestHeap is the runtime's own minimum, which it multiplies by the percentage too.
	smallestHeap = 4 << 20
	// frugalPercent is how much garbage, in percent of what is in use, Frugally allows.
	frugalPercent = 15
)

// allowance is how much garbage the collector lets gather.
type allowance struct {
	mu         sync.Mutex
	frugalJobs int
	// inUse is zero unless WatchHeap runs.
	inUse uint64
}

var garbage allowance

// usualPercent is GOGC, which is negative when the collector is off. Only setting it tells what it was.
var usualPercent = sync.OnceValue(func() int { return debug.SetGCPercent(100) })

func (a *allowance) change(edit func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit()
	debug.SetGCPercent(a.percent(usualPercent()))
}

func (a *allowance) percent(usual int) int {
	switch {
	case a.frugalJobs > 0:
		return frugalPercent
	case a.inUse == 0 || usual < 0:
		return usual
	default:
		return usual + int(uint64(usual)*heapFloor/max(a.inUse, smallestHeap))
	}
}

// Frugally is for a job that holds much until it ends, when the heap would otherwise grow to twice that.
// The job calls done then.
func Frugally() (done func()) {
	garbage.change(func() { garbage.frugalJobs++ })
	return func() {
		debug.FreeOSMemory() // Or the next collection would wait for twice what the job held.
		garbage.change(func() { garbage.frugalJobs-- })
	}
}
