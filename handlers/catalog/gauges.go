package catalog

import (
	"context"

	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/metrics"
)

var upstreamFailing = metrics.NewGauge("catflap_upstream_failing",
	"1 while an upstream that a live server uses is failing.", "namespace", "upstream")

// Gauges reports on the upstreams in use.
func (c *Catalog) Gauges(_ context.Context, scrape metrics.Scrape) error {
	for _, u := range c.UpstreamHealth() {
		scrape.Flag(upstreamFailing, u.State == upstream.Failing, u.Namespace, u.Name)
	}
	return nil
}
