package apply

import (
	"cmp"
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

type Export struct{}

type Exported struct {
	Config Config `json:"config"`
	// Documents say which tools of Config came from openapi entries.
	Documents []Document `json:"documents,omitempty"`
}

func (Export) Spec() op.Spec {
	return op.Spec{
		Name: "registry_export", Scope: model.Admin, Effect: op.Reads,
		Description: "Get the namespace's tool specs, upstreams and live servers as a configuration that " +
			"registry_apply accepts. Secrets are masked.",
	}
}

func (Export) Run(ctx context.Context, s *registry.Service, r *op.Request) (Exported, error) {
	config := Config{Namespace: new(r.Namespace())}
	var documents []Document
	err := r.Read(ctx, func(tx *db.Tx) error {
		servers, _, err := tx.Servers(r.Namespace(), "", registry.Everything)
		if err != nil {
			return err
		}
		for i := range servers {
			entry, err := exportServer(tx, &servers[i])
			if err != nil {
				return err
			}
			config.Servers = append(config.Servers, entry)
			current, err := exportDocuments(tx, &servers[i], entry.Tools)
			if err != nil {
				return err
			}
			documents = append(documents, current...)
		}
		if err := exportProvider(tx, r.Caller, &config); err != nil {
			return err
		}
		if err := exportSearch(tx, r.Namespace(), &config); err != nil {
			return err
		}
		if err := exportDiscovery(tx, r.Namespace(), &config); err != nil {
			return err
		}
		if config.Connections, err = exportConnections(tx, r.Namespace()); err != nil {
			return err
		}
		if config.Upstreams, err = exportUpstreams(tx, r.Namespace()); err != nil {
			return err
		}
		latest, _, err := tx.ToolSpecs(r.Namespace(), "", "", registry.Everything)
		config.ToolSpecs = exportSpecs(latest, config.Servers)
		return err
	})
	documents = slices.DeleteFunc(documents, func(d Document) bool { return d.hasOlderSpec(&config) })
	return Exported{config, documents}, err
}

func exportServer(tx *db.Tx, server *model.Server) (entry ConfigServer, err error) {
	entry.ServerDefinition = registry.ServerDefinition{
		UniqueKey: server.UniqueKey, Name: server.Name, Description: server.Description,
		LogBodies: server.LogBodies, ToolSearch: server.ToolSearch, ResultBudget: server.ResultBudget,
	}
	draft, live, err := registry.DraftAndLive(tx, server)
	if err != nil {
		return entry, err
	}
	entry.KeepDraft = !registry.SameBindings(draft, live)
	entry.Instructions = server.Instructions
	entry.Overrides = model.OverridesOf(live)
	entry.Tools = withoutDeletedUpstreams(model.WithoutOverrides(live))
	if entry.OAuth, err = registry.IssuerOf(tx, server); err != nil {
		return entry, err
	}
	access, err := tx.AccessSetting(server.ID)
	if err != nil {
		return entry, err
	}
	if len(access.Rules) > 0 {
		entry.Access = access.Rules
	}
	keys, err := tx.Keys(server.ID)
	if err != nil {
		return entry, err
	}
	for _, key := range keys {
		// People make and revoke their own keys, which would soon outdate the file.
		if key.RevokedAt == 0 && (key.UserID == "" || key.Applied) {
			entry.Keys = append(entry.Keys, registry.KeyDefinition{
				Name: key.Name, User: key.User, Secret: model.Masked, Scopes: key.Scopes, Tools: key.Tools, ReadOnly: key.ReadOnly,
				ExpiresAt: key.ExpiresAt, RatePerMinute: key.RatePerMinute,
			})
		}
	}
	err = exportRules(tx, server, &entry)
	return entry, err
}

// withoutDeletedUpstreams drops the entries that a rollback has brought back without their upstream. They
// offer nothing.
func withoutDeletedUpstreams(bindings []model.Binding) []model.Binding {
	return slices.DeleteFunc(slices.Clone(bindings), func(b model.Binding) bool {
		return b.Upstream != "" && b.Source == nil
	})
}

// exportSpecs lists the latest specs, each after any older version of it that a server pins.
// A binding to the latest version loses its number, so that it follows edits to the file.
func exportSpecs(latest []model.ToolSpec, servers []ConfigServer) []ConfigSpec {
	type version struct {
		specID string
		number int
	}
	isLatest, listed := map[version]bool{}, map[version]bool{}
	specs := latest
	for _, spec := range latest {
		isLatest[version{spec.ID, spec.Version}] = true
	}
	for _, server := range servers {
		for i, tool := range server.Tools {
			if tool.Spec == nil {
				continue
			}
			pinned := version{tool.Spec.ID, tool.Spec.Version}
			if isLatest[pinned] {
				server.Tools[i].ToolVersion = 0
			} else if !listed[pinned] {
				specs = append(specs, *tool.Spec)
				listed[pinned] = true
			}
		}
	}
	slices.SortFunc(specs, func(a, b model.ToolSpec) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	entries := make([]ConfigSpec, len(specs))
	for i, spec := range specs {
		entries[i].SpecDefinition = *registry.DefinitionOf(&spec)
		if listed[version{spec.ID, spec.Version}] {
			entries[i].Version = spec.Version
		}
	}
	return entries
}
