package db

import (
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

const listedPreview = 200

func documentSummaryCells(d *model.DocumentSummary) []cell {
	return []cell{
		stored("title", &d.Title), stored("source", &d.Source), stored("tags", asJSON(&d.Tags)),
		stored("size", &d.Size), stored("preview", &d.Preview),
	}
}

var (
	documentSummaries = newTable("documents", model.Kind("document"), "namespace", documentSummaryCells)
	documents         = newTable("documents", model.Kind("document"), "namespace", func(d *model.Document) []cell {
		return append(documentSummaryCells(&d.DocumentSummary), stored("content", &d.Content))
	})
)

// Documents returns a page of a namespace's documents, and their number. tag may be empty.
func (tx *Tx) Documents(namespace, tag string, listing model.Listing) ([]model.DocumentSummary, int, error) {
	return documentSummaries.list(tx, namespace, matching("title", listing).tagged(tag), listing)
}

// Document finds one document.
func (tx *Tx) Document(namespace, id string) (model.Document, error) {
	return documents.get(tx, namespace, id)
}

// SaveDocument creates or replaces a document.
func (tx *Tx) SaveDocument(d *model.Document) error {
	return tx.SaveAnalyzedDocument(d, search.AnalyzeDocument(d.Title, d.Content))
}

// SaveAnalyzedDocument is SaveDocument for a caller that analysed the title and content before its write.
func (tx *Tx) SaveAnalyzedDocument(d *model.Document, text search.Text) error {
	d.Size = utf8.RuneCountInString(d.Content)
	d.Preview = model.Preview(d.Content, listedPreview)
	if err := documents.save(tx, d.Namespace, d); err != nil {
		return err
	}
	return tx.indexRecord(Documents, &d.Record, Attributes{}, text)
}

// DeleteDocument removes a document.
func (tx *Tx) DeleteDocument(d *model.Document) error {
	if err := tx.Unindex(Documents, d.Namespace, d.ID); err != nil {
		return err
	}
	return documents.remove(tx, d.Namespace, d.Seq)
}
