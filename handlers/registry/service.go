// Package registry holds the operations on namespaces, tool specs, servers and keys, and the live
// catalog that is compiled from them.
package registry

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Service is what the registry's operations run on.
type Service struct {
	store   *db.Store
	catalog *Catalog
	details details
}

// NewService makes the service behind a catalog.
func NewService(catalog *Catalog) *Service { return &Service{store: catalog.store, catalog: catalog} }

// Operations lists the registry's operations.
func (s *Service) Operations() []op.Tool {
	return []op.Tool{
		op.Define(s.store, s, ListNamespaces{}),
		op.Define(s.store, s, SaveNamespace{}),
		op.Define(s.store, s, DeleteNamespace{}),

		op.Define(s.store, s, ListToolSpecs{}),
		op.Define(s.store, s, GetToolSpec{}),
		op.Define(s.store, s, SaveToolSpec{}),
		op.Define(s.store, s, DeleteToolSpec{}),

		op.Define(s.store, s, ListUpstreams{}),
		op.Define(s.store, s, GetUpstream{}),
		op.Define(s.store, s, SaveUpstream{}),
		op.Define(s.store, s, RefreshUpstream{}),
		op.Define(s.store, s, DeleteUpstream{}),

		op.Define(s.store, s, ListServers{}),
		op.Define(s.store, s, GetServer{}),
		op.Define(s.store, s, CreateServer{}),
		op.Define(s.store, s, UpdateServer{}),
		op.Define(s.store, s, DeleteServer{}),
		op.Define(s.store, s, SetServerTool{}),
		op.Define(s.store, s, RemoveServerTool{}),
		op.Define(s.store, s, DiscardDraft{}),
		op.Define(s.store, s, GetRelease{}),
		op.Define(s.store, s, PublishServer{}),
		op.Define(s.store, s, RollbackServer{}),
		op.Define(s.store, s, SetSwitch{}),

		op.Define(s.store, s, ListKeys{}),
		op.Define(s.store, s, CreateKey{}),
		op.Define(s.store, s, UpdateKey{}),
		op.Define(s.store, s, RevokeKey{}),

		op.Define(s.store, s, Apply{}),
		op.Define(s.store, s, Export{}),
	}
}

// write commits a change, and makes it hold in this process before the caller hears of it.
func (s *Service) write(ctx context.Context, r *op.Request, fn func(*db.Tx) (string, error)) error {
	if err := r.Write(ctx, fn); err != nil {
		return err
	}
	s.Refresh(ctx)
	return nil
}

// Refresh makes committed changes hold in this process.
func (s *Service) Refresh(ctx context.Context) { s.catalog.refreshOrLog(context.WithoutCancel(ctx)) }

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
}

// editServer runs fn on a server and saves it. fn returns what the audit trail should add to its key,
// or op.Unchanged, which leaves the revision as it is.
func (s *Service) editServer(ctx context.Context, r *op.Request, edit ServerEdit, fn func(*db.Tx, *model.Server) (string, error)) (out ServerChanged, err error) {
	err = s.write(ctx, r, func(tx *db.Tx) (string, error) {
		server, err := tx.Server(r.Namespace(), edit.Server)
		if err != nil {
			return "", err
		}
		if edit.IfRevision != 0 && edit.IfRevision != server.Revision {
			return "", model.Errorf(model.Conflict, "registry.server_changed", "server %q was changed by someone else meanwhile; read it again", edit.Server)
		}
		detail, err := fn(tx, &server)
		if out.Server = server; err != nil || detail == op.Unchanged {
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
