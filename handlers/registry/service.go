// Package registry holds the operations on namespaces, tool specs, upstreams, servers and keys.
// It also exports the steps of those operations that package apply takes within one transaction.
package registry

import (
	"context"
	"math"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
)

// Service is what the registry's operations run on.
type Service struct {
	Store    *db.Store
	Catalog  *catalog.Catalog
	Backends *backend.Client
	details  details
}

// Operations lists the registry's operations.
func (s *Service) Operations() []op.Tool {
	return []op.Tool{
		op.Define(s.Store, s, ListNamespaces{}),
		op.Define(s.Store, s, CountNamespace{}),
		op.Define(s.Store, s, SaveNamespace{}),
		op.Define(s.Store, s, DeleteNamespace{}),

		op.Define(s.Store, s, ListToolSpecs{}),
		op.Define(s.Store, s, GetToolSpec{}),
		op.Define(s.Store, s, SaveToolSpec{}),
		op.Define(s.Store, s, DeleteToolSpec{}),

		op.Define(s.Store, s, ListUpstreams{}),
		op.Define(s.Store, s, GetUpstream{}),
		op.Define(s.Store, s, SaveUpstream{}),
		op.Define(s.Store, s, RefreshUpstream{}),
		op.Define(s.Store, s, DeleteUpstream{}),
		op.Define(s.Store, s, ListUpstreamChanges{}),
		op.Define(s.Store, s, ApproveUpstream{}),

		op.Define(s.Store, s, ListServers{}),
		op.Define(s.Store, s, GetServer{}),
		op.Define(s.Store, s, CreateServer{}),
		op.Define(s.Store, s, UpdateServer{}),
		op.Define(s.Store, s, DeleteServer{}),
		op.Define(s.Store, s, SetServerTool{}),
		op.Define(s.Store, s, RemoveServerTool{}),
		op.Define(s.Store, s, SetOverride{}),
		op.Define(s.Store, s, RemoveOverride{}),
		op.Define(s.Store, s, DiscardDraft{}),
		op.Define(s.Store, s, GetRelease{}),
		op.Define(s.Store, s, PublishServer{}),
		op.Define(s.Store, s, RollbackServer{}),
		op.Define(s.Store, s, SetSwitch{}),
		op.Define(s.Store, s, RemoveSwitch{}),

		op.Define(s.Store, s, ListKeys{}),
		op.Define(s.Store, s, CreateKey{}),
		op.Define(s.Store, s, UpdateKey{}),
		op.Define(s.Store, s, RevokeKey{}),
	}
}

// Write commits a change, and makes it take effect in this process before the caller hears of it.
func (s *Service) Write(ctx context.Context, r *op.Request, fn func(*db.Tx) (string, error)) error {
	if err := r.Write(ctx, fn); err != nil {
		return err
	}
	s.Refresh(ctx)
	return nil
}

// Refresh makes committed changes take effect in this process.
func (s *Service) Refresh(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	s.Backends.Keyring.Refresh(ctx)
	s.Catalog.Refresh(ctx)
}

// ServerRef names the server that an operation acts on.
type ServerRef struct {
	Server string `json:"server" jsonschema:"required,minLength=1" doc:"Unique key of the server."`
}

// ServerEdit names a server, and optionally the state of it that the edit was made from.
type ServerEdit struct {
	Server     string `json:"server" jsonschema:"required,minLength=1" doc:"Unique key of the server."`
	IfRevision int64  `json:"ifRevision,omitzero" doc:"Refuse if the server's revision is no longer this one."`
}

// ServerChanged is the result of an edit to a server.
type ServerChanged struct {
	Server model.Server `json:"server"`
	Warned
}

// editServer runs fn on a server and saves it. fn returns a few words for the audit trail,
// or op.Unchanged, which leaves the revision as it is.
func (s *Service) editServer(
	ctx context.Context, r *op.Request, edit ServerEdit, fn func(*db.Tx, *model.Server) (string, error),
) (out ServerChanged, err error) {
	err = s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		server, err := tx.Server(r.Namespace(), edit.Server)
		if err != nil {
			return "", err
		}
		if edit.IfRevision != 0 && edit.IfRevision != server.Revision {
			return "", model.Errorf(model.Conflict, "registry.server_changed",
				"server %q was changed by someone else meanwhile; read it again", edit.Server)
		}
		detail, err := fn(tx, &server)
		out.Server = server
		if err != nil || detail == op.Unchanged {
			return op.Unchanged, err
		}
		err = tx.SaveServer(&server)
		out.Server = server
		return server.UniqueKey + ": " + detail, err
	})
	return out, err
}

// readServer runs fn on a server of the caller's namespace.
func readServer(ctx context.Context, r *op.Request, uniqueKey string, fn func(*db.Tx, *model.Server) error) error {
	return r.Read(ctx, func(tx *db.Tx) error {
		server, err := tx.Server(r.Namespace(), uniqueKey)
		if err != nil {
			return err
		}
		return fn(tx, &server)
	})
}

// Done is the result of an operation that has nothing to tell.
type Done struct{}

// Everything is the window that holds a whole list.
var Everything = model.Window{Limit: math.MaxInt32}
