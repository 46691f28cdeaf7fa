package registry

import (
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
)

func countEnabled(switches []model.Switch, tools []*op.Info) (count int) {
	if len(switches) == 0 {
		return len(tools)
	}
	for _, state := range catalog.SwitchStates(switches, tools) {
		if state.Enabled {
			count++
		}
	}
	return count
}

func (d *ServerDetail) noteRestricted(tool ToolState) {
	if tool.Enabled && !tool.Confirm {
		return
	}
	names := []string{tool.Tool}
	if tool.Info.Verbatim == nil {
		names = append(names, tool.Info.Aliases...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d.restricted[name] = append(d.restricted[name], tool)
	}
}

// Restricted lists the live tools that an entry of this name gives, and that are disabled or need confirming.
func (d *ServerDetail) Restricted(name string) []ToolState { return d.restricted[name] }

// SwitchedOff reports whether the live tool that an entry of this name gives is disabled.
func (d *ServerDetail) SwitchedOff(name string) bool {
	return slices.ContainsFunc(d.Restricted(name), func(tool ToolState) bool { return !tool.Enabled })
}

// CountEnabled counts those of some tools that no switch of the server disables.
func (d *ServerDetail) CountEnabled(tools []*op.Info) int {
	switches := make([]model.Switch, len(d.Switches))
	for i, rule := range d.Switches {
		switches[i] = rule.Switch
	}
	return countEnabled(switches, tools)
}
