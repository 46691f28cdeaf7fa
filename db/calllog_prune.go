package db

import (
	"context"
	"math"
	"time"

	"github.com/catflap/catflap/db/model"
)

const (
	// pruneEvery spaces the checks while calls come in; pruneWhenIdle while none do.
	pruneEvery    = 10 * time.Second
	pruneWhenIdle = time.Hour
	// pruneRows keeps each deletion short, so that batches are written in between.
	pruneRows = 2000
)

// The retention is a setting rather than a flag because every process on the folder prunes.
const retentionSetting = "call_log_retention"

// CallRetention returns how much the call log keeps.
func (tx *Tx) CallRetention() (model.Retention, error) {
	return jsonSetting(tx, retentionSetting, model.Retention{Days: 30, MiB: 512})
}

// SetCallRetention changes how much the call log keeps.
func (tx *Tx) SetCallRetention(retention model.Retention) error {
	watchHostSetting(tx, "call log", tx.CallRetention)
	return tx.setJSONSetting(retentionSetting, retention)
}

// prune applies the retention. Once ctx has ended it takes only one step, so as not to delay an exit.
func (l *CallLog) prune(ctx context.Context) {
	if time.Since(l.pruned) < pruneEvery {
		return
	}
	l.pruned = time.Now()
	retention, err := Get(context.WithoutCancel(ctx), l.store, (*Tx).CallRetention)
	if err != nil {
		l.log.Error("old calls were not removed", "error", err)
		return
	}
	for deleted := false; ; deleted = true {
		var more bool
		err := l.writer.run(context.Background(), func(tx *Tx) (err error) {
			more, err = tx.pruneCalls(retention)
			if err != nil || more {
				return err
			}
			if deleted {
				err = tx.exec(`DELETE FROM call_kinds WHERE NOT EXISTS (SELECT 1 FROM calls WHERE kind = call_kinds.id)`)
			}
			if err != nil {
				return err
			}
			return tx.pruneTotals()
		})
		if err != nil {
			l.log.Error("old calls were not removed", "error", err)
		}
		if err != nil || !more || ctx.Err() != nil {
			return
		}
		l.flush()
	}
}

// pruneCalls deletes some of the oldest calls if there are too old or too many, and reports whether it did.
func (tx *Tx) pruneCalls(retention model.Retention) (bool, error) {
	keepFrom, err := tx.firstCallSince(model.Now().Add(-time.Duration(retention.Days) * 24 * time.Hour))
	if err != nil {
		return false, err
	}
	size, err := tx.UsedBytes()
	if err != nil {
		return false, err
	}
	tooLarge := size > retention.MiB<<20
	oldest, err := one(tx, column[int64], `SELECT coalesce(min(id), 0) FROM calls`)
	if err != nil || oldest == 0 || (oldest >= keepFrom && !tooLarge) {
		return false, err
	}
	if tooLarge {
		// Calls with bodies are large, so a step ends after a few of those.
		keepFrom, err = one(tx, column[int64], `SELECT coalesce((SELECT id FROM call_details ORDER BY id LIMIT 1 OFFSET 200), ?)`, int64(math.MaxInt64))
		if err != nil {
			return false, err
		}
	}
	keepFrom = min(keepFrom, oldest+pruneRows)
	for _, statement := range []string{
		`DELETE FROM calls WHERE id < ?`,
		`DELETE FROM call_details WHERE id < ?`,
		// The last mark below the cut may still bound calls above it.
		`DELETE FROM call_floors WHERE at < (SELECT coalesce(
			(SELECT max(at) FROM call_floors WHERE at < (SELECT at FROM call_floors WHERE id >= ? ORDER BY at LIMIT 1)),
			(SELECT max(at) FROM call_floors)))`,
		`DELETE FROM call_ceilings WHERE at < (SELECT coalesce(
			(SELECT at FROM call_ceilings WHERE id >= ? ORDER BY at LIMIT 1),
			(SELECT max(at) FROM call_ceilings)))`,
	} {
		if err := tx.exec(statement, keepFrom); err != nil {
			return false, err
		}
	}
	return true, nil
}
