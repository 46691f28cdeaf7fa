package db

import (
	"cmp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

// watchOfServer watches some of a server's settings, which fill puts into a snapshot while the server exists.
func (tx *Tx) watchOfServer(kind model.AuditKind, serverID string, fill func(*model.Server, snapshot) error) {
	tx.watch(kind, serverID, func() (snapshot, error) {
		found, err := all(tx, serverFields, `SELECT `+serverColumns+` FROM servers WHERE id = ?`, serverID)
		if len(found) == 0 {
			return snapshot{}, err
		}
		s := newSnapshot(found[0].Namespace)
		s.server = found[0].UniqueKey
		return s, fill(&found[0], s)
	})
}

func (tx *Tx) watchServer(id string) {
	tx.watchOfServer(model.AuditServer, id, func(server *model.Server, s snapshot) error {
		return s.add(id, server.UniqueKey, server)
	})
}

// watchRelease watches only the draft: a release is told by the server's liveRelease, and has its own diff.
func (tx *Tx) watchRelease(serverID string, release int) {
	if release != model.Draft {
		return
	}
	tx.watchDraft(model.AuditTool, serverID)
	tx.watchDraft(model.AuditOverride, serverID)
}

func (tx *Tx) watchDraft(kind model.AuditKind, serverID string) {
	tx.watchOfServer(kind, serverID, func(_ *model.Server, s snapshot) error {
		var definition string
		var credentials []byte
		return tx.each([]any{&definition, &credentials}, func() error {
			// A draft may have thousands of tools, so they are not decoded.
			if gjson.Get(definition, "override").Exists() != (kind == model.AuditOverride) {
				return nil
			}
			id, name := entryName(definition)
			s.byID[id] = settingState{name, jsontext.Value(definition), string(credentials)}
			return nil
		}, `SELECT definition, credentials FROM bindings WHERE server_id = ? AND release_number = ?`, serverID, model.Draft)
	})
}

// entryName finds what a stored entry of a tool list is called. Entries of two kinds differ in their id.
func entryName(definition string) (id, name string) {
	for _, path := range []string{"toolName", "builtin", "upstream", "override.tool"} {
		name = gjson.Get(definition, path).String()
		if name != "" {
			return name + " " + path, name
		}
	}
	return definition, ""
}

func (tx *Tx) watchSwitches(serverID string) {
	tx.watchOfServer(model.AuditSwitch, serverID, func(_ *model.Server, s snapshot) error {
		switches, err := tx.Switches(serverID)
		type state struct {
			Enabled      *bool `json:"enabled,omitzero"`
			NeedsConfirm *bool `json:"needsConfirm,omitzero"`
		}
		states := map[string]state{}
		for _, later := range switches {
			earlier := states[later.Tool]
			states[later.Tool] = state{cmp.Or(later.Enabled, earlier.Enabled), cmp.Or(later.NeedsConfirm, earlier.NeedsConfirm)}
			err = cmp.Or(err, s.add(later.Tool, later.Tool, states[later.Tool]))
		}
		return err
	})
}

func (tx *Tx) watchKeys(serverID string) {
	tx.watchOfServer(model.AuditKey, serverID, func(_ *model.Server, s snapshot) error {
		keys, err := tx.Keys(serverID)
		for i := range keys {
			err = cmp.Or(err, s.add(keys[i].ID, keys[i].Label(), &keys[i]))
		}
		return err
	})
}

func (tx *Tx) watchAccess(serverID string) {
	tx.watchOfServer(model.AuditAccess, serverID, func(server *model.Server, s snapshot) error {
		setting, err := tx.AccessSetting(serverID)
		// Rules are told apart by whom they name, so that removing one does not seem to change the rest.
		rules := map[string]model.AccessRule{}
		seen := map[string]int{}
		for _, rule := range setting.Rules {
			whom := cmp.Or(rule.User, rule.Group, "everyone")
			seen[whom]++
			if seen[whom] > 1 {
				whom += "#" + strconv.Itoa(seen[whom])
			}
			rules[whom] = rule
		}
		if err != nil || len(rules) == 0 {
			return err
		}
		return s.add(serverID, server.UniqueKey, map[string]map[string]model.AccessRule{"rules": rules})
	})
}

func (tx *Tx) watchIssuer(serverID string) {
	tx.watchOfServer(model.AuditIssuer, serverID, func(server *model.Server, s snapshot) error {
		setting, err := tx.IssuerSetting(serverID)
		if err != nil || setting.Issuer == nil {
			return err
		}
		return s.add(serverID, server.UniqueKey, setting.Issuer)
	})
}
