package meaning

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers/metrics"
)

var (
	embeddingPending = metrics.NewGauge("catflap_embedding_pending",
		"Passages and tools that wait for a vector.", "namespace")
	embeddingFailing = metrics.NewGauge("catflap_embedding_failing",
		"1 while the embedding model has a problem.", "namespace")
)

// Gauges reports on each namespace that has an embedding model.
func (s *Service) Gauges(ctx context.Context, scrape metrics.Scrape) error {
	namespaces, err := db.Get(ctx, s.store, (*db.Tx).MeaningNamespaces)
	if err != nil {
		return err
	}
	for _, namespace := range namespaces {
		status, err := s.status(ctx, s.store.Read, namespace)
		if err != nil {
			return err
		}
		scrape.Set(embeddingPending, float64(status.Pending), namespace)
		scrape.Flag(embeddingFailing, status.Problem != "", namespace)
	}
	return nil
}
