package metrics

import (
	"context"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// stateTimeout keeps a database that does not answer from holding back the other metrics.
const stateTimeout = 3 * time.Second

// Gauge is a metric whose values are read when Prometheus asks.
type Gauge struct{ desc *prometheus.Desc }

// NewGauge describes one. A label called namespace hides a series from other namespaces' keys.
func NewGauge(name, help string, labels ...string) Gauge {
	return Gauge{prometheus.NewDesc(name, help, labels, nil)}
}

// Scrape takes the values of one reading.
type Scrape chan<- prometheus.Metric

// Set gives one series its value.
func (s Scrape) Set(gauge Gauge, value float64, labels ...string) {
	for i, label := range labels {
		labels[i] = validLabel(label)
	}
	s <- prometheus.MustNewConstMetric(gauge.desc, prometheus.GaugeValue, value, labels...)
}

// Flag sets a series to 1 or 0.
func (s Scrape) Flag(gauge Gauge, on bool, labels ...string) {
	if on {
		s.Set(gauge, 1, labels...)
	} else {
		s.Set(gauge, 0, labels...)
	}
}

// validLabel is needed because the library panics on a label that is not UTF-8.
func validLabel(name string) string { return strings.ToValidUTF8(name, "\ufffd") }

var stateUnreadable = NewGauge("catflap_state_unreadable", "1 if some gauges could not be read, and are missing.")

// State collects gauges from their sources. It costs nothing between scrapes.
type State []func(context.Context, Scrape) error

// Describe implements prometheus.Collector. It names nothing, since the sources choose their gauges.
func (State) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (s State) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), stateTimeout)
	defer cancel()
	failed := false
	for _, source := range s {
		if err := source(ctx, out); err != nil {
			failed = true
			out <- prometheus.NewInvalidMetric(stateUnreadable.desc, err) // Whoever gathers logs it.
		}
	}
	Scrape(out).Flag(stateUnreadable, failed)
}
