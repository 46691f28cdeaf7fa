package apply

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/secret"
)

// toolDigest fingerprints a stored tool, without its credentials: those outlive an import anyway.
func toolDigest(binding *model.Binding) string {
	rule, spec := *binding.RouteRule, binding.Spec
	rule.AdditionHeaders, rule.OAuth = nil, nil
	digest := sha256.New()
	// They came from JSON.
	_ = json.MarshalWrite(digest, []any{spec.Description, spec.Annotations, rule}, json.Deterministic(true))
	digest.Write(spec.InputSchema)
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

// reasonToKeep says why an import must not replace a tool, and is zero if it may.
func (m *merger) reasonToKeep(old *model.Binding) (model.Phrase, error) {
	switch {
	case m.overwrite:
		return model.Phrase{}, nil
	case old.Imported == "":
		return model.Phrasef("apply.tool_made_by_hand",
			"the server's tool of this name was made or edited by hand"), nil
	case !strings.HasPrefix(old.Imported, m.origin):
		return model.Phrasef("apply.tool_of_other_document",
			"the server's tool of this name is from a document with another title"), nil
	}
	latest, err := m.tx.ToolSpec(m.caller.Namespace, old.ToolGroup, old.ToolName, 0)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return model.Phrase{}, err
	}
	if !isAsImported(old, m.origin) || latest.Version > old.ToolVersion {
		return model.Phrasef("apply.tool_edited_by_hand", "it was edited by hand since it was imported"), nil
	}
	return model.Phrase{}, nil
}

func (m *merger) merge(tool *DocumentTool) (registry.Action, []model.Phrase, error) {
	binding := tool.Binding()
	at, exists := m.at[tool.Spec.Name]
	var old *model.Binding
	if exists {
		old = new(m.draft[at])
		reason, err := m.reasonToKeep(old)
		if err != nil {
			return registry.Skipped, nil, err
		}
		if reason.Text != "" {
			reason = model.Phrasef("apply.overwrite_replaces", "%s; overwrite replaces it", reason)
			return registry.Skipped, []model.Phrase{reason}, nil
		}
	}
	previous := cmp.Or(old, m.sample)
	if previous != nil {
		keepCredentials(binding.RouteRule, previous.RouteRule)
	}
	spec, _, err := registry.StoreSpec(m.tx, m.caller, &tool.Spec)
	if err != nil {
		return registry.Skipped, nil, err
	}
	spec.InputSchema = tool.Spec.InputSchema // The same bytes; the stored copy need not stay in memory.
	binding.Spec = &spec
	binding.ToolVersion = spec.Version
	if err := registry.CheckRouteConnection(m.tx, m.caller.Namespace, binding.RouteRule); err != nil {
		return registry.Skipped, nil, err
	}
	if err := registry.SealRoute(m.Store, &binding, previous); err != nil {
		return registry.Skipped, nil, err
	}
	binding.Imported = m.origin + toolDigest(&binding) + baseMark(tool.baseURL)
	if !exists {
		m.at[tool.Spec.Name] = len(m.draft)
		m.draft = append(m.draft, binding)
		return registry.Created, nil, nil
	}
	binding.KnownPrefixes = old.KnownPrefixes
	m.draft[at] = binding
	if registry.SameBinding(old, &binding) {
		return registry.Unchanged, nil, nil
	}
	return registry.Changed, differences(old, &binding), nil
}

// keepCredentials copies the masked secrets of old that rule does not set, so that a second import
// does not ask for them again.
func keepCredentials(rule, old *model.RouteRule) {
	if httptool.Destination(rule) != httptool.Destination(old) {
		return
	}
	given := http.Header{}
	for name, value := range rule.AdditionHeaders {
		given.Set(name, value)
	}
	headers := map[string]string{}
	kept := map[string]string{}
	maps.Copy(headers, rule.AdditionHeaders)
	rule.AdditionHeaders = headers
	for name, mask := range old.AdditionHeaders {
		canonical := http.CanonicalHeaderKey(name)
		if given[canonical] == nil && (canonical != "Authorization" || rule.OAuth == nil) {
			rule.AdditionHeaders[name] = mask
			kept[name] = mask
		}
	}
	for _, entry := range secret.Plain(old.Plain).Matching(kept, rule.URL) {
		if !secret.Plain(rule.Plain).Has(entry) {
			rule.Plain = append(rule.Plain, entry)
		}
	}
	if rule.OAuth == nil && rule.Connection == "" && given["Authorization"] == nil {
		rule.OAuth = old.OAuth
		rule.Connection = old.Connection
	}
	rule.TLS = cmp.Or(rule.TLS, old.TLS)
	address, query, _ := strings.Cut(rule.URL, "?")
	_, oldQuery, _ := strings.Cut(old.URL, "?")
	if len(rule.URLSecrets) == 0 && strings.Contains(oldQuery, model.Masked) && strings.HasPrefix(oldQuery, query) {
		rule.URL = address + "?" + oldQuery
	}
}

// differences names what an import changes in a tool.
func differences(old, now *model.Binding) (reasons []model.Phrase) {
	var parts []model.Phrase
	add := func(part model.Phrase, differs bool) {
		if differs {
			parts = append(parts, part)
		}
	}
	if old.ToolName != now.ToolName {
		reasons = append(reasons, model.Phrasef("apply.renamed", "it was named %s", old.ToolName))
	}
	was, is := *old.RouteRule, *now.RouteRule
	was.AdditionHeaders, was.OAuth = is.AdditionHeaders, is.OAuth
	add(model.Phrasef("apply.part_description", "description"), old.Spec.Description != now.Spec.Description)
	add(model.Phrasef("apply.part_arguments", "arguments"), !bytes.Equal(old.Spec.InputSchema, now.Spec.InputSchema))
	add(model.Phrasef("apply.part_annotations",
		"annotations"), !reflect.DeepEqual(old.Spec.Annotations, now.Spec.Annotations))
	add(model.Phrasef("apply.part_route",
		"route"), !registry.SameBinding(&model.Binding{RouteRule: &was}, &model.Binding{RouteRule: &is}))
	add(model.Phrasef("apply.part_credentials", "credentials"), !bytes.Equal(old.Credentials, now.Credentials))
	if len(parts) > 0 {
		list := parts[0]
		for _, part := range parts[1:] {
			list = model.Phrasef("apply.parts", "%s, %s", list, part)
		}
		reasons = append(reasons, model.Phrasef("apply.new_parts", "new %s", list))
	}
	to := httptool.Destination(&is)
	if to != httptool.Destination(&was) {
		reasons = append(reasons, model.Phrasef("apply.new_destination",
			"it now calls %s, which gets none of the credentials stored before", to))
	}
	return reasons
}
