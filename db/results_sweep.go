package db

import (
	"context"
	"os"
	"time"

	"github.com/catflap/catflap/db/model"
)

// slack is the share of a limit by which a process may pass it, which spares most writes a count.
const slack = 16

// makeRoom applies the limits after an owner has stored a result of a size.
func (r *Results) makeRoom(tx *Tx, owner model.Principal, size int64) error {
	r.unswept += size
	use := r.uncounted[owner]
	use.count++
	use.bytes += size
	r.uncounted[owner] = use
	if use.count > r.limits.ownerCount/slack || use.bytes > r.limits.ownerBytes/slack {
		delete(r.uncounted, owner)
		if err := tx.trimResults(owner, r.limits.ownerCount, r.limits.ownerBytes); err != nil {
			return err
		}
	}
	if r.unswept > r.limits.allBytes/slack {
		return r.sweep(tx)
	}
	return nil
}

// trimResults keeps an owner's newest result, and as many before it as are within a count and a size.
func (tx *Tx) trimResults(owner model.Principal, count int, bytes int64) error {
	var seq, size, dropFrom int64
	kept := 0
	err := tx.each([]any{&seq, &size}, func() error {
		kept++
		bytes -= size
		if dropFrom == 0 && kept > 1 && (kept > count || bytes < 0) {
			dropFrom = seq
		}
		return nil
	}, `SELECT seq, size FROM call_results WHERE owner = ? ORDER BY seq DESC`, string(owner))
	if err != nil || dropFrom == 0 {
		return err
	}
	return tx.exec(`DELETE FROM call_results WHERE owner = ? AND seq <= ?`, string(owner), dropFrom)
}

// sweep removes what has expired. If the rest is too much, those who hold more than an equal share give way.
func (r *Results) sweep(tx *Tx) error {
	r.unswept = 0
	clear(r.uncounted)
	err := tx.exec(`DELETE FROM call_results WHERE stored_at <= ?`, int64(model.Now().Add(-model.ResultLifetime)))
	if err != nil {
		return err
	}
	var owner string
	var use resultUse
	var total int64
	uses := map[model.Principal]resultUse{}
	err = tx.each([]any{&owner, &use.count, &use.bytes}, func() error {
		uses[model.Principal(owner)] = use
		total += use.bytes
		return nil
	}, `SELECT owner, count(*), sum(size) FROM call_results GROUP BY owner`)
	if err != nil {
		return err
	}
	share := r.limits.ownerBytes
	if total > r.limits.allBytes {
		share = min(share, r.limits.allBytes/int64(len(uses)))
	}
	for owner, use := range uses {
		if use.count <= r.limits.ownerCount && use.bytes <= share {
			continue
		}
		if err := tx.trimResults(owner, r.limits.ownerCount, share); err != nil {
			return err
		}
	}
	return nil
}

func (r *Results) sweepUntil(ctx context.Context) {
	ticker := time.NewTicker(sweepResultsEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if !r.mayHoldAny() {
			continue
		}
		if err := r.write(ctx, r.sweep); err != nil {
			r.log.Error("expired results were not removed", "error", err)
		}
	}
}

// mayHoldAny keeps the sweep from making a file that no server needs.
func (r *Results) mayHoldAny() bool {
	_, inFolder := r.store.engine.(*sqliteEngine)
	_, err := os.Stat(r.path())
	return !inFolder || err == nil
}
