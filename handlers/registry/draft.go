package registry

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// EntryName identifies an entry of a server's tool list, as RemoveServerTool takes it.
func EntryName(b *model.Binding) string {
	if b.Upstream != "" {
		return "upstream:" + b.Upstream
	}
	return cmp.Or(b.Builtin, b.ToolName)
}

func indexOfBinding(bindings []model.Binding, name string) int {
	return slices.IndexFunc(bindings, func(b model.Binding) bool { return EntryName(&b) == name })
}

// Fingerprint is equal for equal tool lists, secrets included.
func Fingerprint(bindings []model.Binding) []byte {
	digest := sha256.New()
	for i := range bindings {
		_ = json.MarshalWrite(digest, &bindings[i], json.Deterministic(true)) // They were decoded from JSON.
		digest.Write(bindings[i].Credentials)
	}
	return digest.Sum(nil)
}

func SameBindings(a, b []model.Binding) bool { return bytes.Equal(Fingerprint(a), Fingerprint(b)) }

func SameBinding(a, b *model.Binding) bool {
	return SameBindings([]model.Binding{*a}, []model.Binding{*b})
}

func DraftAndLive(tx *db.Tx, server *model.Server) (draft, live []model.Binding, err error) {
	if draft, err = tx.Bindings(server.ID, model.Draft); err != nil {
		return nil, nil, err
	}
	live, err = tx.Bindings(server.ID, server.LiveRelease)
	return draft, live, err
}

// Resolve checks a binding as its author wrote it, pins its spec and seals its secrets.
// previous is the binding that it replaces, or nil.
func (s *Service) Resolve(tx *db.Tx, namespace string, binding, previous *model.Binding) error {
	switch {
	case binding.Upstream != "":
		return resolveUpstream(tx, namespace, binding)
	case len(binding.Include) > 0 || len(binding.Exclude) > 0 || binding.Prefix != "":
		return model.Invalid("upstream", "registry.required_include_exclude_prefix", "is required with include, exclude or prefix")
	case binding.Builtin != "" && (binding.ToolName != "" || binding.RouteRule != nil):
		return model.Invalid("builtin", "registry.cannot_combined_toolname_routerule", "cannot be combined with toolName or routeRule; give each its own entry")
	case binding.Builtin != "":
		if err := (model.Globs{binding.Builtin}).Check("builtin"); err != nil {
			return err
		}
		if len(s.Catalog.Builtins(binding.Builtin)) == 0 {
			return model.Invalid("builtin", "registry.glob_unmatched", "%q matches no built-in tool; try web_* or registry_*", binding.Builtin)
		}
		*binding = model.Binding{Builtin: binding.Builtin}
		return nil
	case binding.ToolName == "":
		return model.Invalid("toolName", "registry.required_unless_builtin_upstream", "is required, unless builtin or upstream is given")
	case binding.RouteRule == nil:
		return model.Invalid("routeRule", "registry.required_http_tool", "is required for an HTTP tool")
	}
	spec, err := tx.ToolSpec(namespace, cmp.Or(binding.ToolGroup, model.DefaultGroup), binding.ToolName, binding.ToolVersion)
	if err != nil {
		return model.Within("toolName", err)
	}
	binding.Spec, binding.ToolGroup, binding.ToolVersion = &spec, spec.Group, spec.Version
	if previous != nil && previous.RouteRule == nil {
		previous = nil
	}
	return model.Within("routeRule", SealRoute(s.Store, binding, previous))
}

// ResolveAll resolves a whole tool list that replaces the stored ones; an earlier list wins.
func (s *Service) ResolveAll(tx *db.Tx, namespace string, tools []model.Binding, stored ...[]model.Binding) ([]model.Binding, error) {
	previous := map[string]*model.Binding{}
	for _, list := range slices.Backward(stored) {
		for i := range list {
			previous[EntryName(&list[i])] = &list[i]
		}
	}
	tools = slices.Clone(tools)
	for i := range tools {
		if err := s.Resolve(tx, namespace, &tools[i], previous[EntryName(&tools[i])]); err != nil {
			return nil, model.Within(fmt.Sprintf("tools.%d", i), err)
		}
	}
	return tools, s.CheckNames(tools)
}

func (s *Service) CheckNames(bindings []model.Binding) error {
	seen := map[string]bool{}
	for _, info := range s.Catalog.Infos(bindings) {
		if seen[info.Name] {
			return model.Invalid("tools", "registry.tool_name_twice", "two tools are named %s; a server's tool names must differ", info.Name)
		}
		seen[info.Name] = true
	}
	return nil
}

func StoreDraft(tx *db.Tx, server *model.Server, draft []model.Binding) error {
	return tx.SaveRelease(server.ID, model.Release{Number: model.Draft, CreatedAt: model.Now()}, draft)
}

func (s *Service) replaceDraft(tx *db.Tx, server *model.Server, tools []model.Binding) ([]model.Binding, error) {
	draft, live, err := DraftAndLive(tx, server)
	if err != nil {
		return nil, err
	}
	if draft, err = s.ResolveAll(tx, server.Namespace, tools, draft, live); err != nil {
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
		Description: "Add one entry to a server's draft, or replace the entry of that name. Clients see it after registry_publish_server.",
	}
}

func (in SetServerTool) Run(ctx context.Context, s *Service, r *op.Request) (ServerChanged, error) {
	return s.editServer(ctx, r, in.ServerEdit, func(tx *db.Tx, server *model.Server) (string, error) {
		draft, err := tx.Bindings(server.ID, model.Draft)
		if err != nil {
			return "", err
		}
		name := EntryName(&in.Binding)
		at := indexOfBinding(draft, name)
		if at < 0 {
			at, draft = len(draft), append(draft, model.Binding{})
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

func resolveUpstream(tx *db.Tx, namespace string, b *model.Binding) error {
	if b.Builtin != "" || b.ToolName != "" || b.RouteRule != nil {
		return model.Invalid("upstream", "registry.cannot_combined_builtin_toolname", "cannot be combined with builtin, toolName or routeRule; give each its own entry")
	}
	if err := cmp.Or(b.Include.Check("include"), b.Exclude.Check("exclude")); err != nil {
		return err
	}
	source, err := tx.Upstream(namespace, b.Upstream)
	*b = model.Binding{Upstream: b.Upstream, Include: b.Include, Exclude: b.Exclude, Prefix: b.Prefix, Source: &source}
	return model.Within("upstream", err)
}
