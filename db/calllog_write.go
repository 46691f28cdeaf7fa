package db

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/catflap/catflap/db/model"
)

const rowsPerInsert = 64

// insertCalls lets SQLite number the rows on from the last, which spares it a search for each.
// OR FAIL spares it a journal for each statement; a failure undoes the whole batch anyway.
var insertCalls = `INSERT OR FAIL INTO calls (at, kind, micros) VALUES (?, ?, ?)` + strings.Repeat(", (?, ?, ?)", rowsPerInsert-1)

// callKind is a row of call_kinds.
type callKind struct {
	namespace, server, tool, actor, userID string
	door                                   model.Door
	outcome                                model.Code
}

// saveCallKind returns an id made from the kind alone, so that processes need not agree on one.
func (tx *Tx) saveCallKind(k callKind) (int64, error) {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q", k))
	id := int64(binary.BigEndian.Uint64(hash[:]) >> 1)
	return id, tx.exec(`INSERT INTO call_kinds (id, namespace, server, tool, actor, user_id, door, outcome)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		id, k.namespace, k.server, k.tool, k.actor, k.userID, string(k.door), string(k.outcome))
}

func (l *CallLog) insert(tx *Tx, batch []model.Call) error {
	// The last ceiling outlives pruning, so no id is used twice.
	last, err := one(tx, column[int64], `SELECT coalesce((SELECT id FROM call_ceilings ORDER BY at DESC LIMIT 1), 0)`)
	if err != nil {
		return err
	}
	kinds := map[callKind]any{}
	values := make([]any, 0, 3*rowsPerInsert)
	// At least the first row goes in by itself, with the id that the others follow.
	singles := 1 + (len(batch)-1)%rowsPerInsert
	earliest, latest := model.Time(math.MaxInt64), model.Time(0)
	for i := range batch {
		call := &batch[i]
		id := last + 1 + int64(i)
		earliest = min(earliest, call.At)
		latest = max(latest, call.At)
		kind := callKind{call.Namespace, call.Server, call.Tool, call.Actor, call.UserID, call.Door, call.Outcome}
		kindID, known := kinds[kind]
		if !known {
			kindID, err = tx.saveCallKind(kind)
			if err != nil {
				return err
			}
			kinds[kind] = kindID
		}
		if i < singles {
			err = tx.exec(`INSERT INTO calls (id, at, kind, micros) VALUES (?, ?, ?, ?)`, id, int64(call.At), kindID, call.Micros)
			if err == nil && i == singles-1 {
				err = tx.conn.pool.numberOn(tx, "calls", "id")
			}
		} else {
			values = append(values, int64(call.At), kindID, call.Micros)
			if len(values) == cap(values) {
				err = tx.exec(insertCalls, values...)
				values = values[:0]
			}
		}
		if err == nil && (call.Message != "" || call.Arguments != "" || call.Result != "") {
			err = tx.exec(`INSERT INTO call_details (id, message, reason, arguments, result) VALUES (?, ?, ?, ?, ?)`,
				id, call.Message, asJSON(&call.Reason), call.Arguments, call.Result)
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

// markCalls keeps floors and ceilings rising with both time and id, in whatever order calls arrive.
func (tx *Tx) markCalls(earliest, latest model.Time, firstID, lastID int64) error {
	if err := tx.exec(`INSERT INTO call_floors (at, id) SELECT ?, ?
		WHERE NOT EXISTS (SELECT 1 FROM call_floors WHERE at >= ?)`, int64(latest), firstID, int64(latest)); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM call_ceilings WHERE at >= ?`, int64(earliest)); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO call_ceilings (at, id) VALUES (?, ?)`, int64(earliest), lastID)
}

// firstCallSince returns an id before which every call began before a time.
func (tx *Tx) firstCallSince(t model.Time) (int64, error) {
	return one(tx, column[int64], `SELECT coalesce((SELECT id FROM call_floors WHERE at >= ? ORDER BY at LIMIT 1), ?)`,
		int64(t), int64(math.MaxInt64))
}

// lastCallUntil returns an id after which every call began after a time.
func (tx *Tx) lastCallUntil(t model.Time) (int64, error) {
	return one(tx, column[int64], `SELECT coalesce((SELECT id FROM call_ceilings WHERE at <= ? ORDER BY at DESC LIMIT 1), 0)`, int64(t))
}
