package budget

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// heapGoal is where the collector stops letting garbage double the heap.
const heapGoal = 560 << 20

// LimitGarbage has the collector work harder near heapGoal, until ctx ends. The limit stays above what is
// in use, or a process with very many streams would do little but collect.
func LimitGarbage(ctx context.Context) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		metrics.Read(samples)
		inUse := samples[0].Value.Uint64() + samples[1].Value.Uint64()
		debug.SetMemoryLimit(max(heapGoal, int64(inUse+inUse/5)))
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}
