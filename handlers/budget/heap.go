package budget

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// heapGoal is where the collector stops letting garbage double the heap.
	heapGoal = 560 << 20
	// crowdedAt leaves room below heapGoal for the work that was already let in.
	crowdedAt = 384 << 20
	// frugalPercent is how much garbage, in percent of what is in use, Frugally allows.
	frugalPercent = 15
)

var crowded atomic.Bool

// Crowded reports whether so much memory is in use that callers should get no more than a little. Each kind of load
// has a limit of its own, but all of them at once would be too much.
func Crowded() bool { return crowded.Load() }

// WatchHeap keeps Crowded true to the last collection, until ctx ends. With limitGarbage it also has the collector
// work harder near heapGoal. The limit stays above what is in use, or the process would do little but collect.
func WatchHeap(ctx context.Context, limitGarbage bool) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	collected := nextCollection()
	for {
		metrics.Read(samples)
		inUse := samples[0].Value.Uint64() + samples[1].Value.Uint64()
		crowded.Store(inUse > crowdedAt)
		if limitGarbage {
			debug.SetMemoryLimit(max(heapGoal, int64(inUse+inUse/5)))
		}
		select {
		case <-collected:
			collected = nextCollection()
		case <-ticker.C:
			if Crowded() { // Refusals make little garbage, so the end of the load would not be seen for minutes.
				runtime.GC()
			}
		case <-ctx.Done():
			return
		}
	}
}

// nextCollection returns a channel that closes when the collector has run.
func nextCollection() <-chan struct{} {
	done := make(chan struct{})
	runtime.AddCleanup(new(*int), func(done chan struct{}) { close(done) }, done)
	return done
}

var frugal struct {
	sync.Mutex
	jobs, usualPercent int
}

// Frugally is for a job that holds much until it ends, when the heap would otherwise grow to twice that.
// The job calls done then.
func Frugally() (done func()) {
	frugal.Lock()
	defer frugal.Unlock()
	if frugal.jobs == 0 {
		frugal.usualPercent = debug.SetGCPercent(frugalPercent)
	}
	frugal.jobs++
	return func() {
		debug.FreeOSMemory() // Or the next collection would wait for twice what the job held.
		frugal.Lock()
		defer frugal.Unlock()
		frugal.jobs--
		if frugal.jobs == 0 {
			debug.SetGCPercent(frugal.usualPercent)
		}
	}
}
