package authorize

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
)

// ListClients is me_list_clients.
type ListClients struct{}

// SignedInClient is a client that acts as a person.
type SignedInClient struct {
	model.Authorization
	Server      string      `json:"server"`
	Destination Destination `json:"destination"`
	// Suspended means that its tokens give nothing now, because the server's rules have changed.
	Suspended bool `json:"suspended,omitzero"`
}

// SignedInClients are a person's clients, the last used first.
type SignedInClients struct {
	Clients []SignedInClient `json:"clients"`
}

// Spec implements op.Input.
func (ListClients) Spec() op.Spec {
	return op.Spec{
		Name: "me_list_clients", Scope: model.Self, Effect: op.Reads,
		Description: "List the clients that are signed in as you.",
	}
}

// Run implements op.Input.
func (ListClients) Run(ctx context.Context, s *Service, r *op.Request) (out SignedInClients, err error) {
	user, err := r.User(ctx)
	if err != nil {
		return out, err
	}
	held, err := op.Get(ctx, r, func(tx *db.Tx) ([]model.Authorization, error) { return tx.AuthorizationsOf(user.ID) })
	for _, a := range held {
		server := s.catalog.ServerByID(a.ServerID)
		if server != nil {
			out.Clients = append(out.Clients, SignedInClient{
				Authorization: a, Server: server.UniqueKey, Destination: destinationOf(a.RedirectURI),
				Suspended: s.admit(&a, scopesOf(&a)) == nil,
			})
		}
	}
	return out, err
}

// RevokeClient is me_revoke_client.
type RevokeClient struct {
	ID string `json:"id" jsonschema:"required"`
}

// Spec implements op.Input.
func (RevokeClient) Spec() op.Spec {
	return op.Spec{
		Name: "me_revoke_client", Scope: model.Self, Effect: op.Deletes,
		Description: "Sign one of your clients out, and end its streams.",
	}
}

// Run implements op.Input.
func (in RevokeClient) Run(ctx context.Context, s *Service, r *op.Request) (model.Authorization, error) {
	a, err := op.Get(ctx, r, func(tx *db.Tx) (model.Authorization, error) { return tx.Authorization(in.ID) })
	if err != nil {
		return a, err
	}
	server := s.catalog.ServerByID(a.ServerID)
	if a.UserID != r.Caller.UserID || server == nil {
		return model.Authorization{}, model.Missing("sign-in", in.ID)
	}
	auditAt(r, server)
	defer s.catalog.Refresh(context.WithoutCancel(ctx))
	return a, r.Write(ctx, func(tx *db.Tx) (string, error) { return subjectOf(&a), tx.RevokeAuthorization(a.ID) })
}

// auditAt puts the request's audit row in the server's namespace, whichever the person is looking at.
func auditAt(r *op.Request, server *catalog.LiveServer) {
	caller := *r.Caller
	caller.Namespace = server.Namespace
	caller.Server = server.UniqueKey
	r.Caller = &caller
}

func subjectOf(a *model.Authorization) string {
	return a.ClientName + " (" + destinationOf(a.RedirectURI).String() + ")"
}
