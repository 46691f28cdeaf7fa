package web

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/text/message"

	"github.com/catflap/catflap/db/model"
)

// TokenUse is what models consumed on the days of a span, the last of which is today.
type TokenUse struct {
	Span Span
	// User is the person whom the figures are narrowed to, if any.
	User  string
	Days  []model.DailyUsage
	times []model.Time
}

// NewTokenUse lays out the days, for the caller to fetch.
func NewTokenUse(span Span, now model.Time) TokenUse {
	use := TokenUse{Span: span}
	for back := span.Length - oneDay; back >= 0; back -= oneDay {
		use.times = append(use.times, now.Add(-back).Truncate(oneDay))
	}
	return use
}

// FirstDay is a date in UTC.
func (u TokenUse) FirstDay() string { return u.times[0].Day() }

// LastDay is a date in UTC.
func (u TokenUse) LastDay() string { return u.times[len(u.times)-1].Day() }

func (u TokenUse) sumBy(key func(model.DailyUsage) string) map[string]model.DailyUsage {
	sums := map[string]model.DailyUsage{}
	for _, day := range u.Days {
		earlier := sums[key(day)]
		day.Add(earlier.Usage)
		sums[key(day)] = day
	}
	return sums
}

func (u TokenUse) total() model.Usage {
	return u.sumBy(func(model.DailyUsage) string { return "" })[""].Usage
}

// ByModel sums the days of each model, and puts the most used first.
func (u TokenUse) ByModel() []model.DailyUsage {
	return slices.SortedFunc(
		maps.Values(u.sumBy(func(day model.DailyUsage) string { return day.Model })),
		func(a, b model.DailyUsage) int {
			return cmp.Or(cmp.Compare(b.TotalTokens, a.TotalTokens), cmp.Compare(a.Model, b.Model))
		},
	)
}

func (u TokenUse) series(label string, tone Tone, value func(model.Usage) float64) chartSeries {
	series := chartSeries{label: label, tone: tone}
	byDay := u.sumBy(func(day model.DailyUsage) string { return day.Day })
	for _, at := range u.times {
		series.values = append(series.values, value(byDay[at.Day()].Usage))
	}
	return series
}

func (u TokenUse) tokensChart(ctx context.Context) *chart {
	return (&chart{
		title: "usage.tokens_by_day", summary: T(ctx, "usage.in_all", "Total", Number(ctx, u.total().TotalTokens)),
		times: u.times, step: oneDay,
		series: []chartSeries{
			u.series(T(ctx, "usage.input"), Info, func(used model.Usage) float64 { return float64(used.InputTokens) }),
			u.series(T(ctx, "usage.output"), Accent, func(used model.Usage) float64 {
				return float64(used.OutputTokens)
			}),
		},
	}).ofCounts(ctx)
}

// costParts is how many parts of a currency's unit a chart counts in, since its scale has whole steps.
const costParts = 1e4

func (u TokenUse) costChart(ctx context.Context) *chart {
	return &chart{
		title: "usage.cost_by_day", summary: T(ctx, "usage.in_all", "Total", spendText(ctx, u.total().Cost)),
		times: u.times, step: oneDay,
		series: []chartSeries{
			u.series(T(ctx, "usage.cost"), Good, func(used model.Usage) float64 { return used.Cost * costParts }),
		},
		short: func(parts float64) string { return countText(ctx, parts/costParts) },
		exact: func(parts float64) string { return spendText(ctx, parts/costParts) },
	}
}

// spendText has two decimals, and below 1 as many more as three digits take.
func spendText(ctx context.Context, cost float64) string {
	precise := threeDigits(cost)
	if cost < 1 && len(precise) > len("0.00") {
		return precise
	}
	return message.NewPrinter(PageOf(ctx).Language.Tag).Sprintf("%.2f", cost)
}

func (u TokenUse) modelPath(name string) string {
	return WithQuery("/usage", "period", u.Span.Name, "model", name, "user", u.User)
}

func (u TokenUse) ranks(ctx context.Context, byCost bool) (rows []rank) {
	total := u.total()
	for _, used := range u.ByModel() {
		row := rank{name: used.Model, path: u.modelPath(used.Model), value: float64(used.TotalTokens)}
		row.figure = countText(ctx, row.value)
		row.note = percentText(used.TotalTokens, total.TotalTokens)
		if byCost {
			row.value = used.Cost
			row.figure = spendText(ctx, used.Cost)
			row.note = percentText(used.Cost, total.Cost)
		}
		if row.value > 0 {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b rank) int { return cmp.Compare(b.value, a.value) })
	return rows[:min(len(rows), rankedRows)]
}
