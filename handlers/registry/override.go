package registry

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/shape"
	"github.com/catflap/catflap/handlers/wire"
)

func checkOverride(o *model.Override) error {
	pins := 0
	for range wire.Members(o.Pin) {
		pins++
	}
	if pins == 0 {
		o.Pin = nil
	}
	if o.IsEmpty() {
		return model.Invalid("as", "registry.override_empty", "is required, unless description, pin or fields is given")
	}
	if _, err := shape.ParseFields(o.Fields); err != nil {
		return err
	}
	return model.Globs{o.Tool}.Check("tool")
}

// WithOverrides checks overrides, and puts them in place of those of a resolved tool list.
func (s *Service) WithOverrides(
	tx *db.Tx, server *model.Server, tools []model.Binding, overrides []model.Override,
) ([]model.Binding, error) {
	return s.withOverrides(tx, server, tools, overrides, withinOverrides)
}

func withinOverrides(index int, err error) error {
	return model.Within(fmt.Sprintf("overrides.%d", index), err)
}

func (s *Service) withOverrides(
	tx *db.Tx, server *model.Server, tools []model.Binding, overrides []model.Override, blame func(int, error) error,
) ([]model.Binding, error) {
	overrides = slices.Clone(overrides)
	for i := range overrides {
		if err := checkOverride(&overrides[i]); err != nil {
			return nil, blame(i, err)
		}
		if indexOfOverride(overrides, overrides[i].Tool) != i {
			return nil, blame(i, model.Invalid("tool", "registry.override_twice",
				"%s has an override already; write the two as one", overrides[i].Tool))
		}
	}
	entries := model.WithOverrides(tools, overrides)
	if err := tx.AttachPrefixes(server.ID, entries); err != nil {
		return nil, err
	}
	refusal := s.Catalog.CheckOverrides(entries, blame)
	if refusal != nil {
		// An upstream's later change must not stop a file from being applied while it only repeats what is live.
		live, err := tx.Bindings(server.ID, server.LiveRelease)
		if err != nil || !SameBindings(entries, live) {
			return nil, cmp.Or(err, refusal)
		}
	}
	return entries, s.CheckNames(entries)
}

func indexOfOverride(overrides []model.Override, pattern string) int {
	return slices.IndexFunc(overrides, func(o model.Override) bool { return o.Tool == pattern })
}

// warnOfOverrides says which overrides of a tool list have no effect.
func (s *Service) warnOfOverrides(w *Warned, entries []model.Binding) {
	for _, effect := range s.Catalog.OverrideEffects(entries) {
		w.warn(effect.Warnings...)
	}
}

type SetOverride struct {
	ServerEdit
	model.Override
}

// DraftChanged is the result of an edit that may touch a server's overrides.
type DraftChanged struct {
	ServerChanged
	Warned
}

func (SetOverride) Spec() op.Spec {
	return op.Spec{
		Name: "registry_set_override", Scope: model.RegistryWrite, Effect: op.Updates,
		Description: "Rename a tool, rewrite its description, pin arguments or keep only some fields of its result. " +
			"It replaces the draft's override of the same pattern. Clients see it after registry_publish_server.",
	}
}

func (in SetOverride) Run(ctx context.Context, s *Service, r *op.Request) (out DraftChanged, err error) {
	out.ServerChanged, err = s.editServer(ctx, r, in.ServerEdit, func(tx *db.Tx, server *model.Server) (string, error) {
		draft, err := tx.Bindings(server.ID, model.Draft)
		if err != nil {
			return "", err
		}
		overrides := model.OverridesOf(draft)
		at := indexOfOverride(overrides, in.Tool)
		if at < 0 {
			at = len(overrides)
			overrides = append(overrides, in.Override)
		}
		overrides[at] = in.Override
		changed, err := s.withOverrides(tx, server, draft, overrides, func(_ int, err error) error { return err })
		if err != nil {
			return "", err
		}
		out.warn(s.Catalog.OverrideEffects(changed)[at].Warnings...)
		if SameBindings(draft, changed) {
			return op.Unchanged, nil
		}
		return "override:" + in.Tool, StoreDraft(tx, server, changed)
	})
	return out, err
}

type RemoveOverride struct {
	ServerEdit
	Tool string `json:"tool" jsonschema:"required,minLength=1" doc:"The override's pattern, exactly as it was written."`
}

func (RemoveOverride) Spec() op.Spec {
	return op.Spec{
		Name: "registry_remove_override", Scope: model.RegistryWrite, Effect: op.Deletes,
		Description: "Remove an override from a server's draft. Clients keep it until registry_publish_server.",
	}
}

func (in RemoveOverride) Run(ctx context.Context, s *Service, r *op.Request) (ServerChanged, error) {
	return s.editServer(ctx, r, in.ServerEdit, func(tx *db.Tx, server *model.Server) (string, error) {
		draft, err := tx.Bindings(server.ID, model.Draft)
		if err != nil {
			return "", err
		}
		overrides := model.OverridesOf(draft)
		at := indexOfOverride(overrides, in.Tool)
		if at < 0 {
			return "", model.Within("tool", model.Errorf(model.NotFound, "registry.override_not_found",
				"server %q has no override for %q", in.Server, in.Tool))
		}
		draft = model.WithOverrides(draft, slices.Delete(overrides, at, at+1))
		if err := s.CheckNames(draft); err != nil {
			return "", err
		}
		return "override:" + in.Tool, StoreDraft(tx, server, draft)
	})
}
