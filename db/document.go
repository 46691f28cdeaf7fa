package db

import (
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
)

const listedPreview = 200

func documentSummaryCells(d *model.DocumentSummary) []cell {
	return []cell{
		stored("title", &d.Title), stored("source", &d.Source), stored("tags", asJSON(&d.Tags)),
		stored("size", &d.Size), stored("preview", &d.Preview),
	}
}

var (
	documentSummaries = newTable("documents", "document", "namespace", documentSummaryCells)
	documents         = newTable("documents", "document", "namespace", func(d *model.Document) []cell {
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
	d.Size, d.Preview = utf8.RuneCountInString(d.Content), model.Preview(d.Content, listedPreview)
	return documents.save(tx, d.Namespace, d)
}

// DeleteDocument removes a document.
func (tx *Tx) DeleteDocument(d *model.Document) error {
	return documents.remove(tx, d.Namespace, d.Seq)
}
