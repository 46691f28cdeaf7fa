package budget

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	// heapGoal is where the collector stops letting garbage double the heap.
	heapGoal = 560 << 20
	// crowdedAt leaves room below heapGoal for the work that was already let in.
	crowdedAt = 384 << 20
)

var crowded atomic.Bool

// Crowded reports whether so much memory is in use that callers should get no more than a little. Each kind of load
// has a limit of its own, but all of them at once would be too much.
func Crowded() bool { return crowded.Load() }

// WatchHeap keeps Crowded and the allowance of garbage true to the last collection, until ctx ends. With limitGarbage
// it also has the collector work harder near heapGoal. The limit stays above what is in use, or the process would do
// little but collect.
func WatchHeap(ctx context.Context, limitGarbage bool) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	collected := nextCollection()
	for {
		metrics.Read(samples)
		inUse := samples[0].Value.Uint64() + samples[1].Value.Uint64()
		crowded.Store(inUse > crowdedAt)
		garbage.change(func() { garbage.inUse = inUse })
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
