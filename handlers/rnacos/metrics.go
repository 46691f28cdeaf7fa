package rnacos

import (
	"net/http"

	"github.com/catflap/catflap/handlers/metrics"
)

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
	text, err := metrics.Text(families, func(namespace string) bool { return callers.in(namespace) != nil })
	if err != nil {
		d.fail(w, err)
		return
	}
	w.Header().Set("Content-Type", metrics.ContentType)
	_, _ = w.Write(text) // Only a client that has gone can fail it.
}
