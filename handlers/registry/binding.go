package registry

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
)

// EntryName identifies an entry of a server's tool list, as RemoveServerTool takes it.
func EntryName(b *model.Binding) string {
	if b.Upstream != "" {
		return "upstream:" + b.Upstream
	}
	if b.Override != nil {
		return "override:" + b.Override.Tool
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

// SameBindings compares two tool lists, secrets included.
func SameBindings(a, b []model.Binding) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !SameBinding(&a[i], &b[i]) {
			return false
		}
	}
	return true
}

// SameBinding compares two entries, secrets included. Encoding them is slow, so it is left for those that seem unlike.
func SameBinding(a, b *model.Binding) bool {
	return reflect.DeepEqual(a, b) || bytes.Equal(Fingerprint([]model.Binding{*a}), Fingerprint([]model.Binding{*b}))
}

// Resolve checks a binding as its author wrote it, pins its spec and seals its secrets.
// previous is the binding that it replaces, or nil.
func (s *Service) Resolve(tx *db.Tx, namespace string, binding, previous *model.Binding) error {
	switch {
	case binding.ToolName == "" && binding.RouteRule == nil && (binding.ToolGroup != "" || binding.ToolVersion != 0):
		return model.Invalid("toolName", "registry.tool_name_with_group", "is required with toolGroup or toolVersion")
	case binding.OriginalName != "" && (binding.ToolName == "" || binding.Prefix == ""):
		return model.Invalid("originalName", "registry.original_name_alone", "needs toolName and prefix")
	case binding.Upstream != "":
		return resolveUpstream(tx, namespace, binding)
	case len(binding.Include) > 0 || len(binding.Exclude) > 0 || (binding.Prefix != "" && binding.OriginalName == ""):
		return model.Invalid("upstream", "registry.upstream_required", "is required with include, exclude or prefix")
	case binding.Builtin != "" && (binding.ToolName != "" || binding.RouteRule != nil):
		return model.Invalid("builtin", "registry.builtin_combined",
			"cannot be combined with toolName or routeRule; give each its own entry")
	case binding.Builtin != "":
		if err := (model.Globs{binding.Builtin}).Check("builtin"); err != nil {
			return err
		}
		if len(s.Catalog.Builtins(binding.Builtin)) == 0 {
			return model.Invalid("builtin", "registry.glob_unmatched",
				"%q matches no built-in tool; try web_* or registry_*", binding.Builtin)
		}
		*binding = model.Binding{Builtin: binding.Builtin}
		return nil
	case binding.ToolName == "":
		return model.Invalid("toolName", "registry.tool_name_required",
			"is required, unless builtin or upstream is given")
	case binding.RouteRule == nil:
		return model.Invalid("routeRule", "registry.route_required", "is required for an HTTP tool")
	}
	spec, err := tx.ToolSpec(namespace, cmp.Or(binding.ToolGroup, model.DefaultGroup), binding.ToolName,
		binding.ToolVersion)
	if err != nil {
		return model.Within("toolName", err)
	}
	binding.Spec = &spec
	binding.ToolGroup = spec.Group
	binding.ToolVersion = spec.Version
	if previous != nil && previous.RouteRule == nil {
		previous = nil
	}
	if previous != nil && binding.OriginalName == "" { // An edit of the route must not shed the rules.
		binding.OriginalName = previous.OriginalName
		binding.Prefix = previous.Prefix
		binding.KnownPrefixes = previous.KnownPrefixes
	}
	if err := CheckRouteConnection(tx, namespace, binding.RouteRule); err != nil {
		return model.Within("routeRule", err)
	}
	if err := SealRoute(s.Store, binding, previous); err != nil {
		return model.Within("routeRule", err)
	}
	return model.Within("routeRule", httptool.CheckEffective(binding.RouteRule))
}

func resolveUpstream(tx *db.Tx, namespace string, b *model.Binding) error {
	if b.Builtin != "" || b.ToolName != "" || b.RouteRule != nil {
		return model.Invalid("upstream", "registry.upstream_combined",
			"cannot be combined with builtin, toolName or routeRule; give each its own entry")
	}
	if err := b.Include.Check("include"); err != nil {
		return err
	}
	if err := b.Exclude.Check("exclude"); err != nil {
		return err
	}
	source, err := tx.Upstream(namespace, b.Upstream)
	*b = model.Binding{Upstream: b.Upstream, Include: b.Include, Exclude: b.Exclude, Prefix: b.Prefix, Source: &source}
	return model.Within("upstream", err)
}

// ResolveAll resolves a whole tool list that replaces the stored ones.
// A masked secret keeps its value from the first stored list that has the entry.
func (s *Service) ResolveAll(
	tx *db.Tx, namespace string, tools []model.Binding, stored ...[]model.Binding,
) ([]model.Binding, error) {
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

// CheckNames refuses a tool list in which two tools have the same name.
func (s *Service) CheckNames(bindings []model.Binding) error {
	seen := map[string]bool{}
	for _, info := range s.Catalog.Infos(bindings) {
		if seen[info.Name] {
			return model.Invalid("tools", "registry.tool_name_twice",
				"two tools are named %s; a server's tool names must differ", info.Name)
		}
		seen[info.Name] = true
	}
	return nil
}
