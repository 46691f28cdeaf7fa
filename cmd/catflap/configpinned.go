package main

import (
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/secret"
)

// foldedConfig is an export in which each openapi entry stands in place of its tools and their specs.
func foldedConfig(exported apply.Exported) ([]byte, error) {
	config := exported.Config
	// entries are keyed by the binding that holds their place.
	entries := map[*model.RouteRule]apply.DocumentEntry{}
	folded := map[string]bool{}
	for _, d := range exported.Documents {
		at := slices.IndexFunc(config.Servers, func(s apply.ConfigServer) bool { return s.UniqueKey == d.Server })
		server := &config.Servers[at]
		first, tools := d.In(server.Tools)
		for _, tool := range tools {
			folded[model.SpecName(tool.ToolGroup, tool.ToolName, 0)] = true
		}
		entries[tools[0].RouteRule] = d.Entry
		server.Tools = slices.Delete(server.Tools, first+1, first+len(tools))
	}
	config.ToolSpecs = slices.DeleteFunc(config.ToolSpecs, func(spec apply.ConfigSpec) bool {
		return folded[model.SpecName(spec.Group, spec.Name, spec.Version)]
	})
	return json.Marshal(config, json.Deterministic(true), json.WithMarshalers(json.MarshalToFunc(
		func(encoder *jsontext.Encoder, binding *model.Binding) error {
			entry, isEntry := entries[binding.RouteRule]
			if !isEntry {
				return errors.ErrUnsupported
			}
			return json.MarshalEncode(encoder, entry)
		})))
}

func (f *configFile) hasPins() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(f.entries)), func(e *openAPIEntry) bool { return e.Pinned != "" })
}

// pinnedTools are the stored tools that an exported entry stands for. There are none once either has changed.
func (f *configFile) pinnedTools(server string, entry *openAPIEntry) (tools []entryTool) {
	at := slices.IndexFunc(f.stored.Documents, func(d apply.Document) bool {
		return d.Server == server && model.Digest(d.Entry, nil) == model.Digest(entry.DocumentEntry, nil)
	})
	if at < 0 {
		return nil
	}
	latest := map[string]apply.ConfigSpec{}
	for _, spec := range f.stored.Config.ToolSpecs {
		latest[model.SpecName(spec.Group, spec.Name, spec.Version)] = spec
	}
	_, bindings := f.stored.Documents[at].In(f.stored.Config.ToolsOf(server))
	for _, binding := range bindings {
		tools = append(tools, entryTool{spec: latest[model.SpecName(binding.ToolGroup, binding.ToolName, 0)], binding: binding})
	}
	return tools
}

// checkUnmasked refuses a mask that the converter would take for the value itself.
func (entry *openAPIEntry) checkUnmasked() error {
	fields := map[string]string{"openapi": entry.OpenAPI, "baseUrl": entry.BaseURL}
	for scheme, credential := range entry.Credentials {
		for name, value := range credentialFields(&credential) {
			fields["credentials."+scheme+"."+name] = *value
		}
	}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if secret.HasMask(fields[field]) {
			return model.Invalid(field, "cli.entry_masked",
				"is masked, and no stored tools match this entry; give the value, or ${NAME}")
		}
	}
	return nil
}
