package registry

import (
	"context"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
)

// CheckSwitch refuses a switch that could not do what it says.
func CheckSwitch(s model.Switch) error {
	switch {
	case s.IsEmpty():
		return model.Invalid("enabled", "registry.switch_empty", "is required, unless needsConfirm is given")
	case strings.HasPrefix(s.Tool, "prompt:") || strings.HasPrefix(s.Tool, "resource:"):
		return model.Invalid("tool", "registry.switch_not_tool",
			"names a prompt or resource; leave it out with the upstream's exclude, or deny it in a key's tools")
	default:
		return model.Globs{s.Tool}.Check("tool")
	}
}

type SetSwitch struct {
	ServerRef
	model.Switch
}

type SwitchSet struct {
	ServerChanged
	Warned
}

func (SetSwitch) Spec() op.Spec {
	return op.Spec{
		Name: "registry_set_switch", Scope: model.Admin, Effect: op.Updates,
		Description: "Enable or disable the tools that a pattern matches, now or later, or say whether they need " +
			"confirm: true. It overrides earlier switches and holds at once, and no rollback changes it.",
	}
}

func (in SetSwitch) Run(ctx context.Context, s *Service, r *op.Request) (out SwitchSet, err error) {
	if err := CheckSwitch(in.Switch); err != nil {
		return out, err
	}
	set := func(tx *db.Tx, server *model.Server) (string, error) {
		if err := tx.RememberPrefixes(server.ID); err != nil {
			return "", err
		}
		inventory, err := s.Catalog.Inventory(tx, server)
		if err != nil {
			return "", err
		}
		out.warn(inventory.UnmatchedSwitches(in.Switch)...)
		switches, err := tx.Switches(server.ID)
		if err != nil {
			return "", err
		}
		return in.Tool, tx.SaveSwitches(server.ID, withSwitch(switches, in.Switch, inventory.Tools))
	}
	out.ServerChanged, err = s.editServer(ctx, r, ServerEdit{Server: in.Server}, set)
	return out, err
}

// withSwitch puts a switch last, in place of what earlier ones of the same pattern said of its fields.
func withSwitch(switches []model.Switch, added model.Switch, tools []*op.Info) []model.Switch {
	for i := range switches {
		if switches[i].Tool == added.Tool && added.Enabled != nil {
			switches[i].Enabled = nil
		}
		if switches[i].Tool == added.Tool && added.NeedsConfirm != nil {
			switches[i].NeedsConfirm = nil
		}
	}
	switches = slices.DeleteFunc(switches, model.Switch.IsEmpty)
	if onlyUndoes(added, switches, tools) {
		return switches
	}
	last := len(switches) - 1
	if last < 0 || switches[last].Tool != added.Tool {
		return append(switches, added)
	}
	if added.Enabled != nil {
		switches[last].Enabled = added.Enabled
	}
	if added.NeedsConfirm != nil {
		switches[last].NeedsConfirm = added.NeedsConfirm
	}
	return switches
}

// onlyUndoes reports whether a switch names a tool just to give it the default that it has without the
// switch. Such a one is not kept, so that turning a tool off and on again leaves nothing behind.
func onlyUndoes(s model.Switch, others []model.Switch, tools []*op.Info) bool {
	if model.IsGlob(s.Tool) {
		return false
	}
	agrees := func(state catalog.SwitchState) bool {
		return (s.Enabled == nil || *s.Enabled == state.Enabled) &&
			(s.NeedsConfirm == nil || *s.NeedsConfirm == state.Confirm)
	}
	matched := false
	for i, state := range catalog.SwitchStates(others, tools) {
		if !tools[i].KnownAs(s.Tool) {
			continue
		}
		if !agrees(state) || !agrees(catalog.DefaultState(tools[i])) {
			return false
		}
		matched = true
	}
	return matched
}

type RemoveSwitch struct {
	ServerRef
	Tool string `json:"tool" jsonschema:"required,minLength=1" doc:"The switch's pattern, exactly as it was written."`
}

func (RemoveSwitch) Spec() op.Spec {
	return op.Spec{
		Name: "registry_remove_switch", Scope: model.Admin, Effect: op.Deletes,
		Description: "Remove a server's switches of one pattern. It holds at once.",
	}
}

func (in RemoveSwitch) Run(ctx context.Context, s *Service, r *op.Request) (ServerChanged, error) {
	return s.editServer(ctx, r, ServerEdit{Server: in.Server}, func(tx *db.Tx, server *model.Server) (string, error) {
		switches, err := tx.Switches(server.ID)
		if err != nil {
			return "", err
		}
		kept := slices.DeleteFunc(slices.Clone(switches), func(s model.Switch) bool { return s.Tool == in.Tool })
		if len(kept) == len(switches) {
			return "", model.Within("tool", model.Errorf(model.NotFound, "registry.switch_not_found",
				"server %q has no switch for %q", in.Server, in.Tool))
		}
		return in.Tool, tx.SaveSwitches(server.ID, kept)
	})
}

// ToolState is a live tool with what its server's switches come to.
type ToolState struct {
	Tool string `json:"tool"`
	catalog.SwitchState
	Scope model.Scope `json:"scope"`
	// Origin is the tool as SOURCE/NAME.
	Origin string   `json:"origin"`
	Info   *op.Info `json:"-"`
	// Pattern matches this tool alone.
	Pattern string `json:"-"`
}

// SwitchRule is a switch as it was written.
type SwitchRule struct {
	model.Switch
	Warned
}

func (s *Service) describeSwitches(d *ServerDetail, switches []model.Switch) {
	infos := s.Catalog.Infos(d.Live)
	d.Tools = slices.Grow(d.Tools, len(infos))
	d.restricted = map[string][]ToolState{}
	bearers := make(map[string]int, len(infos))
	for _, info := range infos {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(info.Names()))) {
			bearers[name]++
		}
	}
	for i, state := range catalog.SwitchStates(switches, infos) {
		info := infos[i]
		tool := ToolState{
			Tool: info.Name, SwitchState: state, Scope: info.Scope, Origin: info.Origin.String(),
			Info: info, Pattern: info.Name,
		}
		if bearers[info.Name] > 1 {
			tool.Pattern = tool.Origin
		}
		d.Tools = append(d.Tools, tool)
		d.noteRestricted(tool)
	}
	if len(switches) == 0 {
		return
	}
	inventory := s.Catalog.InventoryOf(d.Live, d.Draft)
	for _, written := range switches {
		rule := SwitchRule{Switch: written}
		rule.warn(inventory.UnmatchedSwitches(written)...)
		d.Switches = append(d.Switches, rule)
	}
}
