package db

import (
	"slices"

	"github.com/catflap/catflap/db/model"
)

// Switches lists a server's switches in the order in which they apply.
func (tx *Tx) Switches(serverID string) ([]model.Switch, error) {
	return all(tx, func(s *model.Switch) []any { return []any{asJSON(s)} },
		`SELECT definition FROM switches WHERE server_id = ? ORDER BY position`, serverID)
}

// SaveSwitches replaces a server's switches.
func (tx *Tx) SaveSwitches(serverID string, switches []model.Switch) error {
	tx.watchSwitches(serverID)
	if err := tx.exec(`DELETE FROM switches WHERE server_id = ?`, serverID); err != nil {
		return err
	}
	for position := range switches {
		err := tx.exec(`INSERT INTO switches (server_id, position, definition) VALUES (?, ?, ?)`,
			serverID, position, asJSON(&switches[position]))
		if err != nil {
			return err
		}
	}
	return nil
}

// Prefixes lists the prefixes of a server's kept releases and those that it remembers, each list sorted.
func (tx *Tx) Prefixes(serverID string) (model.Prefixes, error) {
	return tx.prefixesSince(serverID, model.Draft+1)
}

func (tx *Tx) prefixesSince(serverID string, release int) (model.Prefixes, error) {
	bound, err := all(tx, func(b *model.Binding) []any { return []any{asJSON(b)} },
		`SELECT definition FROM bindings WHERE server_id = ? AND release_number >= ? AND upstream IS NOT NULL`,
		serverID, release)
	if err != nil {
		return nil, err
	}
	remembered, err := all(tx, func(b *model.Binding) []any { return []any{&b.Upstream, &b.Prefix} },
		`SELECT upstream, prefix FROM former_prefixes WHERE server_id = ?`, serverID)
	prefixes := model.Prefixes{}
	for _, b := range slices.Concat(bound, remembered) {
		known := prefixes[b.Upstream]
		at, found := slices.BinarySearch(known, b.Prefix)
		if b.Prefix != "" && !found {
			prefixes[b.Upstream] = slices.Insert(known, at, b.Prefix)
		}
	}
	return prefixes, err
}

// RememberPrefixes keeps the prefixes and names of a server's releases and draft for when those are gone.
// Call it when a rule is written, since that may name a tool as only the draft does.
func (tx *Tx) RememberPrefixes(serverID string) error {
	prefixes, err := tx.prefixesSince(serverID, model.Draft)
	if err != nil {
		return err
	}
	if err := tx.AddPrefixes(serverID, prefixes); err != nil {
		return err
	}
	return tx.rememberNames(serverID)
}

// rememberNames keeps the names that the overrides of a server's releases and draft give.
func (tx *Tx) rememberNames(serverID string) error {
	entries, err := all(tx, func(b *model.Binding) []any { return []any{asJSON(b)} },
		`SELECT definition FROM bindings WHERE server_id = ? AND upstream IS NULL AND spec_id IS NULL`, serverID)
	if err != nil {
		return err
	}
	names := model.FormerNames{}
	for _, override := range model.OverridesOf(entries) {
		if override.As != "" && !slices.Contains(names[override.Tool], override.As) {
			names[override.Tool] = append(names[override.Tool], override.As)
		}
	}
	return tx.AddPrefixes(serverID, names.Prefixes())
}

// AddPrefixes adds to the prefixes that a server remembers.
func (tx *Tx) AddPrefixes(serverID string, prefixes model.Prefixes) error {
	for upstream, list := range prefixes {
		for _, prefix := range list {
			err := tx.exec(`INSERT INTO former_prefixes (server_id, upstream, prefix) VALUES (?, ?, ?)
				ON CONFLICT DO NOTHING`, serverID, upstream, prefix)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// AttachPrefixes tells a tool list of the prefixes and names that its server remembers.
func (tx *Tx) AttachPrefixes(serverID string, bindings []model.Binding) error {
	prefixes, err := tx.Prefixes(serverID)
	if err != nil || len(prefixes) == 0 {
		return err
	}
	names := prefixes.FormerNames()
	for i := range bindings {
		bindings[i].FormerNames = names
		bindings[i].KnownPrefixes = prefixes[bindings[i].PrefixOwner()]
	}
	return nil
}

// rememberImportPrefix is called as a tool is stored, so that Prefixes need not read every HTTP tool of every release.
func (tx *Tx) rememberImportPrefix(serverID string, b *model.Binding) error {
	if b.RouteRule == nil {
		return nil
	}
	prefixes := slices.Clone(b.KnownPrefixes) // They are stored by route, and that may have changed.
	if b.OriginalName != "" && !slices.Contains(prefixes, b.Prefix) {
		prefixes = append(prefixes, b.Prefix)
	}
	return tx.AddPrefixes(serverID, model.Prefixes{b.PrefixOwner(): prefixes})
}
