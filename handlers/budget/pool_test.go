package budget

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
)

func fill(p *Pool, who model.Principal) (taken int) {
	for p.TryTake(who, 1) {
		taken++
	}
	return taken
}

func TestEachPrincipalLeavesRoomForTheNext(t *testing.T) {
	p := NewPool(2048)
	for i, want := range []int{1024, 512, 256, 128} {
		if got := fill(p, model.Principal(fmt.Sprint(i))); got != want {
			t.Errorf("principal %d got %d, want %d", i, got, want)
		}
	}
}

func TestAWaiterThatGivesUpTakesNothing(t *testing.T) {
	p := NewPool(8)
	fill(p, "a")
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if err := p.Take(ctx, "a", 1); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	p.Give("a", 4)
	if p.used != 0 || len(p.waiting) != 0 {
		t.Errorf("%d are used, and %d wait", p.used, len(p.waiting))
	}
}

func TestRepliesOfAnySizeAllGetThrough(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	random := rand.New(rand.NewPCG(1, 2))
	text := make([]byte, 2*startSize)
	var calls sync.WaitGroup
	for i := range 400 {
		size := random.IntN(len(text))
		calls.Go(func() {
			lease := &Lease{Principal: model.Principal(fmt.Sprint(i % 7))}
			defer lease.Release()
			message, err := ReadAll(ctx, bytes.NewReader(text[:size]), lease)
			if err != nil || len(message) != size || lease.held != cost(size) {
				t.Errorf("read %d of %d bytes and holds %d: %v", len(message), size, lease.held, err)
			}
		})
	}
	calls.Wait()
	if starts.used != 0 || replies.used != 0 {
		t.Errorf("%d and %d bytes were not given back", starts.used, replies.used)
	}
}

func TestProgressIsRefusedFirst(t *testing.T) {
	q := Queue{Principal: "slow"}
	for q.AddSpare(200_000) {
	}
	if !q.Add(200_000) {
		t.Error("progress left no room for other notifications")
	}
	for q.Add(200_000) {
	}
	other := Queue{Principal: "other"}
	if !other.AddSpare(200_000) {
		t.Error("one principal left no room for another")
	}
	q.Clear()
	other.Remove(200_000)
	if queues.used != 0 {
		t.Errorf("%d bytes were not given back", queues.used)
	}
}
