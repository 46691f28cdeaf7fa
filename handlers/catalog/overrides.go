package catalog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/shape"
)

// overrides are a tool list's overrides in order, and the names that the server's overrides have ever given.
type overrides struct {
	rules  []model.Override
	former model.FormerNames
}

func overridesOf(bindings []model.Binding) overrides {
	o := overrides{rules: model.OverridesOf(bindings)}
	for i := range bindings {
		if bindings[i].FormerNames != nil {
			o.former = bindings[i].FormerNames
			break
		}
	}
	return o
}

// nameOf is the name that clients get for a tool, which is described as its source has it.
func (o overrides) nameOf(tool *op.Info) string {
	for _, rule := range slices.Backward(o.rules) {
		if rule.As != "" && tool.KnownAs(rule.Tool) {
			return rule.As
		}
	}
	return tool.Name
}

// givenNames are all the names that overrides give a tool, or once gave it.
func (o overrides) givenNames(tool *op.Info) (names []string) {
	for pattern, former := range o.former {
		if tool.KnownAs(pattern) {
			names = append(names, former...)
		}
	}
	for _, rule := range o.rules {
		if rule.As != "" && tool.KnownAs(rule.Tool) {
			names = append(names, rule.As)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// matching lists the rules for a tool. One that renames matches only the names from its source, so
// that two tools can swap names.
func (o overrides) matching(tool *op.Info) (rules []model.Override) {
	name := o.nameOf(tool)
	for _, rule := range o.rules {
		if tool.KnownAs(rule.Tool) || (rule.As == "" && model.MatchName(rule.Tool, name)) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// of is what the rules come to for one tool, or nil if they leave it alone. A later rule
// replaces what an earlier one set, but pins add up.
func (o overrides) of(tool *op.Info) *op.Override {
	given := o.givenNames(tool)
	rules := o.matching(tool)
	if len(given)+len(rules) == 0 {
		return nil
	}
	override := &op.Override{Name: o.nameOf(tool), OtherNames: given}
	pins := map[string]op.Pin{}
	for _, rule := range rules {
		override.Description = cmp.Or(rule.Description, override.Description)
		if len(rule.Fields) > 0 {
			override.Fields, _ = shape.ParseFields(rule.Fields) // They were checked when they were stored.
		}
		for name, pin := range pinsOf(tool, rule.Pin) {
			if tool.Pinnable(name) {
				pins[name] = pin
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pins)) {
		override.Pins = append(override.Pins, pins[name])
	}
	return override
}

func (o overrides) describe(tool *op.Info) *op.Info {
	override := o.of(tool)
	if override == nil {
		return tool
	}
	return override.Describe(tool)
}

func (o overrides) apply(tool op.Tool) op.Tool {
	override := o.of(tool.Info())
	if override == nil {
		return tool
	}
	return override.Apply(tool)
}

// rename is done before clashes are looked for, so that a new name can cause one or settle one.
func (o overrides) rename(tools []offered) {
	if len(o.rules) == 0 {
		return
	}
	for i, tool := range tools {
		origin := op.Origin{Source: tool.binding.Upstream, Name: tool.Key}
		tools[i].as = o.nameOf(&op.Info{Name: tool.name, Origin: origin, Aliases: tool.aliases()})
	}
}

func (o offered) servedName() string { return cmp.Or(o.as, o.name) }
