package account

import (
	"hash/maphash"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/catflap/catflap/db/model"
)

// throttle limits attempts for each key. Keys share a fixed number of buckets, so a flood of
// made-up names can neither grow the table nor push a real name out of it.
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

func (t *throttle) bucket(key string) uint16 { return uint16(maphash.String(t.seed, key)) }

// attempt counts a try before the password is checked, so that parallel guesses gain nothing.
func (t *throttle) attempt(key string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	limiter := t.buckets[t.bucket(key)]
	if limiter == nil {
		limiter = rate.NewLimiter(rate.Every(t.every), t.burst)
		t.buckets[t.bucket(key)] = limiter
	}
	if limiter.Allow() {
		return nil
	}
	wait := math.Ceil((1 - limiter.Tokens()) * t.every.Seconds())
	return model.Errorf(model.RateLimited, "account.throttled", "too many wrong passwords; try again in %.0f s",
		max(wait, 1))
}

func (t *throttle) forgive(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.buckets, t.bucket(key))
}
