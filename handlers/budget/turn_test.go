package budget

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/catflap/catflap/db/model"
)

func TestAPrincipalWaitsForATurnOnlyBehindItself(t *testing.T) {
	usual := turns
	defer func() { turns = usual }()
	const share = 2
	turns = NewPool(2 * share)
	synctest.Test(t, func(t *testing.T) {
		take := func(who model.Principal) (*Lease, time.Duration) {
			start := time.Now()
			lease := &Lease{Principal: who}
			if err := lease.TakeTurn(t.Context()); err != nil {
				t.Fatal(err)
			}
			return lease, time.Since(start)
		}
		var last *Lease
		for range share {
			last, _ = take("busy")
		}
		last.Release()
		if _, waited := take("busy"); waited != 0 {
			t.Errorf("waited %v for the turn of a call that had ended", waited)
		}
		if _, waited := take("busy"); waited != turnLength {
			t.Errorf("waited %v behind its own stalled replies, want %v", waited, turnLength)
		}
		time.Sleep(2 * turnLength)

		for range share {
			take("busy")
		}
		if _, waited := take("quiet"); waited != 0 {
			t.Errorf("waited %v behind another principal", waited)
		}
		time.Sleep(turnLength)
	})
}
