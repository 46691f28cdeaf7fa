// Package metrics counts calls for Prometheus, and writes the counts that a reader may see.
package metrics

import (
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

const (
	// maxSeries bounds the tools that get metrics of their own.
	maxSeries      = 2000
	namespaceLabel = "namespace"
)

// latencyBuckets are upper bounds in seconds.
var latencyBuckets = []float64{.00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30}

// Metrics counts calls for Prometheus.
type Metrics struct {
	calls   *prometheus.CounterVec
	errors  *prometheus.CounterVec
	latency *prometheus.HistogramVec

	mu     sync.RWMutex
	series map[model.Series]*toolMetrics
}

// toolMetrics are one series' metrics, so that a call does not look its labels up.
type toolMetrics struct {
	calls   prometheus.Counter
	errors  *prometheus.CounterVec
	latency prometheus.Observer
}

// New adds the metrics of one process to a registry.
func New(registry prometheus.Registerer, store *db.Store, calls *db.CallLog) *Metrics {
	labels := []string{namespaceLabel, "server", "tool"}
	m := &Metrics{
		series: map[model.Series]*toolMetrics{},
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "catflap_calls_total", Help: "Tool calls, refusals included.",
		}, labels),
		errors: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "catflap_call_errors_total", Help: "Tool calls that failed or were refused.",
		}, slices.Concat(labels, []string{"outcome"})),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "catflap_call_duration_seconds", Help: "How long tool calls took.", Buckets: latencyBuckets,
		}, labels),
	}
	registry.MustRegister(m.calls, m.errors, m.latency,
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "catflap_write_queue", Help: "Writes that are waiting for the database.",
		}, func() float64 { return float64(store.WriteQueue()) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{
			Name: "catflap_call_log_dropped_total", Help: "Calls that could not be written to the call log.",
		}, func() float64 { return float64(calls.Dropped()) }),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "catflap_secret_key_lost", Help: "1 while stored credentials cannot be decrypted.",
		}, func() float64 {
			if store.Vault().Lost() != nil {
				return 1
			}
			return 0
		}),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Record is an op.Observer.
func (m *Metrics) Record(call model.Call) {
	tool := m.forSeries(call.Series())
	tool.calls.Inc()
	tool.latency.Observe(float64(call.Micros) / 1e6)
	if call.Outcome != model.OutcomeOK {
		tool.errors.WithLabelValues(string(call.Outcome)).Inc()
	}
}

func (m *Metrics) forSeries(series model.Series) *toolMetrics {
	m.mu.RLock()
	tool := m.series[series]
	m.mu.RUnlock()
	if tool != nil {
		return tool
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.series[series] == nil && len(m.series) >= maxSeries {
		series = series.Overflow()
	}
	if m.series[series] == nil {
		labels := prometheus.Labels{
			namespaceLabel: validLabel(series.Namespace), "server": validLabel(series.Server),
			"tool": validLabel(series.Tool),
		}
		m.series[series] = &toolMetrics{m.calls.With(labels), m.errors.MustCurryWith(labels), m.latency.With(labels)}
	}
	return m.series[series]
}
