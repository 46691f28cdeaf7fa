package db

import (
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/catflap/catflap/db/model"
)

// hourTotalsKept is how long the totals of an hour or a day are kept. They outlive the calls that they count.
const hourTotalsKept = 92 * 24 * time.Hour

// totalSpans are the lengths of time that calls are summed over.
var totalSpans = []time.Duration{time.Minute, time.Hour, 24 * time.Hour}

// maxSeries bounds the names that one process gives totals of their own.
const maxSeries = 10_000

const tallyColumns = "calls, errors, micros, slowest, returned_bytes, sent_bytes, latencies"

func tallyFields(t *model.Tally) []any {
	return []any{&t.Calls, &t.Errors, &t.Micros, &t.Slowest, &t.ReturnedBytes, &t.SentBytes, latenciesColumn{&t.Latencies}}
}

// totalsTable holds a model.Tally for each value of its key.
type totalsTable struct{ name, selectOne, upsert string }

func newTotalsTable(name string, key ...string) totalsTable {
	keyColumns := strings.Join(key, ", ")
	values := strings.Repeat(", ?", len(key)+strings.Count(tallyColumns, ","))
	return totalsTable{
		name:      name,
		selectOne: "SELECT " + tallyColumns + " FROM " + name + " WHERE " + strings.Join(key, " = ? AND ") + " = ?",
		upsert: "INSERT INTO " + name + " (" + keyColumns + ", " + tallyColumns + ") VALUES (?" + values + ")" +
			" ON CONFLICT (" + keyColumns + ") DO UPDATE SET (" + tallyColumns + ")" +
			" = (excluded." + strings.ReplaceAll(tallyColumns, ", ", ", excluded.") + ")",
	}
}

var (
	everyonesTotals = newTotalsTable("tool_totals", "span", "start", "namespace", "server", "tool")
	personsTotals   = newTotalsTable("tool_user_totals", "span", "start", "namespace", "server", "tool", "user_id")
)

// add reads and then writes, which is safe because the log has one writer at a time, across processes.
func (t totalsTable) add(tx *Tx, tally *model.Tally, key ...any) error {
	sum, err := one(tx, tallyFields, t.selectOne, key...)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	sum.Add(tally)
	return tx.exec(t.upsert, slices.Concat(key, tallyFields(&sum))...)
}

func (l *CallLog) addTotals(tx *Tx, batch []model.Call) error {
	type slot struct {
		minute model.Time
		model.Series
		userID string
	}
	tallies := map[slot]*model.Tally{}
	for i := range batch {
		if !batch[i].IsToolCall() {
			continue
		}
		key := slot{batch[i].At.Truncate(time.Minute), batch[i].Series(), batch[i].UserID}
		tally := tallies[key]
		if tally == nil {
			tally = new(model.Tally)
			tallies[key] = tally
		}
		tally.Count(&batch[i])
	}
	for key, tally := range tallies {
		if len(l.series) < maxSeries {
			l.series[key.Series] = true
		} else if !l.series[key.Series] {
			key.Series = key.Overflow()
		}
		for _, span := range totalSpans {
			row := []any{span.Milliseconds(), int64(key.minute.Truncate(span)), key.Namespace, key.Server, key.Tool}
			err := everyonesTotals.add(tx, tally, row...)
			if err == nil && key.userID != "" {
				err = personsTotals.add(tx, tally, append(row, key.userID)...)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (tx *Tx) pruneTotals() error {
	for _, span := range totalSpans {
		kept := hourTotalsKept
		if span == time.Minute {
			kept = model.MinuteTotalsKept
		}
		oldest := int64(model.Now().Add(-kept))
		for _, table := range []string{everyonesTotals.name, personsTotals.name} {
			err := tx.exec("DELETE FROM "+table+" WHERE span = ? AND start < ?", span.Milliseconds(), oldest)
			if err != nil {
				return err
			}
		}
	}
	return nil
}
