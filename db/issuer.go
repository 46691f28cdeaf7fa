package db

import "github.com/catflap/catflap/db/model"

// IssuerSetting is the zero value for a server that never had an issuer.
func (tx *Tx) IssuerSetting(serverID string) (setting model.IssuerSetting, err error) {
	err = tx.each([]any{asJSON(&setting.Issuer), &setting.ByHand}, func() error { return nil },
		`SELECT definition, by_hand FROM server_issuers WHERE server_id = ?`, serverID)
	return setting, err
}

// SaveIssuerSetting takes effect with the next SaveServer.
func (tx *Tx) SaveIssuerSetting(serverID string, setting model.IssuerSetting) error {
	tx.watchIssuer(serverID)
	return tx.exec(`INSERT INTO server_issuers (server_id, definition, by_hand) VALUES (?, ?, ?)
		ON CONFLICT (server_id) DO UPDATE SET definition = excluded.definition, by_hand = excluded.by_hand`,
		serverID, asJSON(&setting.Issuer), setting.ByHand)
}
