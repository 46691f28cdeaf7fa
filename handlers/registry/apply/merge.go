package apply

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// Merge adds a document's tools to a server, which it creates if need be, inside the caller's transaction.
// Unlike an apply it takes nothing away, and replaces work done by hand only when told to overwrite.
func Merge(s *registry.Service, tx *db.Tx, caller *op.Caller, uniqueKey string, from *DocumentTools, overwrite bool) ([]Change, error) {
	server, action, err := registry.FindOrCreateServer(tx, caller.Namespace, &registry.ServerDefinition{UniqueKey: uniqueKey, Name: fmt.Sprintf("%.200s", from.Title)})
	if err != nil {
		return nil, err
	}
	outcome := Change{Kind: "server", Name: uniqueKey, Action: action}
	if action == registry.Created {
		outcome.Reason = "clients need a key to it"
	}
	before, err := tx.Bindings(server.ID, model.Draft)
	if err != nil {
		return nil, err
	}
	m := &merger{
		Service: s, tx: tx, caller: caller, overwrite: overwrite, draft: slices.Clone(before), at: map[string]int{},
		origin: fmt.Sprintf("%.4x-", sha256.Sum256([]byte(from.Title))),
	}
	changes, err := m.mergeAll(from)
	if err != nil {
		return nil, err
	}
	if registry.SameBindings(m.draft, before) {
		outcome.Action = registry.Unchanged
		return append(changes, outcome), nil
	}
	live, err := tx.Bindings(server.ID, server.LiveRelease)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.CheckNames(m.draft), registry.StoreDraft(tx, &server, m.draft)); err != nil {
		return nil, err
	}
	if !registry.SameBindings(before, live) {
		outcome.Reason = "not published, because its draft has other unpublished changes; publish it to offer these tools"
	} else if err := s.Publish(tx, &server, m.draft, caller, fmt.Sprintf("imported %.200s", from.Title)); err != nil {
		return nil, err
	}
	return append(changes, outcome), tx.SaveServer(&server)
}

// merger is one Merge in progress.
type merger struct {
	*registry.Service
	tx        *db.Tx
	caller    *op.Caller
	overwrite bool
	draft     []model.Binding
	// at finds a tool in the draft by its name.
	at map[string]int
	// origin begins the Imported mark of this document's tools.
	origin string
}

func (m *merger) mergeAll(from *DocumentTools) (changes []Change, err error) {
	for i, binding := range m.draft {
		if binding.Spec != nil {
			m.at[binding.ToolName] = i
		}
		if strings.HasPrefix(binding.Imported, m.origin) && !from.described[binding.ToolName] {
			changes = append(changes, Change{kindTool, binding.ToolName, registry.Skipped, "the document has no tool of this name any more; it is kept"})
		}
	}
	for i := range from.Tools {
		tool := &from.Tools[i]
		action, reasons, err := m.merge(tool)
		if err != nil {
			return nil, model.Within(tool.Spec.Name, err)
		}
		if action == registry.Created || action == registry.Changed {
			reasons = append(reasons, tool.Notes...)
		}
		changes = append(changes, Change{kindTool, tool.Spec.Name, action, strings.Join(reasons, "; ")})
	}
	return append(changes, from.Remarks...), nil
}

// mark fingerprints a stored tool, without its credentials: those outlive an import anyway.
func (m *merger) mark(binding *model.Binding) string {
	rule, spec := *binding.RouteRule, binding.Spec
	rule.AdditionHeaders, rule.OAuth = nil, nil
	digest := sha256.New()
	_ = json.MarshalWrite(digest, []any{spec.Description, spec.Annotations, rule}, json.Deterministic(true)) // They came from JSON.
	digest.Write(spec.InputSchema)
	return fmt.Sprintf("%s%.8x", m.origin, digest.Sum(nil))
}

