package catalog

import (
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Inventory is all that a server's patterns can match today, in its live release or its draft.
type Inventory struct {
	Tools []*op.Info
	// others are the prompts and resources.
	others []*op.Info
	// incomplete is set while the lists of one of the upstreams have never been fetched.
	incomplete bool
}

// Inventory reads what a server offers.
func (c *Catalog) Inventory(tx *db.Tx, server *model.Server) (*Inventory, error) {
	live, err := tx.Bindings(server.ID, server.LiveRelease)
	if err != nil {
		return nil, err
	}
	draft, err := tx.Bindings(server.ID, model.Draft)
	return c.InventoryOf(live, draft), err
}

// InventoryOf is Inventory for tool lists that have been read.
func (c *Catalog) InventoryOf(lists ...[]model.Binding) *Inventory {
	inventory := &Inventory{}
	for _, bindings := range lists {
		inventory.Tools = append(inventory.Tools, c.Infos(bindings)...)
		for _, prompt := range c.federate(bindings).prompts {
			inventory.others = append(inventory.others, prompt.promptInfo())
		}
		for _, b := range bindings {
			if b.Source != nil {
				inventory.others = append(inventory.others, resourcesInfo(b.Upstream))
				inventory.incomplete = inventory.incomplete || b.Source.ListedAt == 0
			}
		}
	}
	return inventory
}

// Unmatched warns of each pattern in a caller's list of tools that matches nothing today.
func (in *Inventory) Unmatched(patterns model.Globs) (warnings []model.Phrase) {
	for _, pattern := range patterns {
		matches := func(info *op.Info) bool { return info.MatchedBy(pattern) }
		if !slices.ContainsFunc(in.Tools, matches) && !slices.ContainsFunc(in.others, matches) {
			warnings = append(warnings, in.unmatched(pattern))
		}
	}
	return warnings
}

// ScopesIfUseless gives the scopes that the tools need if a key may call none of them, and otherwise nil.
func (in *Inventory) ScopesIfUseless(key *model.Key) (needed model.Scopes) {
	// A key that reads the registry is often meant for the lists and metrics alone.
	if in.incomplete || len(key.Scopes) == 0 || (key.Scopes.Allow(model.RegistryRead) && len(key.Tools) == 0) {
		return nil
	}
	caller := op.Caller{Scopes: key.Scopes, Rights: op.KeyRights(key)}
	for _, tool := range in.Tools {
		if caller.May(tool) {
			return nil
		}
		if !slices.Contains(needed, tool.Scope) {
			needed = append(needed, tool.Scope)
		}
	}
	return needed
}

// UnmatchedSwitches warns of each switch that matches no tool today.
func (in *Inventory) UnmatchedSwitches(switches ...model.Switch) (warnings []model.Phrase) {
	for _, s := range switches {
		if !slices.ContainsFunc(in.Tools, func(info *op.Info) bool { return info.KnownAs(s.Tool) }) {
			warnings = append(warnings, in.unmatched(s.Tool))
		}
	}
	return warnings
}

func (in *Inventory) unmatched(pattern string) model.Phrase {
	if in.incomplete {
		return model.Phrasef("catalog.pattern_unchecked",
			"%q matches no tool so far, but an upstream's tools are not known yet", pattern)
	}
	return model.Phrasef("catalog.pattern_unmatched", "%q matches no tool today", pattern)
}

// unmatchedFilters warns of each glob in an upstream's include or exclude that matches nothing that it offers.
func unmatchedFilters(b *model.Binding) (warnings []model.Phrase) {
	if b.Source == nil || b.Source.ListedAt == 0 || len(b.Include)+len(b.Exclude) == 0 {
		return nil
	}
	offer := &b.Source.Offer
	entries := slices.Concat(offer.Tools, offer.Prompts, offer.Resources, offer.Templates)
	check := func(field string, globs model.Globs, matches func(model.Globs, *model.Listed) bool) {
		for _, glob := range globs {
			if !slices.ContainsFunc(entries, func(e model.Listed) bool { return matches(model.Globs{glob}, &e) }) {
				warnings = append(warnings, model.Phrasef("catalog.filter_unmatched",
					"%q in %s matches nothing that upstream %s offers today", glob, field, b.Upstream))
			}
		}
	}
	check("include", b.Include, includes)
	check("exclude", b.Exclude, excludes)
	return warnings
}
