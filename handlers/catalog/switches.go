package catalog

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// SwitchState is what a server's switches come to for one tool.
type SwitchState struct {
	Enabled bool `json:"enabled"`
	Confirm bool `json:"confirm"`
}

// DefaultState is that of a tool which no switch matches.
func DefaultState(tool *op.Info) SwitchState {
	return SwitchState{Enabled: true, Confirm: tool.Confirm}
}

// SwitchStates applies switches, in order, to each of a server's tools.
func SwitchStates(switches []model.Switch, tools []*op.Info) []SwitchState {
	taken := make(map[string]bool, len(tools))
	for _, tool := range tools {
		taken[tool.Name] = true
	}
	states := make([]SwitchState, len(tools))
	for i, tool := range tools {
		disabled := restriction{tool: tool, taken: taken}
		confirm := restriction{tool: tool, taken: taken}
		if tool.Confirm {
			confirm.set("*", true)
		}
		for _, s := range switches {
			if s.Enabled != nil {
				disabled.set(s.Tool, !*s.Enabled)
			}
			if s.NeedsConfirm != nil {
				confirm.set(s.Tool, *s.NeedsConfirm)
			}
		}
		states[i] = SwitchState{Enabled: len(disabled.globs) == 0, Confirm: len(confirm.globs) > 0}
	}
	return states
}

// restriction holds the globs that disable one tool, or those that make it need confirming.
type restriction struct {
	tool  *op.Info
	globs []string
	// taken holds the names of all the server's tools.
	taken map[string]bool
}

func (r *restriction) set(glob string, restricts bool) {
	switch {
	case !r.tool.KnownAs(glob):
	case restricts:
		r.globs = append(r.globs, glob)
	default:
		r.globs = slices.DeleteFunc(r.globs, func(earlier string) bool { return r.lifts(glob, earlier) })
	}
}

// lifts reports whether a later switch undoes an earlier one. It must name the tool, or match it by
// the same name: else the prefix get_ would let "get_*" enable a disabled wipe.
func (r *restriction) lifts(later, earlier string) bool {
	if later == r.tool.Name || r.tool.Origin.MatchedBy(later) {
		return true
	}
	return slices.ContainsFunc(r.tool.Names(), func(name string) bool {
		meansAnother := r.taken[name] && !r.tool.Is(later)
		if meansAnother || !model.MatchName(later, name) {
			return false
		}
		return later == name || model.MatchName(earlier, name) || r.tool.Origin.MatchedBy(earlier)
	})
}

// switchedTool is a tool that a server's switches have changed.
type switchedTool struct {
	op.Bound
	listing jsontext.Value
}

// applySwitches keeps the tools that differ from those of the release, which all of its compilations share.
func (s *LiveServer) applySwitches(switches []model.Switch) {
	s.tooNew = s.tools.tooNew
	if len(switches) == 0 {
		return
	}
	s.switched = map[string]switchedTool{}
	for i, state := range SwitchStates(switches, s.tools.infos) {
		tool := s.tools.list[i]
		if state == DefaultState(tool.Info()) {
			continue
		}
		changed := switchedTool{
			Bound:   op.Bound{Tool: tool, Disabled: !state.Enabled, SkipConfirm: !state.Confirm},
			listing: s.tools.listings[i],
		}
		if state.Confirm {
			changed.Tool = op.NeedingConfirm(tool)
			changed.listing, _ = changed.Info().Listing() // It could be listed without the added argument.
			if isTooNew(changed.listing) {
				s.tooNew = append(slices.Clip(s.tooNew), changed.listing)
			}
		} else if tool.Info().Confirm {
			changed.listing, _ = tool.Info().ListingUnconfirmed() // It could be listed with the argument.
		}
		s.switched[tool.Info().Name] = changed
	}
}

// isTooNew reports whether a tool's outputSchema makes older clients reject the whole list.
func isTooNew(listing jsontext.Value) bool {
	schema := wire.Member(listing, "outputSchema")
	return schema != nil && wire.Text(wire.Member(schema, "type")) != "object"
}

// Tool finds a tool of the live release, whether or not it is enabled.
func (s *LiveServer) Tool(name string) (op.Bound, bool) {
	if s.isReader(name) {
		return op.Bound{Tool: s.reader}, true
	}
	if changed, ok := s.switched[name]; ok {
		changed.Budget = s.budget
		return changed.Bound, true
	}
	tool, ok := s.tools.byName[name]
	return op.Bound{Tool: tool, Budget: s.budget}, ok
}

// listingAt is the entry in tools/list of the tool at a place in the release.
func (s *LiveServer) listingAt(place int) jsontext.Value {
	if changed, ok := s.switched[s.tools.list[place].Info().Name]; ok {
		return s.budgeted(changed.listing)
	}
	return s.budgeted(s.tools.listings[place])
}

func (s *LiveServer) shows(caller *op.Caller, info *op.Info) bool {
	return !s.switched[info.Name].Disabled && caller.May(info)
}