// obstacle says why a tool that is already there must stay as it is, if it must.
func (m *merger) obstacle(old *model.Binding) (string, error) {
	switch {
	case m.overwrite:
		return "", nil
	case old.Imported == "":
		return "the server's tool of this name was made or edited by hand", nil
	case !strings.HasPrefix(old.Imported, m.origin):
		return "the server's tool of this name is from a document with another title", nil
	}
	latest, err := m.tx.ToolSpec(m.caller.Namespace, old.ToolGroup, old.ToolName, 0)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return "", err
	}
	if old.Imported != m.mark(old) || latest.Version > old.ToolVersion {
		return "it was edited by hand since it was imported", nil
	}
	return "", nil
}

func (m *merger) merge(tool *DocumentTool) (registry.Action, []string, error) {
	binding := model.Binding{ToolGroup: tool.Spec.Group, ToolName: tool.Spec.Name, RouteRule: new(tool.Rule)}
	at, exists := m.at[tool.Spec.Name]
	var old *model.Binding
	if exists {
		old = new(m.draft[at])
		if reason, err := m.obstacle(old); reason != "" || err != nil {
			return registry.Skipped, []string{reason + "; overwrite replaces it"}, err
		}
		keepCredentials(binding.RouteRule, old.RouteRule)
	}
	spec, _, err := registry.StoreSpec(m.tx, m.caller, &tool.Spec)
	if err != nil {
		return registry.Skipped, nil, err
	}
	spec.InputSchema = tool.Spec.InputSchema // The same bytes; the stored copy need not stay in memory.
	binding.Spec, binding.ToolVersion = &spec, spec.Version
	if err := registry.SealRoute(m.Store, &binding, old); err != nil {
		return registry.Skipped, nil, err
	}
	if binding.Imported = m.mark(&binding); !exists {
		m.draft = append(m.draft, binding)
		return registry.Created, nil, nil
	}
	if m.draft[at] = binding; registry.SameBinding(old, &binding) {
		return registry.Unchanged, nil, nil
	}
	return registry.Changed, differences(old, &binding), nil
}

// keepCredentials gives a rule the masks of what it lacks, so that importing again needs no secret typed again.
func keepCredentials(rule, old *model.RouteRule) {
	if backend.Destination(rule) != backend.Destination(old) {
		return
	}
	given := rule.AdditionHeaders
	rule.AdditionHeaders = map[string]string{}
	for name, mask := range old.AdditionHeaders {
		if canonical := http.CanonicalHeaderKey(name); given[canonical] == "" && (canonical != "Authorization" || rule.OAuth == nil) {
			rule.AdditionHeaders[name] = mask
		}
	}
	maps.Copy(rule.AdditionHeaders, given)
	if rule.OAuth == nil && given["Authorization"] == "" {
		rule.OAuth = old.OAuth
	}
	address, query, _ := strings.Cut(rule.URL, "?")
	if _, oldQuery, _ := strings.Cut(old.URL, "?"); len(rule.URLSecrets) == 0 && strings.Contains(oldQuery, model.Masked) && strings.HasPrefix(oldQuery, query) {
		rule.URL = address + "?" + oldQuery
	}
}

// differences names what an import changes in a tool.
func differences(old, now *model.Binding) (reasons []string) {
	var parts []string
	add := func(part string, differs bool) {
		if differs {
			parts = append(parts, part)
		}
	}
	was, is := *old.RouteRule, *now.RouteRule
	was.AdditionHeaders, was.OAuth = is.AdditionHeaders, is.OAuth
	add("description", old.Spec.Description != now.Spec.Description)
	add("arguments", !bytes.Equal(old.Spec.InputSchema, now.Spec.InputSchema))
	add("annotations", !reflect.DeepEqual(old.Spec.Annotations, now.Spec.Annotations))
	add("route", !registry.SameBinding(&model.Binding{RouteRule: &was}, &model.Binding{RouteRule: &is}))
	add("credentials", !bytes.Equal(old.Credentials, now.Credentials))
	if len(parts) > 0 {
		reasons = append(reasons, "new "+strings.Join(parts, ", "))
	}
	if to := backend.Destination(&is); to != backend.Destination(&was) {
		reasons = append(reasons, "it now calls "+to+", which gets none of the credentials stored before")
	}
	return reasons
}
