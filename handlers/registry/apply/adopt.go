package apply

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

// adoptedMark starts the AppliedDigest of a server that came from another gateway, so that an
// apply and an import each see the other's work as an edit.
const adoptedMark = "adopted:"

var uniqueKeyPattern = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}$`)

// Adoption brings another gateway's tool specs and servers in, within an import's transaction.
type Adoption struct {
	applier
	// source names that gateway, in key names and release notes.
	source string
}

// Adopt starts an Adoption.
func Adopt(s *registry.Service, tx *db.Tx, caller *op.Caller, source string, force bool) *Adoption {
	return &Adoption{applier{Service: s, tx: tx, caller: caller, force: force}, source}
}

// Changes is the report so far.
func (a *Adoption) Changes() []Change { return a.changes }

// Spec saves a checked spec. notes say what had to be altered in it.
func (a *Adoption) Spec(d *registry.SpecDefinition, notes ...model.Phrase) error {
	spec, action, err := registry.StoreSpec(a.tx, a.caller, d)
	change := NewChange("tool spec", model.SpecName(d.Group, d.Name, 0), action, notes...)
	change.Tool = ToolRef{Group: spec.Group, Name: spec.Name}
	a.changes = append(a.changes, change)
	return err
}

// Server publishes a server and gives it keys. One that was made or edited here is left alone
// unless forced, keys included: they would open tools that their holders never had.
func (a *Adoption) Server(d registry.ServerDefinition, secrets []string) error {
	if !uniqueKeyPattern.MatchString(d.UniqueKey) || registry.IsReservedKey(d.UniqueKey) {
		a.report("server", d.UniqueKey, registry.Skipped, model.Phrasef("apply.unique_key_unfit",
			`a unique key holds only letters, digits, dots, dashes and underscores, `+
				`and is not "sse"; change it and import again`))
		return nil
	}
	if utf8.RuneCountInString(d.Name) > 200 {
		return model.Invalid("name", "apply.name_too_long", "should have at most 200 characters")
	}
	server, action, err := registry.FindOrCreateServer(a.tx, a.caller.Namespace, &d)
	if err != nil {
		return err
	}
	draft, live, err := registry.DraftAndLive(a.tx, &server)
	if err != nil {
		return err
	}
	tools, err := a.usableTools(&d, live)
	if err != nil {
		return err
	}

	before := adoptedMark + registry.ServerDigest(&server, draft, live)
	lastAdopted := server.AppliedDigest
	server.Name = cmp.Or(d.Name, d.UniqueKey)
	server.Description = d.Description
	server.AppliedDigest = adoptedMark + registry.ServerDigest(&server, tools, tools)
	switch {
	case action == registry.Created:
	case before == server.AppliedDigest:
		action = registry.Unchanged
	case before != lastAdopted && !a.force:
		a.report("server", d.UniqueKey, registry.Skipped, model.Phrasef("apply.server_edited_here",
			"it was made or edited in Catflap, so its tools and keys stay as they are; "+
				"force the import to overwrite it"))
		return nil
	}
	if err := a.install(&server, action, tools, live, "imported from "+a.source); err != nil {
		return err
	}
	notes, err := a.unreachableServices(tools)
	if err != nil {
		return err
	}
	first := len(a.changes)
	a.report("server", d.UniqueKey, action, notes...)
	if err := a.adoptKeys(&server, secrets); err != nil || countChanges(a.changes[first:]) == 0 {
		return err
	}
	return a.tx.SaveServer(&server)
}

// usableTools resolves a server's tools, and reports those that could never be called.
func (a *Adoption) usableTools(d *registry.ServerDefinition, live []model.Binding) (tools []model.Binding, err error) {
	previous := map[string]*model.Binding{}
	seen := map[string]bool{}
	for i := range live {
		previous[live[i].ToolName] = &live[i]
	}
	for _, tool := range d.Tools {
		name := d.UniqueKey + "/" + tool.ToolName
		if seen[tool.ToolName] {
			a.report("tool", name, registry.Skipped, model.Phrasef("apply.tool_shadowed",
				"an earlier tool of the server has this name, and takes its calls"))
			continue
		}
		seen[tool.ToolName] = true
		err := a.Resolve(a.tx, a.caller.Namespace, &tool, previous[tool.ToolName])
		switch model.CodeOf(err) {
		case "":
			tools = append(tools, tool)
		case model.InvalidInput:
			a.report("tool", name, registry.Skipped, model.PhraseOf(err))
		case model.NotFound:
			return nil, model.Errorf(model.NotFound, "apply.spec_missing",
				"tool spec %s is missing; import the export of tool specs first, or together with this one",
				model.SpecName(tool.ToolGroup, tool.ToolName, 0))
		default:
			return nil, err
		}
	}
	return tools, nil
}

// unreachableServices warns of the services that tools call and that have no source of addresses.
func (a *Adoption) unreachableServices(tools []model.Binding) ([]model.Phrase, error) {
	nacos, err := a.tx.Nacos(a.caller.Namespace)
	if nacos != nil || err != nil {
		return nil, err
	}
	var names []string
	for _, tool := range tools {
		if key, discovered := httptool.ServiceOfRoute(a.caller.Namespace, tool.RouteRule); discovered {
			if _, err := a.tx.FixedService(key); model.CodeOf(err) == model.NotFound {
				names = append(names, key.String())
			} else if err != nil {
				return nil, err
			}
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	slices.Sort(names)
	warning := model.Phrasef("apply.services_unreachable",
		"connect a registry under Services, so that it can reach %s", strings.Join(slices.Compact(names), ", "))
	return []model.Phrase{warning}, nil
}
