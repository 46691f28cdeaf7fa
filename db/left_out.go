package db

import "github.com/catflap/catflap/db/model"

// LeftOut lists the operations of one document that a server was not given.
func (tx *Tx) LeftOut(serverID, document string) ([]model.LeftOut, error) {
	return all(tx, func(o *model.LeftOut) []any { return []any{&o.Document, &o.Name, &o.Excluded} },
		`SELECT document, name, ruled_out FROM left_out_operations WHERE server_id = ? AND document = ?`,
		serverID, document)
}

// SaveLeftOut records that a server goes without an operation.
func (tx *Tx) SaveLeftOut(serverID string, o model.LeftOut) error {
	return tx.exec(`INSERT INTO left_out_operations (server_id, document, name, ruled_out) VALUES (?, ?, ?, ?)
		ON CONFLICT (server_id, document, name) DO UPDATE SET ruled_out = excluded.ruled_out`,
		serverID, o.Document, o.Name, o.Excluded)
}

// DeleteLeftOut forgets that a server went without an operation.
func (tx *Tx) DeleteLeftOut(serverID string, o model.LeftOut) error {
	return tx.exec(`DELETE FROM left_out_operations WHERE server_id = ? AND document = ? AND name = ?`,
		serverID, o.Document, o.Name)
}
