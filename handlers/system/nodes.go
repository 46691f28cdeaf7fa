package system

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// ListNodes lists the processes that serve this database.
type ListNodes struct{}

// Nodes are those that have not left. One that crashed is listed until its id is taken again.
type Nodes struct {
	Nodes []model.Node `json:"nodes"`
}

// Spec implements op.Input.
func (ListNodes) Spec() op.Spec {
	return op.Spec{
		Name: "system_list_nodes", Scope: model.Host, Effect: op.Reads,
		Description: "List the processes that serve this database, and when each was last heard from.",
	}
}

// Run implements op.Input.
func (ListNodes) Run(ctx context.Context, _ *Service, r *op.Request) (out Nodes, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		out.Nodes, err = tx.Nodes(0)
		return err
	})
	return out, err
}
