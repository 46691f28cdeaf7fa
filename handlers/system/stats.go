package system

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

const (
	day = 24 * time.Hour
	// The longest periods that are still drawn by the minute and by the hour.
	longestByMinute = 3 * time.Hour
	longestByHour   = 8 * day
	longestPeriod   = 366 * day
)

// CallStats sums up the tool calls in the log, for charts.
type CallStats struct {
	Server string `json:"server,omitzero" doc:"Only the server with this unique key."`
	Tool   string `json:"tool,omitzero" doc:"Only the tool with this name."`
	User   string `json:"user,omitzero" doc:"Only this person: a user's name, or the id of one, who may have been deleted."`
	model.Period
	Top int `json:"top,omitzero" jsonschema:"minimum=1,maximum=100,default=10" doc:"How many tools to list in each ranking."`
}

// Figures describe a set of tool calls. A percentile is good to 4%, and never above the slowest call.
type Figures struct {
	Calls      int64 `json:"calls"`
	Errors     int64 `json:"errors"`
	MeanMicros int64 `json:"meanMicros"`
	P50Micros  int64 `json:"p50Micros"`
	P95Micros  int64 `json:"p95Micros"`
	P99Micros  int64 `json:"p99Micros"`
	// ReturnedBytes is what the tools returned, and SentBytes what was left after fields and the result budget.
	ReturnedBytes int64 `json:"returnedBytes,omitzero"`
	SentBytes     int64 `json:"sentBytes,omitzero"`
}

// SavedBytes is what shaping took out of the results.
func (f Figures) SavedBytes() int64 { return max(f.ReturnedBytes-f.SentBytes, 0) }

// Point is one step of a chart.
type Point struct {
	At model.Time `json:"at"`
	Figures
}

// ToolFigures are the figures of one server's tool.
type ToolFigures struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Figures
}

// Stats cover a period whose end is widened to a whole step. Series has a point for every step that it touches.
type Stats struct {
	model.Period
	Step    model.Duration `json:"step"`
	Total   Figures        `json:"total"`
	Series  []Point        `json:"series"`
	Busiest []ToolFigures  `json:"busiest"`
	Failing []ToolFigures  `json:"failing"`
	// Largest sent the most, and MostSaved were cut by the most.
	Largest   []ToolFigures `json:"largest"`
	MostSaved []ToolFigures `json:"mostSaved"`
	// LoggedSince is set if earlier calls are counted that retention has since removed from the log.
	LoggedSince model.Time `json:"loggedSince,omitzero"`
}

// Spec implements op.Input.
func (CallStats) Spec() op.Spec {
	return op.Spec{
		Name: "registry_call_stats", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Tool calls, errors and latency over time, with the busiest tools, the failing ones and " +
			"those that return the most. Covers the last 24 hours unless told otherwise.",
	}
}

// Run implements op.Input.
func (in CallStats) Run(ctx context.Context, s *Service, r *op.Request) (Stats, error) {
	period, step, err := chartedPeriod(in.Period, model.Now())
	if err != nil {
		return Stats{}, err
	}
	visible, err := visiblePeriod(ctx, r, period)
	if err != nil {
		return Stats{}, err
	}
	userID, err := r.FindUserID(ctx, in.User)
	if err != nil {
		return Stats{}, err
	}
	totals, err := s.calls.Totals(ctx, model.Series{Namespace: r.Namespace(), Server: in.Server, Tool: in.Tool},
		userID, visible, step)
	if err != nil {
		return Stats{}, err
	}

	stats := Stats{Period: period, Step: model.Duration(step)}
	var total model.Tally
	for at := period.Since.Truncate(step); at < period.Until; at = at.Add(step) {
		tally := totals.ByStep[at]
		total.Add(&tally)
		if tally.Calls > 0 && max(at, visible.Since) < totals.LoggedSince {
			stats.LoggedSince = totals.LoggedSince
		}
		stats.Series = append(stats.Series, Point{at, figuresOf(&tally)})
	}
	stats.Total = figuresOf(&total)

	var tools []ToolFigures
	for series, tally := range totals.ByTool {
		tools = append(tools, ToolFigures{series.Server, series.Tool, figuresOf(&tally)})
	}
	stats.Busiest = highest(tools, in.Top, func(t ToolFigures) int64 { return t.Calls })
	stats.Failing = highest(tools, in.Top, func(t ToolFigures) int64 { return t.Errors })
	stats.Largest = highest(tools, in.Top, func(t ToolFigures) int64 { return t.SentBytes })
	stats.MostSaved = highest(tools, in.Top, ToolFigures.SavedBytes)
	return stats, nil
}

// chartedPeriod fills in a period's ends, picks a step for it, and widens its end to a whole step.
func chartedPeriod(asked model.Period, now model.Time) (model.Period, time.Duration, error) {
	until := cmp.Or(asked.Until, now+1)
	since := cmp.Or(asked.Since, model.StartOfLast(day, until-1))
	if err := checkPeriod(model.Period{Since: since, Until: until}); err != nil {
		return asked, 0, err
	}
	step := day
	switch {
	case since < until.Add(-longestPeriod) || since < 0:
		return asked, 0, model.Invalid("since", "system.period_too_long", "should be at most 366 days before until")
	case since >= until.Add(-longestByMinute) && model.FinestSpan(since, now) == time.Minute:
		step = time.Minute
	case since >= until.Add(-longestByHour):
		step = time.Hour
	}
	return model.Period{Since: since, Until: until.RoundUp(step)}, step, nil
}

func figuresOf(tally *model.Tally) Figures {
	return Figures{
		Calls: tally.Calls, Errors: tally.Errors, MeanMicros: tally.Micros / max(tally.Calls, 1),
		P50Micros: tally.Percentile(50), P95Micros: tally.Percentile(95), P99Micros: tally.Percentile(99),
		ReturnedBytes: tally.ReturnedBytes, SentBytes: tally.SentBytes,
	}
}

// highest returns the n tools with the highest count, leaving out those with none.
func highest(tools []ToolFigures, n int, count func(ToolFigures) int64) []ToolFigures {
	tools = slices.DeleteFunc(slices.Clone(tools), func(t ToolFigures) bool { return count(t) == 0 })
	slices.SortFunc(tools, func(a, b ToolFigures) int {
		return cmp.Or(cmp.Compare(count(b), count(a)), cmp.Compare(a.Server, b.Server), cmp.Compare(a.Tool, b.Tool))
	})
	return tools[:min(n, len(tools))]
}
