package db

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/pgtest"
)

func onBothEngines(t *testing.T, test func(*testing.T, Location)) {
	t.Run("SQLite", func(t *testing.T) { test(t, Location{Dir: t.TempDir()}) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, Location{Dir: t.TempDir(), URL: pgtest.Start(t).NewDatabase(t)}) })
}

func TestAReadWaitsForAtMostOneOfAFlood(t *testing.T) {
	for flooders, longest := range map[int]time.Duration{1: 0, 3: time.Second, 4: time.Second} {
		synctest.Test(t, func(t *testing.T) {
			queue := newReadQueue(2)
			var flood sync.WaitGroup
			for i := range 88 * flooders {
				flood.Go(func() {
					_ = queue.run(t.Context(), model.KeyPrincipal(fmt.Sprint(i%flooders)), func() error {
						time.Sleep(time.Second)
						return nil
					})
				})
			}
			for range 10 {
				time.Sleep(1300 * time.Millisecond)
				start := time.Now()
				succeed(t, queue.run(t.Context(), "other", func() error { return nil }))
				if time.Since(start) > longest {
					t.Errorf("waited %s behind %d flooders", time.Since(start), flooders)
				}
			}
			flood.Wait()
			if len(queue.shares) > 0 || queue.running > 0 {
				t.Errorf("left behind: %d shares, %d reads", len(queue.shares), queue.running)
			}
		})
	}
}

// Every caller's slot is taken by a statement that never ends, and more callers wait.
func TestOwnReadsPassCallersAndCancelledReadsStop(t *testing.T) {
	onBothEngines(t, func(t *testing.T, at Location) {
		store, err := Open(t.Context(), at)
		succeed(t, err)
		defer store.Close()
		store.readers.callers = newReadQueue(1)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		const callers = 20
		started := make(chan struct{}, callers)
		ended := make(chan error, callers)
		for i := range callers {
			go func() {
				ended <- store.ReadFor(ctx, model.KeyPrincipal(fmt.Sprint(i)), func(tx *Tx) error {
					started <- struct{}{}
					_, err := one(tx, column[int],
						`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n`)
					return err
				})
			}()
		}
		for range store.readers.callers.slots {
			<-started
		}
		_, err = Get(t.Context(), store, (*Tx).CatalogTick)
		succeed(t, errors.Join(err, store.Check(t.Context())))
		cancel()
		for range callers {
			if <-ended == nil {
				t.Error("a cancelled read succeeded")
			}
		}
		if len(started) > 0 {
			t.Error("a read began after it was cancelled")
		}
		succeed(t, store.ReadFor(t.Context(), "next", func(tx *Tx) error {
			_, err := tx.CatalogTick()
			return err
		}))
	})
}
