package db

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/catflap/catflap/db/model"
)

const (
	rowsPerInsert = 64
	// pruneEvery spaces the checks while calls come in; pruneWhenIdle while none do.
	pruneEvery    = 10 * time.Second
	pruneWhenIdle = time.Hour
	// pruneRows keeps each deletion short, so that batches are written in between.
	pruneRows = 2000
)

// OR FAIL spares SQLite a journal for each statement; a failure undoes the whole batch anyway.
const insertCall = `INSERT OR FAIL INTO calls (id, at, kind, micros) VALUES (?, ?, ?, ?)`

var insertCalls = insertCall + strings.Repeat(", (?, ?, ?, ?)", rowsPerInsert-1)

// callKind is a row of call_kinds.
type callKind struct {
	namespace, server, tool, actor string
	door                           model.Door
	outcome                        model.Code
}

// saveCallKind returns an id made from the kind alone, so that processes need not agree on one.
func (tx *Tx) saveCallKind(k callKind) (int64, error) {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q", k))
	id := int64(binary.BigEndian.Uint64(hash[:]) >> 1)
	return id, tx.exec(`INSERT INTO call_kinds (id, namespace, server, tool, actor, door, outcome)
		VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		id, k.namespace, k.server, k.tool, k.actor, string(k.door), string(k.outcome))
}

func (l *CallLog) insert(tx *Tx, batch []model.Call) error {
	// The last ceiling outlives pruning, so no id is used twice.
	last, err := one(tx, column[int64], `SELECT coalesce((SELECT id FROM call_ceilings ORDER BY second DESC LIMIT 1), 0)`)
	if err != nil {
		return err
	}
	kinds := map[callKind]any{}
	values := make([]any, 0, 4*rowsPerInsert)
	inFullInserts := len(batch) - len(batch)%rowsPerInsert
	earliest, latest := model.Time(math.MaxInt64), model.Time(0)
	for i := range batch {
		call, id := &batch[i], last+1+int64(i)
		earliest, latest = min(earliest, call.At), max(latest, call.At)
		kind := callKind{call.Namespace, call.Server, call.Tool, call.Actor, call.Door, call.Outcome}
		kindID, known := kinds[kind]
		if !known {
			if kindID, err = tx.saveCallKind(kind); err != nil {
				return err
			}
			kinds[kind] = kindID
		}
		values = append(values, id, int64(call.At), kindID, call.Micros)
		if i >= inFullInserts {
			values, err = values[:0], tx.exec(insertCall, values...)
		} else if len(values) == cap(values) {
			values, err = values[:0], tx.exec(insertCalls, values...)
		}
		if err == nil && (call.Message != "" || call.Arguments != "" || call.Result != "") {
			err = tx.exec(`INSERT INTO call_details (id, message, arguments, result) VALUES (?, ?, ?, ?)`,
				id, call.Message, call.Arguments, call.Result)
		}
		if err != nil {
			return err
		}
	}
	if err := tx.markCalls(earliest, latest, last+1, last+int64(len(batch))); err != nil {
		return err
	}
	return l.addTotals(tx, batch)
}

func second(t model.Time) int64 { return int64(t) / 1000 }

// markCalls keeps floors and ceilings rising with both time and id, in whatever order calls arrive.
func (tx *Tx) markCalls(earliest, latest model.Time, firstID, lastID int64) error {
	if err := tx.exec(`INSERT INTO call_floors (second, id) SELECT ?, ?
		WHERE NOT EXISTS (SELECT 1 FROM call_floors WHERE second >= ?)`, second(latest), firstID, second(latest)); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM call_ceilings WHERE second >= ?`, second(earliest)); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO call_ceilings (second, id) VALUES (?, ?)`, second(earliest), lastID)
}

// firstCallSince returns an id before which every call began before a time.
func (tx *Tx) firstCallSince(t model.Time) (int64, error) {
	return one(tx, column[int64], `SELECT coalesce((SELECT id FROM call_floors WHERE second >= ? ORDER BY second LIMIT 1), ?)`,
		second(t), int64(math.MaxInt64))
}

// lastCallUntil returns an id after which every call began after a time.
func (tx *Tx) lastCallUntil(t model.Time) (int64, error) {
	return one(tx, column[int64], `SELECT coalesce((SELECT id FROM call_ceilings WHERE second <= ? ORDER BY second DESC LIMIT 1), 0)`, second(t))
}

// prune applies the retention. Once ctx has ended it takes only one step, so as not to delay an exit.
func (l *CallLog) prune(ctx context.Context) {
	if time.Since(l.pruned) < pruneEvery {
		return
	}
	l.pruned = time.Now()
	for deleted := false; ; deleted = true {
		var more bool
		err := l.writer.run(context.Background(), func(tx *Tx) (err error) {
			if more, err = tx.pruneCalls(l.retention); err != nil || more {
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
func (tx *Tx) pruneCalls(retention Retention) (bool, error) {
	keepFrom, err := tx.firstCallSince(model.Now().Add(-retention.Age))
	if err != nil {
		return false, err
	}
	tooLarge, err := one(tx, column[bool], `SELECT (page_count - freelist_count) * page_size > ?
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size`, retention.Bytes)
	if err != nil {
		return false, err
	}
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
		`DELETE FROM call_floors WHERE second < (SELECT coalesce(
			(SELECT max(second) FROM call_floors WHERE second < (SELECT second FROM call_floors WHERE id >= ? ORDER BY second LIMIT 1)),
			(SELECT max(second) FROM call_floors)))`,
		`DELETE FROM call_ceilings WHERE second < (SELECT coalesce(
			(SELECT second FROM call_ceilings WHERE id >= ? ORDER BY second LIMIT 1),
			(SELECT max(second) FROM call_ceilings)))`,
	} {
		if err := tx.exec(statement, keepFrom); err != nil {
			return false, err
		}
	}
	return true, nil
}
