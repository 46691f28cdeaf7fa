package ratelimit

import (
	"context"
	"log/slog"
	"maps"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

const shareEvery = 250 * time.Millisecond

// Share adds this node's counts to those of the others, until ctx ends.
func (l *Limits) Share(ctx context.Context, store *db.Store, log *slog.Logger) {
	ticker := time.NewTicker(shareEvery)
	defer ticker.Stop()
	failing := false
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-l.due:
		}
		if !l.inUse.Load() {
			continue
		}
		err := l.exchange(ctx, store)
		if err != nil && !failing && ctx.Err() == nil {
			log.Warn("rate limits count on each node until the database is back", "error", err)
		}
		failing = err != nil
	}
}

// exchange drops the counts that it cannot store. Stored late, they would be charged as if they were new.
func (l *Limits) exchange(ctx context.Context, store *db.Store) error {
	used := l.takeUnshared()
	var shared []db.RateLimit
	var nodes []model.Node
	err := store.Read(ctx, func(tx *db.Tx) (err error) {
		if nodes, err = tx.Nodes(model.Now().Add(-model.NodeLease)); err != nil {
			return err
		}
		shared, err = tx.RateLimits(time.Now())
		return err
	})
	if err != nil {
		return err
	}
	if len(used) > 0 && len(nodes) > 1 {
		err = store.Write(ctx, func(tx *db.Tx) (err error) {
			shared, err = spend(tx, used)
			return err
		})
	}
	l.adopt(shared)
	return err
}

func spend(tx *db.Tx, used map[string]usage) ([]db.RateLimit, error) {
	for id, calls := range used {
		if err := tx.SpendRateLimit(id, calls.since, calls.spent); err != nil {
			return nil, err
		}
	}
	// Not at once: another node's count may start a little in the past.
	if err := tx.ForgetRateLimits(time.Now().Add(-window)); err != nil {
		return nil, err
	}
	return tx.RateLimits(time.Now())
}

// takeUnshared also forgets the allowances that are whole again.
func (l *Limits) takeUnshared() map[string]usage {
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.fullAt, func(_ string, fullAt time.Time) bool { return fullAt.Before(now) })
	used := l.unshared
	l.unshared = map[string]usage{}
	return used
}

// adopt takes on the counts of all nodes, with the calls made here since they were asked for.
func (l *Limits) adopt(shared []db.RateLimit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, limit := range shared {
		fullAt := time.Unix(0, limit.FullAt).Add(l.unshared[limit.ID].spent)
		l.fullAt[limit.ID] = later(l.fullAt[limit.ID], fullAt)
	}
}
