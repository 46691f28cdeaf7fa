package db

import (
	"github.com/go-json-experiment/json/jsontext"
)

// ServerFile records that a configuration file names a server.
type ServerFile struct {
	File string
	// UniqueKey is what the file calls the server, which may have been renamed since.
	UniqueKey string
	// Made is set for the file whose apply created the server.
	Made bool
}

// ServerFiles lists the files that name a server.
func (tx *Tx) ServerFiles(serverID string) ([]ServerFile, error) {
	return all(tx, func(f *ServerFile) []any { return []any{&f.File, &f.UniqueKey, &f.Made} },
		`SELECT file, unique_key, made FROM server_files WHERE server_id = ? ORDER BY file`, serverID)
}

// SaveServerFile records that a file names a server.
func (tx *Tx) SaveServerFile(serverID string, f ServerFile) error {
	return tx.exec(`INSERT INTO server_files (server_id, file, unique_key, made) VALUES (?, ?, ?, ?)
		ON CONFLICT (server_id, file) DO UPDATE SET unique_key = excluded.unique_key, made = excluded.made`,
		serverID, f.File, f.UniqueKey, f.Made)
}

// DeleteServerFile forgets that a file named a server.
func (tx *Tx) DeleteServerFile(serverID, file string) error {
	return tx.exec(`DELETE FROM server_files WHERE server_id = ? AND file = ?`, serverID, file)
}

// ServerDocuments is the JSON list of a server's openapi entries, which is empty if it never had any.
func (tx *Tx) ServerDocuments(serverID string) (jsontext.Value, error) {
	found, err := all(tx, column[string], `SELECT documents FROM server_documents WHERE server_id = ?`, serverID)
	if len(found) == 0 {
		return jsontext.Value("[]"), err
	}
	return jsontext.Value(found[0]), err
}

// SaveServerDocuments replaces a server's openapi entries.
func (tx *Tx) SaveServerDocuments(serverID string, documents jsontext.Value) error {
	return tx.exec(`INSERT INTO server_documents (server_id, documents) VALUES (?, ?)
		ON CONFLICT (server_id) DO UPDATE SET documents = excluded.documents`, serverID, string(documents))
}
