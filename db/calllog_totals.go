package db

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/catflap/catflap/db/model"
)

// How long totals are kept. They outlive the calls that they count, and a day's last as long as an hour's.
const (
	MinuteTotalsKept = 26 * time.Hour
	HourTotalsKept   = 92 * 24 * time.Hour
)

// totalSpans are the lengths of time that calls are summed over.
var totalSpans = []time.Duration{time.Minute, time.Hour, 24 * time.Hour}

// maxSeries bounds the names that one process gives totals of their own.
const maxSeries = 10_000

// eachTallyColumn fills a pattern with the name of each column of a model.Tally.
func eachTallyColumn(pattern string) string {
	list := []string{"errors", "micros", "returned_bytes", "sent_bytes"}
	for i := range len(model.Tally{}.Buckets) {
		list = append(list, fmt.Sprint("b", i))
	}
	for i, name := range list {
		list[i] = strings.ReplaceAll(pattern, "#", name)
	}
	return strings.Join(list, ", ")
}

func tallyFields(t *model.Tally, before ...any) []any {
	before = append(before, &t.Errors, &t.Micros, &t.ReturnedBytes, &t.SentBytes)
	for i := range t.Buckets {
		before = append(before, &t.Buckets[i])
	}
	return before
}

// addToTotals is the statement that adds a tally to the row of a table that has the key's values.
func addToTotals(table string, key ...string) string {
	columns := strings.Join(key, ", ")
	return "INSERT INTO " + table + " (" + columns + ", " + eachTallyColumn("#") + ") VALUES (" +
		strings.Repeat("?, ", len(key)) + eachTallyColumn("?") + ") ON CONFLICT (" + columns + ") DO UPDATE SET " +
		eachTallyColumn("# = "+table+".# + excluded.#")
}

var (
	addTotal     = addToTotals("call_totals", "span", "start", "namespace", "server", "tool")
	addUserTotal = addToTotals("call_user_totals", "user_id", "span", "start", "namespace", "server", "tool")
	sumTotals    = eachTallyColumn("sum(#)")
)

func (l *CallLog) addTotals(tx *Tx, batch []model.Call) error {
	type slot struct {
		minute model.Time
		model.Series
		userID string
	}
	tallies := map[slot]*model.Tally{}
	for i := range batch {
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
			values := tallyFields(tally, span.Milliseconds(), int64(key.minute.Truncate(span)), key.Namespace, key.Server, key.Tool)
			err := tx.exec(addTotal, values...)
			if err == nil && key.userID != "" {
				err = tx.exec(addUserTotal, append([]any{key.userID}, values...)...)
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
		kept := HourTotalsKept
		if span == time.Minute {
			kept = MinuteTotalsKept
		}
		oldest := int64(model.Now().Add(-kept))
		for _, table := range []string{"call_totals", "call_user_totals"} {
			err := tx.exec("DELETE FROM "+table+" WHERE span = ? AND start < ?", span.Milliseconds(), oldest)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Totals are a period's calls, summed in two ways. Steps and tools without calls are absent.
type Totals struct {
	ByStep map[model.Time]model.Tally
	ByTool map[model.Series]model.Tally
	userID string
}

// Totals sums the calls of a series, whose empty server or tool matches all. step is a minute, an hour
// or a day. The period ends on a step; it starts on one too, or on an hour within a day.
// A userID keeps one person's calls.
func (l *CallLog) Totals(
	ctx context.Context, of model.Series, userID string, period model.Period, step time.Duration,
) (Totals, error) {
	totals := Totals{map[model.Time]model.Tally{}, map[model.Series]model.Tally{}, userID}
	whole := min((period.Since - 1).Add(step).Truncate(step), period.Until)
	return totals, l.read(ctx, func(tx *Tx) error {
		if err := totals.add(tx, of, model.Period{Since: period.Since, Until: whole}, time.Hour, step); err != nil {
			return err
		}
		return totals.add(tx, of, model.Period{Since: whole, Until: period.Until}, step, step)
	})
}

// add counts in the stored totals of one span.
func (t Totals) add(tx *Tx, of model.Series, period model.Period, span, step time.Duration) error {
	match := where("span = ? AND start >= ? AND start < ? AND namespace = ?",
		span.Milliseconds(), int64(period.Since), int64(period.Until), of.Namespace).
		equal("server", of.Server).equal("tool", of.Tool).equal("user_id", t.userID)
	table := "call_totals"
	if t.userID != "" {
		table = "call_user_totals"
	}
	from := sumTotals + " FROM " + table + " WHERE " + match.sql
	var tally model.Tally
	var start model.Time
	err := tx.each(tallyFields(&tally, &start), func() error {
		addTally(t.ByStep, start.Truncate(step), &tally)
		return nil
	}, "SELECT start, "+from+" GROUP BY start", match.args...)
	if err != nil {
		return err
	}
	return tx.each(tallyFields(&tally, &of.Server, &of.Tool), func() error {
		addTally(t.ByTool, of, &tally)
		return nil
	}, "SELECT server, tool, "+from+" GROUP BY server, tool", match.args...)
}

func addTally[Key comparable](sums map[Key]model.Tally, key Key, tally *model.Tally) {
	sum := sums[key]
	sum.Add(tally)
	sums[key] = sum
}
