package rnacos

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

const (
	metricsType = "text/plain;version=0.0.4;charset=utf-8"
	// maxSeries bounds the tools that get metrics of their own.
	maxSeries      = 2000
	namespaceLabel = "namespace"
)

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

// NewMetrics adds the metrics of one process to a registry.
func NewMetrics(registry prometheus.Registerer, store *db.Store, calls *db.CallLog) *Metrics {
	labels := []string{namespaceLabel, "server", "tool"}
	var buckets []float64
	for _, micros := range model.LatencyBounds {
		buckets = append(buckets, float64(micros)/1e6)
	}
	m := &Metrics{
		series: map[model.Series]*toolMetrics{},
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "catflap_calls_total", Help: "Tool calls, refusals included.",
		}, labels),
		errors: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "catflap_call_errors_total", Help: "Tool calls that failed or were refused.",
		}, slices.Concat(labels, []string{"outcome"})),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "catflap_call_duration_seconds", Help: "How long tool calls took.", Buckets: buckets,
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
	tool := m.of(call.Series())
	tool.calls.Inc()
	tool.latency.Observe(float64(call.Micros) / 1e6)
	if call.Outcome != model.OutcomeOK {
		tool.errors.WithLabelValues(string(call.Outcome)).Inc()
	}
}

func (m *Metrics) of(series model.Series) *toolMetrics {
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
		// The library panics on a label that is not UTF-8.
		valid := func(name string) string { return strings.ToValidUTF8(name, "\ufffd") }
		labels := prometheus.Labels{namespaceLabel: valid(series.Namespace), "server": valid(series.Server), "tool": valid(series.Tool)}
		m.series[series] = &toolMetrics{m.calls.With(labels), m.errors.MustCurryWith(labels), m.latency.With(labels)}
	}
	return m.series[series]
}

// ServeMetrics answers GET /rnacos/metrics. A key sees no other namespace's series.
func (d *Door) ServeMetrics(w http.ResponseWriter, r *http.Request) {
	callers, err := d.readers(r)
	if err != nil {
		d.fail(w, err)
		return
	}
	families, err := d.Metrics.Gather()
	if err != nil {
		d.Log.Warn("some metrics could not be gathered", "error", err)
	}
	var text bytes.Buffer
	for _, family := range families {
		family.Metric = slices.DeleteFunc(family.Metric, func(metric *dto.Metric) bool {
			return slices.ContainsFunc(metric.GetLabel(), func(label *dto.LabelPair) bool {
				return label.GetName() == namespaceLabel && callers.in(label.GetValue()) == nil
			})
		})
		if len(family.Metric) == 0 {
			continue
		}
		if _, err := expfmt.MetricFamilyToText(&text, family); err != nil {
			d.fail(w, err)
			return
		}
	}
	w.Header().Set("Content-Type", metricsType)
	_, _ = text.WriteTo(w)
}
