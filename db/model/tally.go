package model

import (
	"maps"
	"math"
	"math/bits"
	"slices"
)

// latencyBits is how many leading bits of a duration are kept. The middle of the range that they
// leave is within 1/32 of every duration in it.
const latencyBits = 5

// Latencies counts calls by their rounded duration in microseconds.
type Latencies map[int64]int64

func roundLatency(micros int64) int64 {
	dropped := bits.Len64(uint64(micros)) - latencyBits
	if dropped <= 0 {
		return micros
	}
	return micros>>dropped<<dropped + 1<<(dropped-1)
}

// Tally sums up a set of calls.
type Tally struct {
	Calls, Errors int64
	// Micros is the time that all the calls took, and Slowest the longest of them.
	Micros, Slowest          int64
	ReturnedBytes, SentBytes int64
	Latencies                Latencies
}

// Count adds one call.
func (t *Tally) Count(call *Call) {
	t.Calls++
	if call.Outcome != OutcomeOK {
		t.Errors++
	}
	t.Micros += call.Micros
	t.Slowest = max(t.Slowest, call.Micros)
	t.ReturnedBytes += call.ReturnedBytes
	t.SentBytes += call.SentBytes
	t.addLatency(roundLatency(call.Micros), 1)
}

// Add merges another tally into this one.
func (t *Tally) Add(other *Tally) {
	t.Calls += other.Calls
	t.Errors += other.Errors
	t.Micros += other.Micros
	t.Slowest = max(t.Slowest, other.Slowest)
	t.ReturnedBytes += other.ReturnedBytes
	t.SentBytes += other.SentBytes
	for micros, calls := range other.Latencies {
		t.addLatency(micros, calls)
	}
}

func (t *Tally) addLatency(micros, calls int64) {
	if t.Latencies == nil {
		t.Latencies = Latencies{}
	}
	t.Latencies[micros] += calls
}

// Percentile is the duration, in microseconds, within which that many in a hundred calls ended.
func (t *Tally) Percentile(percent int64) int64 {
	rank := int64(math.Ceil(float64(percent*t.Calls) / 100))
	for _, micros := range slices.Sorted(maps.Keys(t.Latencies)) {
		rank -= t.Latencies[micros]
		if rank <= 0 {
			return min(micros, t.Slowest)
		}
	}
	return t.Slowest
}
