package db

import "github.com/catflap/catflap/db/model"

// DocumentsWithExtra lists all of a namespace's documents, each with its Extra.
func (tx *Tx) DocumentsWithExtra(namespace string) ([]model.DocumentSummary, error) {
	return all(tx, documentSummaries.fieldsWithExtra,
		"SELECT "+documentSummaries.columns+", extra FROM documents WHERE namespace = ? ORDER BY seq", namespace)
}

// SaveDocumentExtra stores a document's Extra alone, which does not count as an edit.
func (tx *Tx) SaveDocumentExtra(d *model.DocumentSummary) error {
	return tx.exec(`UPDATE documents SET extra = ? WHERE seq = ?`, rawColumn{&d.Extra}, d.Seq)
}
