package registry

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// DraftAndLive reads the tool lists of a server's draft and live release.
func DraftAndLive(tx *db.Tx, server *model.Server) (draft, live []model.Binding, err error) {
	if draft, err = tx.Bindings(server.ID, model.Draft); err != nil {
		return nil, nil, err
	}
	live, err = tx.Bindings(server.ID, server.LiveRelease)
	return draft, live, err
}

// StoreDraft replaces a server's draft with resolved bindings.
func StoreDraft(tx *db.Tx, server *model.Server, draft []model.Binding) error {
	return tx.SaveRelease(server.ID, model.Release{Number: model.Draft, CreatedAt: model.Now()}, draft)
}

// replaceDraft leaves the draft's tools, or its overrides, as they are when given nil for them.
func (s *Service) replaceDraft(
	tx *db.Tx, server *model.Server, tools []model.Binding, overrides []model.Override,
) ([]model.Binding, error) {
	draft, live, err := DraftAndLive(tx, server)
	if err != nil {
		return nil, err
	}
	if overrides == nil {
		overrides = model.OverridesOf(draft)
	}
	if tools != nil {
		if draft, err = s.ResolveAll(tx, server.Namespace, tools, draft, live); err != nil {
			return nil, err
		}
	}
	if draft, err = s.WithOverrides(tx, server, draft, overrides); err != nil {
		return nil, err
	}
	return draft, StoreDraft(tx, server, draft)
}

type SetServerTool struct {
	ServerEdit
	model.Binding
}

func (SetServerTool) Spec() op.Spec {
	return op.Spec{
		Name: "registry_set_server_tool", Scope: model.RegistryWrite, Effect: op.Updates,
		Description: "Add one entry to a server's draft, or replace the entry of that name. " +
			"Clients see it after registry_publish_server.",
	}
}

func (in SetServerTool) Run(ctx context.Context, s *Service, r *op.Request) (ServerChanged, error) {
	return s.editServer(ctx, r, in.ServerEdit, func(tx *db.Tx, server *model.Server) (string, error) {
		draft, err := tx.Bindings(server.ID, model.Draft)
		if err != nil {
			return "", err
		}
		// A rollback by an earlier version may have left the draft with a deleted spec.
		if err := tx.RestoreToolSpecs(server); err != nil {
			return "", err
		}
		name := EntryName(&in.Binding)
		at := indexOfBinding(draft, name)
		if at < 0 {
			at = len(draft)
			draft = append(draft, model.Binding{})
		}
		if err := s.Resolve(tx, server.Namespace, &in.Binding, &draft[at]); err != nil {
			return "", err
		}
		if SameBinding(&draft[at], &in.Binding) {
			return op.Unchanged, nil
		}
		draft[at] = in.Binding
		if err := s.CheckNames(draft); err != nil {
			return "", err
		}
		return name, StoreDraft(tx, server, draft)
	})
}

type RemoveServerTool struct {
	ServerEdit
	Tool string `json:"tool" jsonschema:"required,minLength=1" doc:"The entry's toolName, its builtin glob, or upstream:NAME."`
}

func (RemoveServerTool) Spec() op.Spec {
	return op.Spec{
		Name: "registry_remove_server_tool", Scope: model.RegistryWrite, Effect: op.Deletes,
		Description: "Remove one entry from a server's draft. Clients keep it until registry_publish_server.",
	}
}

func (in RemoveServerTool) Run(ctx context.Context, s *Service, r *op.Request) (ServerChanged, error) {
	return s.editServer(ctx, r, in.ServerEdit, func(tx *db.Tx, server *model.Server) (string, error) {
		draft, err := tx.Bindings(server.ID, model.Draft)
		if err != nil {
			return "", err
		}
		at := indexOfBinding(draft, in.Tool)
		if at < 0 {
			return "", model.Missing("draft entry", in.Tool)
		}
		if draft[at].Imported != "" {
			if err := tx.SaveLeftOut(server.ID, draft[at].AsLeftOut()); err != nil {
				return "", err
			}
		}
		return in.Tool, StoreDraft(tx, server, slices.Delete(draft, at, at+1))
	})
}

type DiscardDraft struct{ ServerEdit }

func (DiscardDraft) Spec() op.Spec {
	return op.Spec{
		Name: "registry_discard_draft", Scope: model.RegistryWrite, Effect: op.Deletes,
		Description: "Throw away a server's unpublished changes, making its draft equal to the live release.",
	}
}

func (in DiscardDraft) Run(ctx context.Context, s *Service, r *op.Request) (ServerChanged, error) {
	return s.editServer(ctx, r, in.ServerEdit, func(tx *db.Tx, server *model.Server) (string, error) {
		live, err := tx.Bindings(server.ID, server.LiveRelease)
		if err != nil {
			return "", err
		}
		return "draft discarded", StoreDraft(tx, server, live)
	})
}
