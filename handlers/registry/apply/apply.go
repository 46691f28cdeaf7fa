// Package apply brings whole configurations into the registry and out of it: the configuration file,
// another gateway's export, and the tools of an OpenAPI document.
package apply

import (
	"context"
	"fmt"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// Operations lists the operations on the configuration file.
func Operations(s *registry.Service) []op.Tool {
	return []op.Tool{op.Define(s.Store, s, Apply{}), op.Define(s.Store, s, Export{})}
}

type Apply struct {
	Config
	DryRun    bool       `json:"dryRun,omitzero" doc:"Report what would change, and change nothing."`
	Force     bool       `json:"force,omitzero" doc:"Overwrite edits made since the last apply."`
	Prune     bool       `json:"prune,omitzero" doc:"Remove the servers that this configuration made and no longer names."`
	File      string     `json:"file,omitzero" jsonschema:"maxLength=2000" doc:"Where the configuration is kept, by which one without an id is known again."`
	Documents []Document `json:"documents,omitempty" doc:"The openapi entries that the tools came from, for exports."`
}

type Applied struct {
	Changes     []Change        `json:"changes"`
	Differences []db.Difference `json:"differences,omitempty"`
}

// ChangesAnything reports whether the registry differed from the configuration.
func (a Applied) ChangesAnything() bool { return countChanges(a.Changes) > 0 }

func (Apply) Spec() op.Spec {
	return op.Spec{
		Name: "registry_apply", Scope: model.Admin, Effect: op.Updates,
		Description: "Make the registry hold what a configuration says, and publish it: all or nothing. " +
			"Servers that it does not name are left alone, unless pruned.",
	}
}

func (in Apply) Run(ctx context.Context, s *registry.Service, r *op.Request) (Applied, error) {
	if in.Namespace != nil && model.CanonicalNamespace(*in.Namespace) != r.Namespace() {
		return Applied{}, model.Invalid("namespace", "apply.wrong_namespace",
			"is %q, but you are working in %q", *in.Namespace, registry.DisplayNamespace(r.Namespace()))
	}
	in.ToolSpecs = slices.Clone(in.ToolSpecs)
	for i := range in.ToolSpecs {
		if err := in.ToolSpecs[i].Check(); err != nil {
			return Applied{}, model.Within(fmt.Sprintf("toolSpecs.%d", i), err)
		}
	}
	file := fileIdentity{in.ID, in.File}
	if in.Prune && file.name() == "" {
		return Applied{}, model.Invalid("id", "apply.prune_needs_id",
			"is needed to prune, so that this configuration can be told from others")
	}
	a := &applier{
		Service: s, caller: r.Caller, force: in.Force, versions: map[string]int{},
		prune: in.Prune, file: file, documents: in.Documents,
	}
	run := func(tx *db.Tx) (string, error) {
		a.tx = tx
		return a.apply(&in.Config)
	}
	if in.DryRun {
		err := r.Rehearse(ctx, run)
		return Applied{a.changes, a.differences}, err
	}
	var err error
	if a.fetched, err = fetchConfigLists(ctx, s, r, &in.Config); err != nil {
		return Applied{}, err
	}
	err = s.Write(ctx, r, run)
	return Applied{a.changes, a.differences}, err
}

// applier is one apply in progress.
type applier struct {
	*registry.Service
	tx          *db.Tx
	caller      *op.Caller
	force       bool
	prune       bool
	file        fileIdentity
	documents   []Document
	changes     []Change
	differences []db.Difference
	// revokedBefore are the revoked keys of the servers that the file no longer names.
	revokedBefore []model.Key
	// versions maps the file's own numbering of spec versions to the stored one.
	versions map[string]int
	// fetched holds each upstream's lists by its name, and is nil in a dry run, which starts nothing.
	fetched map[string]catalog.FetchedLists
}

func (a *applier) apply(config *Config) (subject string, err error) {
	if err := a.applySpecs(config.ToolSpecs); err != nil {
		return "", err
	}
	if err := a.applyProvider(config.SSO); err != nil {
		return "", err
	}
	if err := a.applySearch(config.Search); err != nil {
		return "", err
	}
	if err := a.applyDiscovery(config); err != nil {
		return "", err
	}
	if err := a.applyConnections(config.Connections); err != nil {
		return "", err
	}
	if err := a.applyUpstreams(config.Upstreams); err != nil {
		return "", err
	}
	if a.revokedBefore, err = a.revokedKeysOfDropped(config); err != nil {
		return "", err
	}
	seen := map[string]bool{}
	for i := range config.Servers {
		server := &config.Servers[i]
		if seen[server.UniqueKey] {
			err = model.Invalid("uniqueKey", "apply.name_listed_twice", "%q is listed twice", server.UniqueKey)
		} else {
			err = a.applyServer(server)
		}
		if err != nil {
			return "", model.Within(fmt.Sprintf("servers.%d", i), err)
		}
		seen[server.UniqueKey] = true
	}
	if err := a.settleDropped(seen); err != nil {
		return "", err
	}
	count := countChanges(a.changes)
	if count == 0 {
		return op.Unchanged, nil
	}
	a.differences, err = Differences(a.tx)
	return fmt.Sprintf("changes: %d", count), err
}

func editedOutside(kind model.Phrase, name string) error {
	return model.Errorf(model.Conflict, "apply.edited_outside",
		"%s %q was edited outside this file since it was last applied; "+
			"see those edits with catflap export, or overwrite them with --force", kind, name)
}
