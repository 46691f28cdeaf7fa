package catalog

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// OverrideEffect is what one override comes to in a tool list.
type OverrideEffect struct {
	model.Override
	// Tools are the names, as clients get them, of the tools that it matches.
	Tools    []string
	Warnings []model.Phrase
	// matched describes those tools as their sources do.
	matched []*op.Info
}

// OverrideEffects describes each override of a tool list.
func (c *Catalog) OverrideEffects(bindings []model.Binding) []OverrideEffect {
	o := overridesOf(bindings)
	if len(o.rules) == 0 {
		return nil
	}
	effects := make([]OverrideEffect, len(o.rules))
	byPattern := map[string]*OverrideEffect{}
	for i, rule := range o.rules {
		effects[i].Override = rule
		byPattern[rule.Tool] = &effects[i]
	}
	for tool := range c.sourceInfos(bindings) {
		for _, rule := range o.matching(tool) {
			effect := byPattern[rule.Tool]
			effect.Tools = append(effect.Tools, o.nameOf(tool))
			effect.matched = append(effect.matched, tool)
		}
	}
	unlisted := func(b model.Binding) bool { return b.Source != nil && b.Source.ListedAt == 0 }
	inventory := Inventory{incomplete: slices.ContainsFunc(bindings, unlisted)}
	for i := range effects {
		effects[i].Warnings = effects[i].warnings(&inventory)
	}
	return effects
}

func (e *OverrideEffect) warnings(inventory *Inventory) (warnings []model.Phrase) {
	if len(e.matched) == 0 {
		return []model.Phrase{model.Phrasef("catalog.override_unmatched", "override: %s", inventory.unmatched(e.Tool))}
	}
	for name, value := range wire.Members(e.Pin) {
		declares := func(tool *op.Info) bool {
			for argument := range pinsOf(tool, wire.WithMember(nil, name, value)) {
				_, declared := tool.Schema.Argument(argument)
				if declared {
					return true
				}
			}
			return false
		}
		if !slices.ContainsFunc(e.matched, declares) {
			warnings = append(warnings, model.Phrasef("catalog.pin_undeclared",
				"the override of %s pins %q, which is not among the arguments of any tool that it matches",
				e.Tool, name))
		}
	}
	return warnings
}

func (c *Catalog) overrideWarnings(bindings []model.Binding) (warnings []model.Phrase) {
	for _, effect := range c.OverrideEffects(bindings) {
		warnings = append(warnings, effect.Warnings...)
	}
	return warnings
}

// CheckOverrides refuses an override that gives a name twice, or pins a value that a tool does not take.
func (c *Catalog) CheckOverrides(bindings []model.Binding, blame func(index int, err error) error) error {
	effects := c.OverrideEffects(bindings)
	if len(effects) == 0 {
		return nil
	}
	bearers := map[string]int{}
	for _, info := range c.Infos(bindings) {
		bearers[info.Name]++
	}
	for _, lost := range c.federate(bindings).clashes {
		if lost.kind.Text == model.Kind("tool").Text {
			bearers[lost.name]++
		}
	}
	for i, effect := range effects {
		if err := effect.check(bearers); err != nil {
			return blame(i, err)
		}
	}
	return nil
}

func (e *OverrideEffect) check(bearers map[string]int) error {
	if e.As == searchToolsInfo.Name || e.As == callToolInfo.Name || e.As == "read_result" {
		return model.Invalid("as", "catalog.override_name_reserved", "%s is the name of one of Catflap's own tools", e.As)
	}
	if bearers[e.As] > 1 {
		return model.Invalid("as", "catalog.override_name_clashes",
			"two tools would be named %s; choose another name, or match one tool alone with SOURCE/NAME", e.As)
	}
	for _, tool := range e.matched {
		pins := pinsOf(tool, e.Pin)
		for _, name := range slices.Sorted(maps.Keys(pins)) {
			if err := checkPin(tool, name, pins[name].Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkPin(tool *op.Info, written string, value jsontext.Value) error {
	name, declared := tool.Schema.Argument(written)
	if !declared {
		return nil
	}
	if !tool.Pinnable(name) {
		return model.Invalid("pin", "catalog.pin_confirm",
			"cannot confirm calls of %s; use a switch with needsConfirm: false", tool.Name)
	}
	if err := tool.Schema.CheckArgument(name, value); err != nil {
		return model.Invalid("pin", "catalog.pin_invalid", "does not suit %s: %s", tool.Name, model.PhraseOf(err))
	}
	return nil
}
