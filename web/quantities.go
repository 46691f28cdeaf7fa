package web

import (
	"context"
	"math"
	"strconv"
	"time"

	"golang.org/x/text/language"

	"github.com/catflap/catflap/db/model"
)

// threeDigits writes a figure to three significant digits, or all those before its point.
func threeDigits(value float64) string {
	if value == 0 {
		return "0"
	}
	scale := math.Pow(10, max(0, 2-math.Floor(math.Log10(value))))
	return strconv.FormatFloat(math.Round(value*scale)/scale, 'f', -1, 64)
}

// inUnits writes a figure in the largest of the units that fits, each of which is step times the last.
func inUnits(value, step float64, units ...string) string {
	for len(units) > 1 && math.Round(value) >= step {
		value /= step
		units = units[1:]
	}
	return threeDigits(value) + units[0]
}

func microsText[N int64 | float64](micros N) string {
	return inUnits(float64(micros), 1000, " µs", " ms", " s")
}

func bytesText(bytes int64) string {
	return inUnits(float64(bytes), 1024, " B", " KiB", " MiB", " GiB", " TiB")
}

// countText is a count made short, as the language does it.
func countText(ctx context.Context, count float64) string {
	if PageOf(ctx).Language.Tag == language.SimplifiedChinese {
		return inUnits(count, 10000, "", "万", "亿")
	}
	return inUnits(count, 1000, "", "K", "M", "B")
}

func percentText[N int64 | float64](part, whole N) string {
	if part == 0 {
		return "0%"
	}
	percent := 100 * float64(part) / float64(whole)
	if percent < 0.1 {
		return "<0.1%"
	}
	return threeDigits(math.Round(percent*10)/10) + "%"
}

// Span is a period that ends now, as a URL names it.
type Span struct {
	Name   string
	Length time.Duration
}

// Since is where the span starts, for a chart of calls and for the list behind it alike.
func (s Span) Since(now model.Time) model.Time { return model.StartOfLast(s.Length, now) }

// Spans are the periods that a page offers. The second is its default.
type Spans []Span

const oneDay = 24 * time.Hour

// Calls are summed by the minute, but tokens only by the day.
var (
	CallSpans  = Spans{{"1h", time.Hour}, {"24h", oneDay}, {"7d", 7 * oneDay}, {"30d", 30 * oneDay}}
	UsageSpans = Spans{{"7d", 7 * oneDay}, {"30d", 30 * oneDay}, {"90d", 90 * oneDay}, {"365d", 365 * oneDay}}
)

// Named finds a Span. Where there is none of that name, it gives the default and false.
func (spans Spans) Named(name string) (Span, bool) {
	for _, span := range spans {
		if span.Name == name {
			return span, true
		}
	}
	return spans[1], false
}
