package web

import (
	"context"
	"math"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/system"
)

const rankedRows = 6

// Overview is what the overview shows. What concerns backups is zero for those who may not see it.
type Overview struct {
	Span         Span
	Stats        system.Stats
	Servers      []Choice
	Backup       model.BackupRun
	Upload       model.BackupUpload
	BucketPaused bool
	Usage        TokenUse
}

func (o *Overview) hasClients() bool { return o.Stats.Total.Calls > 0 }

// callsPath leads to the calls behind a figure.
func (o *Overview) callsPath(ctx context.Context, pairs ...string) string {
	query := PageOf(ctx).Query
	filters := []string{
		"kind", string(model.ToolCalls), "period", o.Span.Name, "server", query.Get("server"), "user", query.Get("user"),
	}
	return WithQuery("/calls", append(filters, pairs...)...)
}

func (o *Overview) series(label string, tone Tone, value func(system.Figures) float64) chartSeries {
	series := chartSeries{label: label, tone: tone}
	for _, point := range o.Stats.Series {
		series.values = append(series.values, value(point.Figures))
	}
	return series
}

func (o *Overview) chart(title Msg, summary string, series ...chartSeries) *chart {
	c := &chart{title: title, summary: summary, step: time.Duration(o.Stats.Step), series: series}
	for _, point := range o.Stats.Series {
		c.times = append(c.times, point.At)
	}
	return c
}

func (o *Overview) callsChart(ctx context.Context) *chart {
	total := o.Stats.Total
	summary := T(ctx, "overview.calls_summary", "Calls", Number(ctx, total.Calls), "Errors", Number(ctx, total.Errors))
	succeeded := func(f system.Figures) float64 { return float64(f.Calls - f.Errors) }
	return o.chart("overview.calls", summary,
		o.series(T(ctx, "overview.succeeded"), Info, succeeded),
		o.series(T(ctx, "overview.errors"), Bad, func(f system.Figures) float64 { return float64(f.Errors) }),
	).
		ofCounts(ctx)
}

func (c *chart) ofCounts(ctx context.Context) *chart {
	c.short = func(count float64) string { return countText(ctx, count) }
	c.exact = func(count float64) string { return Number(ctx, int64(count)) }
	return c
}

func (o *Overview) latencyChart(ctx context.Context) *chart {
	measured := func(f system.Figures, micros int64) float64 {
		if f.Calls == 0 {
			return math.NaN()
		}
		return float64(micros)
	}
	total := o.Stats.Total
	c := o.chart(
		"overview.latency",
		T(ctx, "overview.latency_summary", "Median", microsText(total.P50Micros), "Slow", microsText(total.P95Micros)),
		o.series(T(ctx, "overview.median"), Info, func(f system.Figures) float64 { return measured(f, f.P50Micros) }),
		o.series("p95", Accent, func(f system.Figures) float64 { return measured(f, f.P95Micros) }),
	)
	c.lines = true
	c.short = microsText[float64]
	c.exact = microsText[float64]
	return c
}

func (o *Overview) ranks(ctx context.Context, failing bool) (rows []rank) {
	tools := o.Stats.Busiest
	outcome := ""
	if failing {
		tools = o.Stats.Failing
		outcome = string(model.AnyFailure)
	}
	for _, tool := range tools[:min(len(tools), rankedRows)] {
		count := tool.Calls
		note := "p95 · " + microsText(tool.P95Micros)
		if failing {
			count = tool.Errors
			note = percentText(tool.Errors, tool.Calls)
		}
		path := o.callsPath(ctx, "server", tool.Server, "tool", tool.Tool, "outcome", outcome)
		// The log holds the names that these two stand for.
		switch tool.Tool {
		case model.UnknownLabel:
			path = o.callsPath(ctx, "server", tool.Server, "outcome", string(model.UnknownTool))
		case model.OtherLabel:
			path = o.callsPath(ctx, "outcome", outcome)
		}
		rows = append(
			rows,
			rank{
				name:   tool.Tool,
				detail: tool.Server,
				figure: Number(ctx, count),
				note:   note,
				path:   path,
				value:  float64(count),
			},
		)
	}
	return rows
}
