package apply

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/registry"
)

// switchesDigest is empty while there are no switches. Its form is that of the digests which earlier
// applies stored, so that an upgrade does not look like an edit made by hand.
func switchesDigest(switches []model.Switch) string {
	type entry struct {
		Tool    string `json:"tool"`
		Enabled bool   `json:"enabled"`
		Confirm bool   `json:"confirm"`
		Enables bool   `json:"enables,omitzero"`
		Asks    bool   `json:"asks,omitzero"`
	}
	var entries []entry
	for _, s := range switches {
		e := entry{Tool: s.Tool, Enables: s.Enabled != nil && *s.Enabled, Asks: s.NeedsConfirm != nil && *s.NeedsConfirm}
		e.Enabled = s.Enabled == nil || e.Enables
		e.Confirm = s.NeedsConfirm == nil || e.Asks
		entries = append(entries, e)
	}
	if len(entries) == 0 {
		return ""
	}
	return model.Digest(entries, nil)
}

// applySwitches makes the file's switches the server's, and returns the digest for the next apply to
// pass as lastApplied.
func (a *applier) applySwitches(
	server *model.Server, switches []model.Switch, inventory *catalog.Inventory, lastApplied string,
) (string, error) {
	for i, s := range switches {
		if err := registry.CheckSwitch(s); err != nil {
			return "", model.Within(fmt.Sprintf("switches.%d", i), err)
		}
	}
	stored, err := a.tx.Switches(server.ID)
	if err != nil {
		return "", err
	}
	before := switchesDigest(stored)
	after := switchesDigest(switches)
	warnings := inventory.UnmatchedSwitches(switches...)
	if before == after {
		if len(warnings) > 0 {
			a.report("switches", server.UniqueKey, registry.Unchanged, warnings...)
		}
		return after, nil
	}
	if before != lastApplied && !a.force && !restates(switches, stored, inventory) {
		return "", model.Within("switches", editedOutside(model.Phrasef("apply.switch_of_server",
			"a switch of server"), server.UniqueKey))
	}
	a.report("switches", server.UniqueKey, registry.Changed, warnings...)
	return after, a.tx.SaveSwitches(server.ID, switches)
}

// restates reports whether the file's switches have each of the stored ones, and leave the same tools
// enabled and in need of confirming. Then nothing that was set by hand is lost.
func restates(switches, stored []model.Switch, inventory *catalog.Inventory) bool {
	keeps := func(now, was *bool) bool { return was == nil || reflect.DeepEqual(now, was) }
	for _, old := range stored {
		restated := slices.ContainsFunc(switches, func(s model.Switch) bool {
			return s.Tool == old.Tool && keeps(s.Enabled, old.Enabled) && keeps(s.NeedsConfirm, old.NeedsConfirm)
		})
		if !restated {
			return false
		}
	}
	alike := func(a, b catalog.SwitchState) bool { return a == b || (!a.Enabled && !b.Enabled) }
	now := catalog.SwitchStates(switches, inventory.Tools)
	return slices.EqualFunc(now, catalog.SwitchStates(stored, inventory.Tools), alike)
}

// applyPrefixes adds the file's former prefixes to those that the server remembers.
func (a *applier) applyPrefixes(server *model.Server, former model.Prefixes) error {
	if len(former) == 0 {
		return nil
	}
	before, err := a.tx.Prefixes(server.ID)
	if err != nil {
		return err
	}
	if err := a.tx.AddPrefixes(server.ID, former); err != nil {
		return err
	}
	after, err := a.tx.Prefixes(server.ID)
	if !maps.EqualFunc(before, after, slices.Equal) {
		a.report("switches", server.UniqueKey, registry.Changed)
	}
	return err
}

// exportRules writes the switches, and the former prefixes and names that they and the keys' denials may name.
func exportRules(tx *db.Tx, server *model.Server, entry *ConfigServer) (err error) {
	entry.FormerPrefixes = model.Prefixes{}
	for _, b := range entry.Tools {
		former := slices.DeleteFunc(slices.Clone(b.KnownPrefixes), func(prefix string) bool { return prefix == b.Prefix })
		if len(former) > 0 {
			entry.FormerPrefixes[b.PrefixOwner()] = former
		}
	}
	remembered, err := tx.Prefixes(server.ID)
	if err != nil {
		return err
	}
	entry.FormerNames = remembered.FormerNames()
	for _, o := range entry.Overrides {
		entry.FormerNames[o.Tool] = slices.DeleteFunc(entry.FormerNames[o.Tool], func(as string) bool { return as == o.As })
	}
	maps.DeleteFunc(entry.FormerNames, func(_ string, names []string) bool { return len(names) == 0 })
	switches, err := tx.Switches(server.ID)
	if len(switches) > 0 {
		entry.Switches = switches
	}
	return err
}
