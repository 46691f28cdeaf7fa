package main

import (
	"fmt"
	"slices"
)

func (l *lab) report(s scenario, loads []*load) {
	if !l.headed {
		l.headed = true
		fmt.Println("| Work | Server | CPU µs | CPU ratio | Goal | req/s | p50 ms | p99 ms | RSS MB |")
		fmt.Println("|---|---|--:|--:|---|--:|--:|--:|--:|")
	}
	ours := medians(loads[0].samples)
	for i, done := range loads {
		m, work, goal := medians(done.samples), "", ""
		ratio := m.cpuMicros / ours.cpuMicros
		if i == 0 {
			work = s.name
		}
		if i == 1 && s.goal > 0 {
			goal = verdict(ratio, s.goal)
		}
		if rate := ours.perSecond / m.perSecond; done.rateGoal > 0 {
			goal = fmt.Sprintf("%.1f× req/s, %s", rate, verdict(rate, done.rateGoal))
		}
		fmt.Printf("| %s | %s | %.0f | %.2f× | %s | %.0f | %.2f | %.2f | %.0f |\n",
			work, done.name, m.cpuMicros, ratio, goal, m.perSecond, m.p50, m.p99, m.megabytes)
	}
}

func verdict(ratio, goal float64) string {
	if ratio < goal {
		return fmt.Sprintf("≥ %g×: **missed**", goal)
	}
	return fmt.Sprintf("≥ %g×: met", goal)
}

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
