package account

import (
	"hash/maphash"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// throttle limits attempts for each key. Keys share a fixed number of buckets, so a flood of
// new ones can neither grow the table nor push another out of it.
type throttle struct {
	burst   int
	every   time.Duration
	seed    maphash.Seed
	mu      sync.Mutex
	buckets map[uint16]*rate.Limiter
}

func newThrottle(burst int, every time.Duration) *throttle {
	return &throttle{burst: burst, every: every, seed: maphash.MakeSeed(), buckets: map[uint16]*rate.Limiter{}}
}

// allow counts an attempt, and reports whether it is within the limit.
func (t *throttle) allow(key string) bool {
	bucket := uint16(maphash.String(t.seed, key))
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.buckets[bucket] == nil {
		t.buckets[bucket] = rate.NewLimiter(rate.Every(t.every), t.burst)
	}
	return t.buckets[bucket].Allow()
}
