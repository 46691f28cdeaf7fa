package connect

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/metrics"
)

var signInsNeeded = metrics.NewGauge("catflap_connection_sign_ins_needed",
	"Credentials of a connection that no longer work until their owner signs in again.",
	"namespace", "connection", "per")

// Gauges counts each connection's lapsed credentials, and names none of their owners.
func (s *Service) Gauges(ctx context.Context, scrape metrics.Scrape) error {
	connections, err := db.Get(ctx, s.Store, (*db.Tx).EveryConnection)
	if err != nil {
		return err
	}
	for _, c := range connections {
		grants, err := db.Get(ctx, s.Store, func(tx *db.Tx) ([]model.Grant, error) { return tx.ConnectionGrants(c.ID) })
		if err != nil {
			return err
		}
		needed := 0
		for _, grant := range grants {
			if c.StateOf(&grant) == model.NeedsSignIn {
				needed++
			}
		}
		scrape.Set(signInsNeeded, float64(needed), c.Namespace, c.Name, string(c.Per))
	}
	return nil
}
