package db

import "github.com/catflap/catflap/db/model"

// RewriteBinding replaces the stored form of one entry of a release or of the draft.
func (tx *Tx) RewriteBinding(serverID string, release, position int, binding *model.Binding) error {
	return tx.exec(`UPDATE bindings SET definition = ?, credentials = ?
		WHERE server_id = ? AND release_number = ? AND position = ?`,
		asJSON(binding), binding.Credentials, serverID, release, position)
}

// RewriteModelURL replaces the stored form of a model's URL. The model does not count as edited.
func (tx *Tx) RewriteModelURL(m *model.AIModel) error {
	return tx.exec(`UPDATE ai_models SET base_url = ?, sealed_url = ? WHERE seq = ?`, m.BaseURL, m.SealedURL, m.Seq)
}

// EveryModelURL lists the models of all namespaces, with only their URLs.
func (tx *Tx) EveryModelURL() ([]model.AIModel, error) {
	return all(tx, func(m *model.AIModel) []any { return []any{&m.Seq, &m.BaseURL, &m.SealedURL} },
		`SELECT seq, base_url, sealed_url FROM ai_models`)
}

// RewriteAuditURLs passes each subject of the audit log that holds a URL through rewrite.
func (tx *Tx) RewriteAuditURLs(rewrite func(string) string) error {
	subjects, err := all(tx, column[string], `SELECT DISTINCT subject FROM audit_entries WHERE subject LIKE '%://%'`)
	if err != nil {
		return err
	}
	for _, subject := range subjects {
		err := tx.exec(`UPDATE audit_entries SET subject = ? WHERE subject = ?`, rewrite(subject), subject)
		if err != nil {
			return err
		}
	}
	return nil
}
