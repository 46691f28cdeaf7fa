package db

import (
	"context"
	"slices"
	"time"

	"github.com/catflap/catflap/db/model"
)

// Totals are a period's tool calls, summed in two ways. Steps and tools without calls are absent.
type Totals struct {
	ByStep map[model.Time]model.Tally
	ByTool map[model.Series]model.Tally
	// LoggedSince is the time of the oldest call in the log, if retention has removed older ones.
	LoggedSince model.Time
}

// summing is one read of totals in progress.
type summing struct {
	Totals
	tx     *Tx
	of     model.Series
	userID string
	step   time.Duration
}

// Totals sums the tool calls of a series, whose empty server or tool matches all. step is a minute, an
// hour or a day, and the period ends on one. A userID keeps one person's calls.
func (l *CallLog) Totals(
	ctx context.Context, of model.Series, userID string, period model.Period, step time.Duration,
) (Totals, error) {
	s := summing{of: of, userID: userID, step: step}
	s.ByStep = map[model.Time]model.Tally{}
	s.ByTool = map[model.Series]model.Tally{}
	err := l.read(ctx, func(tx *Tx) (err error) {
		s.tx = tx
		s.LoggedSince, err = one(tx, column[model.Time],
			`SELECT coalesce((SELECT at FROM calls WHERE id = (SELECT min(id) FROM calls) AND id > 1), 0)`)
		if err != nil {
			return err
		}
		return s.addPeriod(period)
	})
	return s.Totals, err
}

// addPeriod climbs from single calls through ever longer spans, so that it reads few rows and starts exactly.
func (s *summing) addPeriod(period model.Period) (err error) {
	finest := min(model.FinestSpan(period.Since, model.Now()), s.step)
	spans := totalSpans[slices.Index(totalSpans, finest) : slices.Index(totalSpans, s.step)+1]
	since, err := s.addStart(period.Since, finest)
	for i := 0; i < len(spans) && err == nil; i++ {
		until := period.Until
		if i+1 < len(spans) {
			until = min(since.RoundUp(spans[i+1]), until)
		}
		err = s.addStored(model.Period{Since: since, Until: until}, spans[i])
		since = until
	}
	return err
}

// addStart deals with a period that starts within a span, and returns where stored totals take over.
func (s *summing) addStart(since model.Time, span time.Duration) (model.Time, error) {
	start := since.Truncate(span)
	if start == since {
		return since, nil
	}
	before, err := s.callsDuring(model.Period{Since: start, Until: since})
	if err != nil {
		return 0, err
	}
	earlier, err := before.ids(s.tx, 0, before.below, "ASC", 1)
	if err != nil || len(earlier) == 0 {
		return start, err // The span's total holds nothing from before the period.
	}
	end := start.Add(span)
	return end, s.addCalls(model.Period{Since: since, Until: end})
}

func (s *summing) callsDuring(period model.Period) (logQuery, error) {
	return s.tx.boundedCallQuery(s.of.Namespace, model.CallFilter{
		LogFilter: model.LogFilter{Server: s.of.Server, User: s.userID, Period: period},
		Tool:      s.of.Tool, Kind: model.ToolCalls,
	})
}

// addCalls counts in the log's own rows, which have no sizes.
func (s *summing) addCalls(period model.Period) error {
	query, err := s.callsDuring(period)
	if err != nil {
		return err
	}
	match := query.matches[0].and("id > ? AND id < ?", query.above, query.below)
	call := model.Call{Namespace: s.of.Namespace}
	return s.tx.each([]any{&call.Server, &call.Tool, &call.Outcome, &call.Micros}, func() error {
		var tally model.Tally
		tally.Count(&call)
		s.add(period.Since, call.Series(), &tally)
		return nil
	}, `SELECT server, tool, outcome, micros FROM (SELECT kind, micros FROM `+query.table+` WHERE `+match.sql+`) c
		JOIN call_kinds k ON k.id = c.kind`, match.args...)
}

// addStored counts in the stored totals of one span.
func (s *summing) addStored(period model.Period, span time.Duration) error {
	match := where("span = ? AND start >= ? AND start < ? AND namespace = ?",
		span.Milliseconds(), int64(period.Since), int64(period.Until), s.of.Namespace).
		equal("server", s.of.Server).equal("tool", s.of.Tool).equal("user_id", s.userID)
	table := everyonesTotals
	if s.userID != "" {
		table = personsTotals
	}
	var tally model.Tally
	var start model.Time
	series := s.of
	return s.tx.each(append([]any{&start, &series.Server, &series.Tool}, tallyFields(&tally)...), func() error {
		s.add(start, series, &tally)
		return nil
	}, "SELECT start, server, tool, "+tallyColumns+" FROM "+table.name+" WHERE "+match.sql, match.args...)
}

func (s *summing) add(at model.Time, series model.Series, tally *model.Tally) {
	addTally(s.ByStep, at.Truncate(s.step), tally)
	addTally(s.ByTool, series, tally)
}

func addTally[Key comparable](sums map[Key]model.Tally, key Key, tally *model.Tally) {
	sum := sums[key]
	sum.Add(tally)
	sums[key] = sum
}
