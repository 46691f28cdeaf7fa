package ratelimit

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

func admitted(limiter *Limiter, calls int) (count int) {
	for range calls {
		if limiter.Take() == 0 {
			count++
		}
	}
	return count
}

func TestAnAllowanceComesBackEvenly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := New()
		for _, perMinute := range []int{1, 7, 60, 1000} {
			limiter := limits.Of("key", perMinute)
			burst := admitted(limiter, 2*perMinute)
			time.Sleep(limiter.Take())
			next := admitted(limits.Of("key", perMinute), 5)
			time.Sleep(time.Hour)
			rested := admitted(limiter, 2*perMinute)
			if burst != perMinute || next != 1 || rested != perMinute {
				t.Errorf("at %d a minute: %d at once, %d after the wait, %d after a rest",
					perMinute, burst, next, rested)
			}
		}
		if admitted(limits.Of("key", 0), 5) != 5 {
			t.Error("no limit refused a call")
		}
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Each of three nodes is offered as many calls as all of them may admit, for five minutes.
func TestNodesKeepToOneRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, err := db.Open(t.Context(), db.Location{Dir: t.TempDir()})
		check(t, err)
		defer store.Close()
		nodes := []*Limits{New(), New(), New()}
		check(t, store.Write(t.Context(), func(tx *db.Tx) error {
			for i, address := range []string{"a", "b", "c"} {
				check(t, tx.SaveNode(model.Node{ID: i + 1, Address: address, Heartbeat: model.Now().Add(time.Hour)}))
			}
			return nil
		}))
		total := 0
		for range 30 {
			for _, node := range nodes {
				total += admitted(node.Of("key", 60), 10)
			}
			for _, node := range nodes {
				check(t, node.exchange(t.Context(), store))
			}
			time.Sleep(10 * time.Second)
		}
		// The allowance and five minutes of it, give or take the last round. Apart, the nodes would admit 900.
		if total < 330 || total > 390 {
			t.Errorf("admitted %d calls, want about 360", total)
		}
		if admitted(nodes[0].Of("another key", 60), 100) != 60 {
			t.Error("another key was charged")
		}
	})
}
