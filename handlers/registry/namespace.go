package registry

import (
	"cmp"
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

type ListNamespaces struct {
	WithDeleted bool `json:"withDeleted,omitzero" doc:"For an administrator, also name the deleted ones whose audit trail is kept."`
}

type NamespaceList struct {
	Namespaces []model.Namespace `json:"namespaces"`
	Deleted    []string          `json:"deleted,omitempty"`
}

func (ListNamespaces) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_namespaces", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "List the namespaces that you can use. A key sees only its own.",
	}
}

func (in ListNamespaces) Run(ctx context.Context, s *Service, r *op.Request) (out NamespaceList, err error) {
	if out.Namespaces, err = db.Get(ctx, s.Store, (*db.Tx).Namespaces); err != nil {
		return out, err
	}
	out.Namespaces = slices.DeleteFunc(out.Namespaces, func(n model.Namespace) bool {
		return !r.Caller.Roaming && n.Name != r.Namespace()
	})
	if in.WithDeleted && r.Caller.Scopes.Allow(model.Host) {
		out.Deleted, err = db.Get(ctx, s.Store, (*db.Tx).DeletedNamespaces)
	}
	return out, err
}

type CountNamespace struct {
	Name string `json:"name" jsonschema:"required,minLength=1"`
}

func (CountNamespace) Spec() op.Spec {
	return op.Spec{
		Name: "registry_count_namespace", Scope: model.Host, Effect: op.Reads,
		Description: "Count what a namespace holds, by kind.",
	}
}

func (in CountNamespace) Run(ctx context.Context, s *Service, _ *op.Request) (model.NamespaceHoldings, error) {
	name := model.CanonicalNamespace(in.Name)
	return db.Get(ctx, s.Store, func(tx *db.Tx) (model.NamespaceHoldings, error) {
		if _, err := tx.Namespace(name); err != nil {
			return model.NamespaceHoldings{}, err
		}
		return tx.NamespaceHoldings(name)
	})
}

type SaveNamespace struct {
	Name        string  `json:"name" jsonschema:"required,minLength=1" doc:"Letters, digits, dots, dashes and underscores. The default namespace is called public."`
	Description string  `json:"description,omitzero"`
	MustBeNew   bool    `json:"mustBeNew,omitzero" doc:"Refuse if the namespace exists."`
	Seen        op.Seen `json:"-"`
}

func (SaveNamespace) Spec() op.Spec {
	return op.Spec{
		Name: "registry_save_namespace", Scope: model.Host, Effect: op.Updates,
		Description: "Create a namespace, or change its description.",
	}
}

func (in SaveNamespace) Run(ctx context.Context, _ *Service, r *op.Request) (Done, error) {
	return Done{}, r.Write(ctx, func(tx *db.Tx) (string, error) {
		name := model.CanonicalNamespace(in.Name)
		stored, err := tx.Namespace(name)
		switch {
		case err == nil && in.MustBeNew:
			return "", model.Invalid("name", "registry.taken", "is already taken")
		case err != nil && (model.CodeOf(err) != model.NotFound || in.Seen != ""):
			return "", err
		case err != nil:
			if err := model.CheckNamespace("name", in.Name); err != nil {
				return "", err
			}
		}
		if err := in.Seen.Check("namespace", op.SeenAs(stored.Description)); err != nil {
			return "", err
		}
		return in.Name, tx.SaveNamespace(name, in.Description)
	})
}

type DeleteNamespace struct {
	Name string `json:"name" jsonschema:"required,minLength=1"`
}

func (DeleteNamespace) Spec() op.Spec {
	return op.Spec{
		Name: "registry_delete_namespace", Scope: model.Host, Effect: op.Deletes,
		Description: "Delete a namespace that holds nothing. Its token usage is erased; its audit trail stays.",
	}
}

func (in DeleteNamespace) Run(ctx context.Context, _ *Service, r *op.Request) (Done, error) {
	if model.CanonicalNamespace(in.Name) == "" {
		return Done{}, model.Invalid("name", "registry.default_namespace_kept",
			"the default namespace cannot be deleted")
	}
	return Done{}, r.Write(ctx, func(tx *db.Tx) (string, error) {
		if _, err := tx.Namespace(in.Name); err != nil {
			return "", err
		}
		return in.Name, tx.DeleteNamespace(in.Name)
	})
}

// DisplayNamespace is a namespace's name as users know it.
func DisplayNamespace(name string) string { return cmp.Or(name, "public") }
