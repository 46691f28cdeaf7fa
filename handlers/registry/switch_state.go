package registry

import (
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
)

func countEnabled(switches []model.Switch, tools []*op.Info) (count int) {
	for _, state := range catalog.SwitchStates(switches, tools) {
		if state.Enabled {
			count++
		}
	}
	return count
}

// SwitchedOff reports whether the live tool that an entry of this name gives is disabled.
func (d *ServerDetail) SwitchedOff(name string) bool {
	return slices.ContainsFunc(d.Tools, func(tool ToolState) bool {
		return !tool.Enabled && (tool.Tool == name || tool.Info.Verbatim == nil && slices.Contains(tool.Info.Aliases, name))
	})
}

// CountEnabled counts those of some tools that no switch of the server disables.
func (d *ServerDetail) CountEnabled(tools []*op.Info) int {
	switches := make([]model.Switch, len(d.Switches))
	for i, rule := range d.Switches {
		switches[i] = rule.Switch
	}
	return countEnabled(switches, tools)
}
