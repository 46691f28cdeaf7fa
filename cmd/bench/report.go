package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// The goals for ten times the data: a page may take flat times as long, and a total, a substring
// filter or a bulk job linear times.
const flat, linear = 1.5, 10

// results are what the current suite has reported.
type results struct {
	table   strings.Builder
	heading string
	charted []barGroup
}

func (r *results) printf(format string, args ...any) {
	fmt.Fprintf(io.MultiWriter(os.Stdout, &r.table), format, args...)
}

// row prints a row of cells, which " | " separates, and starts a table if the heading is new.
// In a heading, ">" begins a column of figures.
func (r *results) row(heading, format string, args ...any) {
	if heading != r.heading {
		if r.heading != "" {
			r.printf("\n")
		}
		r.heading = heading
		r.printf("| %s |\n", strings.ReplaceAll(heading, ">", ""))
		for column := range strings.SplitSeq(heading, " | ") {
			if strings.HasPrefix(column, ">") {
				r.printf("|--:")
			} else {
				r.printf("|---")
			}
		}
		r.printf("|\n")
	}
	r.printf("| "+format+" |\n", args...)
}

// reportContest prints a row for each contender.
func (r *results) reportContest(s scenario, loads []*load) {
	ours := medians(loads[0].samples)
	group := barGroup{title: s.name}
	for i, done := range loads {
		m := medians(done.samples)
		work := ""
		goal := ""
		ratio := m.cpuMicros / ours.cpuMicros
		if i == 0 {
			work = s.name
		}
		cpuGoal := done.cpuGoal
		if i == 1 {
			cpuGoal = cmp.Or(cpuGoal, s.goal)
		}
		if cpuGoal > 0 && s.lowerP99 {
			goal = verdict(fmt.Sprintf("≥ %g×, lower p99", cpuGoal), ratio >= cpuGoal && ours.p99 < m.p99)
		} else if cpuGoal > 0 {
			goal = atLeast(ratio, cpuGoal)
		}
		rate := ours.perSecond / m.perSecond
		if done.rateGoal > 0 {
			goal = fmt.Sprintf("%.1f× req/s, %s", rate, atLeast(rate, done.rateGoal))
		}
		r.row("Work | Server | >CPU µs | >CPU ratio | Goal | >req/s | >p50 ms | >p99 ms | >RSS MB",
			"%s | %s | %.0f | %.2f× | %s | %.0f | %.2f | %.2f | %.0f", work, done.name, m.cpuMicros, ratio, goal,
			m.perSecond, m.p50, m.p99, m.megabytes)
		group.bars = append(group.bars, bar{done.name, m.cpuMicros})
	}
	r.charted = append(r.charted, group)
}

func verdict(goal string, met bool) string {
	if met {
		return goal + ": met"
	}
	return goal + ": **missed**"
}

func atLeast(ratio, goal float64) string {
	return verdict(fmt.Sprintf("≥ %g×", goal), ratio >= goal)
}
func atMost(ratio, goal float64) string { return verdict(fmt.Sprintf("≤ %g×", goal), ratio <= goal) }

func medians(samples []sample) sample {
	median := func(figure func(sample) float64) float64 {
		var values []float64
		for _, s := range samples {
			values = append(values, figure(s))
		}
		slices.Sort(values)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return sample{
		cpuMicros: median(func(s sample) float64 { return s.cpuMicros }),
		perSecond: median(func(s sample) float64 { return s.perSecond }),
		p50:       median(func(s sample) float64 { return s.p50 }),
		p99:       median(func(s sample) float64 { return s.p99 }),
		megabytes: median(func(s sample) float64 { return s.megabytes }),
	}
}
