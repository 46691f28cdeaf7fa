package db

import (
	"slices"

	"github.com/catflap/catflap/db/model"
)

// AccessSetting is the zero value for a server that never had access rules.
func (tx *Tx) AccessSetting(serverID string) (setting model.AccessSetting, err error) {
	err = tx.each([]any{asJSON(&setting.Rules), &setting.ByHand}, func() error { return nil },
		`SELECT rules, by_hand FROM server_access WHERE server_id = ?`, serverID)
	return setting, err
}

// SaveAccessSetting takes effect with the next SaveServer.
func (tx *Tx) SaveAccessSetting(serverID string, setting model.AccessSetting) error {
	tx.watchAccess(serverID)
	return tx.exec(`INSERT INTO server_access (server_id, rules, by_hand) VALUES (?, ?, ?)
		ON CONFLICT (server_id) DO UPDATE SET rules = excluded.rules, by_hand = excluded.by_hand`,
		serverID, asJSON(&setting.Rules), setting.ByHand)
}

// ServerAccess is a server with its access rules.
type ServerAccess struct {
	Server model.Server
	model.AccessSetting
}

// EveryServerAccess lists the servers of all namespaces that have or had access rules.
func (tx *Tx) EveryServerAccess() ([]ServerAccess, error) {
	into := func(a *ServerAccess) []any { return append(serverFields(&a.Server), asJSON(&a.Rules), &a.ByHand) }
	return all(tx, into, `SELECT `+serverColumns+`, rules, by_hand
		FROM servers JOIN server_access ON server_id = id ORDER BY unique_key`)
}

// AccessRulesName reports whether any server has a rule for a user of that name. Someone who
// chooses their own name must not take such a one.
func (tx *Tx) AccessRulesName(userName string) (bool, error) {
	servers, err := tx.EveryServerAccess()
	return slices.ContainsFunc(servers, func(a ServerAccess) bool {
		return slices.ContainsFunc(a.Rules, isRuleFor(userName))
	}), err
}

func isRuleFor(userName string) func(model.AccessRule) bool {
	return func(rule model.AccessRule) bool { return rule.User == userName }
}

// removeAccessRulesFor keeps a later user of the same name from inheriting them.
func (tx *Tx) removeAccessRulesFor(userName string) error {
	servers, err := tx.EveryServerAccess()
	if err != nil {
		return err
	}
	for _, access := range servers {
		if !slices.ContainsFunc(access.Rules, isRuleFor(userName)) {
			continue
		}
		access.Rules = slices.DeleteFunc(access.Rules, isRuleFor(userName))
		if err := tx.SaveAccessSetting(access.Server.ID, access.AccessSetting); err != nil {
			return err
		}
		if err := tx.SaveServer(&access.Server); err != nil {
			return err
		}
	}
	return nil
}

// CountKeysOf counts a person's keys that are not revoked, or were made after a time.
func (tx *Tx) CountKeysOf(userID string, since model.Time) (int, error) {
	return one(tx, column[int],
		`SELECT count(*) FROM access_keys WHERE user_id = ? AND (revoked_at = 0 OR created_at > ?)`, userID, since)
}
