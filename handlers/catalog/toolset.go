package catalog

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
	"github.com/catflap/catflap/handlers/wire"
)

// toolSet is the tools of one release, in the order of its bindings.
type toolSet struct {
	bindings []model.Binding
	list     []op.Tool
	infos    []*op.Info
	listings []jsontext.Value
	byName   map[string]op.Tool
	index    toolIndex
	results  *db.Results
	meaning  *meaning.Service
	// hasAppTools is set when some tool is only for the pages of MCP Apps.
	hasAppTools bool
	mounts
}

// compile turns bindings into tools. It cannot fail as a whole: a tool that cannot be built is
// still listed, and says why when it is called.
func (c *Catalog) compile(namespace string, bindings []model.Binding) *toolSet {
	f := c.federate(bindings)
	for _, clash := range f.clashes {
		c.log.Warn("left out: " + clash.phrase().Text)
	}
	set := &toolSet{
		bindings: bindings, byName: map[string]op.Tool{},
		results: c.store.Results(c.log), meaning: c.Meaning, mounts: c.mount(bindings, &f),
	}
	overrides := overridesOf(bindings)
	for i := range bindings {
		for _, tool := range c.toolsOf(namespace, &bindings[i], &f) {
			tool = overrides.apply(tool)
			name := tool.Info().Name
			listing, err := tool.Info().Listing()
			if err != nil {
				c.log.Error("a tool cannot be listed", "tool", name, "error", err)
			} else if set.byName[name] == nil { // Overlapping globs name a built-in tool twice.
				set.list = append(set.list, tool)
				set.infos = append(set.infos, tool.Info())
				set.listings = append(set.listings, listing)
				set.byName[name] = tool
				set.hasAppTools = set.hasAppTools || wire.IsForAppsAlone(listing)
				if isTooNew(listing) {
					set.tooNew = append(set.tooNew, listing)
				}
			}
		}
	}
	return set
}

func (c *Catalog) toolsOf(namespace string, binding *model.Binding, f *federation) []op.Tool {
	if binding.Upstream != "" {
		var tools []op.Tool
		for _, o := range f.toolsOf(binding) {
			tools = append(tools, c.Client(binding.Source).Tool(o.toolInfo(), o.Key))
		}
		return tools
	}
	if binding.Builtin != "" {
		return c.Builtins(binding.Builtin)
	}
	if binding.Override != nil {
		return nil
	}
	info := specInfo(binding)
	rule, err := secret.RevealRoute(c.store.Vault(), binding)
	var tool op.Tool
	if err == nil {
		tool, err = httptool.New(c.backends, c.directory, info, namespace, rule)
	}
	if err != nil {
		tool = unavailable{info, err}
	}
	return []op.Tool{tool}
}

// Builtins lists the operations that a glob selects. Those that need the host scope are never offered over MCP.
func (c *Catalog) Builtins(glob string) []op.Tool {
	var tools []op.Tool
	for _, tool := range c.ops.All() {
		info := tool.Info()
		if model.KeyScopes.Allow(info.Scope) && (model.Globs{glob}).Match(info.Name) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// Infos describes the tools that bindings select, without building them.
func (c *Catalog) Infos(bindings []model.Binding) []*op.Info {
	var infos []*op.Info
	overrides := overridesOf(bindings)
	for info := range c.sourceInfos(bindings) {
		infos = append(infos, overrides.describe(info))
	}
	return infos
}

// sourceInfos is Infos before any override.
func (c *Catalog) sourceInfos(bindings []model.Binding) iter.Seq[*op.Info] {
	return func(yield func(*op.Info) bool) {
		seen := map[*op.Info]bool{}
		f := c.federate(bindings)
		for i := range bindings {
			for _, info := range c.infosOf(&bindings[i], &f) {
				if !seen[info] && !yield(info) {
					return
				}
				seen[info] = true
			}
		}
	}
}

func (c *Catalog) infosOf(binding *model.Binding, f *federation) (infos []*op.Info) {
	switch {
	case binding.Upstream != "":
		for _, o := range f.toolsOf(binding) {
			infos = append(infos, o.toolInfo())
		}
	case binding.Spec != nil:
		infos = append(infos, specInfo(binding))
	case binding.Builtin != "":
		infos = infosOfTools(c.Builtins(binding.Builtin))
	}
	return infos
}

func specInfo(b *model.Binding) *op.Info {
	spec := b.Spec
	original := cmp.Or(b.OriginalName, spec.Name)
	info := &op.Info{
		Name: spec.Name, Description: cmp.Or(spec.Description, spec.Name), Schema: op.NewSchema(spec.InputSchema),
		Annotations: spec.Annotations, Scope: model.ToolsCall, Route: b.RouteRule,
		Origin: op.Origin{Source: spec.Group, Name: original}, Aliases: aliases(b, original, spec.Name),
	}
	if b.RouteRule != nil {
		info.Connection = b.RouteRule.Connection
	}
	return info
}

// unavailable takes the place of a tool that could not be built.
type unavailable struct {
	info   *op.Info
	reason error
}

func (u unavailable) Info() *op.Info { return u.info }

func (u unavailable) Run(context.Context, *op.Call) (op.Result, error) {
	return nil, model.Errorf(model.BackendError, "catalog.tool_unavailable",
		"%s cannot be called: %s", u.info.Name, op.Coded(u.reason))
}

// compiledTools is nil unless this process serves the server's live release.
func (c *Catalog) compiledTools(server *model.Server) *toolSet {
	current := c.current.Load()
	if current != nil && sameRelease(current.byID[server.ID], server) {
		return current.byID[server.ID].tools
	}
	return nil
}

// LiveBindings are the entries of a server's live release, from memory where it is compiled. Their routes and specs
// must not be changed.
func (c *Catalog) LiveBindings(tx *db.Tx, server *model.Server) ([]model.Binding, error) {
	compiled := c.compiledTools(server)
	if compiled == nil {
		return tx.Bindings(server.ID, server.LiveRelease)
	}
	bindings := slices.Clone(compiled.bindings)
	return bindings, tx.AttachSources(server.ID, bindings)
}

// LiveInfos describes the tools of a server's live release, from memory where it is compiled.
// They must not be changed.
func (c *Catalog) LiveInfos(tx *db.Tx, server *model.Server) ([]*op.Info, error) {
	compiled := c.compiledTools(server)
	if compiled != nil {
		return compiled.infos, nil
	}
	bindings, err := tx.Bindings(server.ID, server.LiveRelease)
	return c.Infos(bindings), err
}
