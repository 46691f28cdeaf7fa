package web

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/catflap/catflap/db/model"
)

// chart is figures over time. Its places are percentages, so that it fits any width with its text unscaled.
type chart struct {
	title Msg
	// summary stands for the drawing to someone who cannot see it.
	summary string
	times   []model.Time
	step    time.Duration
	series  []chartSeries
	// lines draws each series as a line, in place of bars stacked on each other.
	lines bool
	// short writes a figure for the axis, and exact for the table.
	short, exact func(float64) string
}

// chartSeries has a value for each time, which is NaN where nothing was measured.
type chartSeries struct {
	label  string
	tone   Tone
	values []float64
}

const chartGridLines = 4

// top is the end of the scale: a round figure that each grid line divides into round ones.
func (c *chart) top() float64 {
	var highest float64
	for i := range c.times {
		var stacked float64
		for _, series := range c.series {
			value := series.values[i]
			if value > 0 {
				if c.lines {
					stacked = 0
				}
				stacked += value
				highest = max(highest, stacked)
			}
		}
	}
	for magnitude := 1.0; ; magnitude *= 10 {
		for _, round := range []float64{1, 1.5, 2, 2.5, 3, 4, 5, 7.5} {
			step := round * magnitude
			if step == math.Trunc(step) && step*chartGridLines >= highest {
				return step * chartGridLines
			}
		}
	}
}

func percent(fraction float64) string { return fmt.Sprintf("%.2f%%", 100*fraction) }

// middle is how far across the chart a step is.
func (c *chart) middle(i int) float64 { return (float64(i) + 0.5) / float64(len(c.times)) }

// shape is the SVG path of a series, on a 1000 by 1000 grid.
func (c *chart) shape(index int) string {
	var path strings.Builder
	scale := 1000 / c.top()
	width := 720 / float64(len(c.times))
	values := c.series[index].values
	for i, value := range values {
		x := 1000 * c.middle(i)
		switch {
		case math.IsNaN(value):
		case c.lines && i > 0 && !math.IsNaN(values[i-1]):
			fmt.Fprintf(&path, "L%.1f %.1f", x, 1000-value*scale)
		case c.lines:
			fmt.Fprintf(&path, "M%.1f %.1f", x, 1000-value*scale)
		case value > 0:
			var below float64
			for _, lower := range c.series[:index] {
				below += lower.values[i]
			}
			// One failure among thousands of calls must still be seen.
			fmt.Fprintf(
				&path,
				"M%.1f %.1fh%.1fv-%.1fh-%.1fz",
				x-width/2,
				1000-below*scale,
				width,
				max(value*scale, 8),
				width,
			)
		}
	}
	return path.String()
}

// loneMarks is the SVG path of the values that no line reaches, each as a dash as wide as its step.
func (c *chart) loneMarks(index int) string {
	var path strings.Builder
	scale := 1000 / c.top()
	width := 1000 / float64(len(c.times))
	values := c.series[index].values
	measured := func(i int) bool { return i >= 0 && i < len(values) && !math.IsNaN(values[i]) }
	for i, value := range values {
		if measured(i) && !measured(i-1) && !measured(i+1) {
			fmt.Fprintf(&path, "M%.1f %.1fh%.1f", float64(i)*width, 1000-value*scale, width)
		}
	}
	return path.String()
}

// ticks are the steps that get a label: few enough for a phone, and whole days apart when they show a date.
func (c *chart) ticks() (steps []int) {
	for _, apart := range []int{1, 2, 6, 7, 15, 24, 48} {
		if len(c.times) <= 5*apart && (apart == 48 || c.step != time.Hour || len(c.times) <= 48) {
			for i := len(c.times) - 1; i >= 0; i -= apart {
				steps = append(steps, i)
			}
			return steps
		}
	}
	return []int{0, len(c.times) / 2, len(c.times) - 1}
}

func (c *chart) daily() bool { return c.step >= oneDay }

// tickText is in UTC; the browser moves what tickKind names to the reader's zone. A whole day stays UTC's.
func (c *chart) tickText(i int) string {
	if c.tickKind() == "clock" {
		return c.times[i].Std().Format("15:04")
	}
	return c.times[i].Std().Format("01-02")
}

func (c *chart) tickKind() string {
	switch {
	case c.daily():
		return ""
	case len(c.times) > 48 && c.step == time.Hour:
		return "date"
	default:
		return "clock"
	}
}

func (c *chart) cell(value float64) string {
	if math.IsNaN(value) {
		return "–"
	}
	return c.exact(value)
}

// rank is a row of a ranking. Its bar is as long as its share of the highest row.
type rank struct {
	name, detail, figure, note string
	path                       string
	value                      float64
}
