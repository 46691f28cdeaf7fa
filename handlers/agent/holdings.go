package agent

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

type GetHoldings struct{}

func (GetHoldings) Spec() op.Spec {
	return reads("agent_get_holdings", "Count the chats, characters, world books, memories, documents and models.")
}

func (GetHoldings) Run(ctx context.Context, _ *Service, r *op.Request) (model.Holdings, error) {
	return op.Get(ctx, r, func(tx *db.Tx) (model.Holdings, error) { return tx.Holdings(r.Namespace()) })
}
