package agent

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/op"
)

// MaxDocument is the limit on a document's content, in bytes.
const MaxDocument = 8 << 20

// DocumentRef names a document.
type DocumentRef struct {
	DocID string `json:"doc_id" jsonschema:"required,pattern=^[a-zA-Z0-9_-]{1\\,128}$"`
}

type ListKnowledge struct {
	Tag string `json:"tag,omitzero" jsonschema:"maxLength=200"`
	Paging
}

type DocumentList struct {
	Page
	Documents []model.DocumentSummary `json:"documents"`
}

func (ListKnowledge) Spec() op.Spec {
	return reads("web_list_knowledge",
		"List the documents of the knowledge base in creation order, each with its first 200 characters.")
}

func (in ListKnowledge) Run(ctx context.Context, _ *Service, r *op.Request) (DocumentList, error) {
	return op.Get(ctx, r, func(tx *db.Tx) (DocumentList, error) {
		list, total, err := tx.Documents(r.Namespace(), in.Tag, in.listing())
		return DocumentList{pageOf(in.Offset, len(list), total), list}, err
	})
}

type GetKnowledge struct {
	DocumentRef
	Offset int `json:"offset,omitzero" jsonschema:"minimum=0" doc:"The character to start at, as a search result gives it."`
	Limit  int `json:"limit,omitzero" jsonschema:"minimum=1" doc:"The most characters to return; all when left out."`
}

type DocumentResult struct {
	Document model.Document `json:"document"`
	// NextOffset is set while more of the content remains.
	NextOffset int `json:"next_offset,omitzero"`
}

func (GetKnowledge) Spec() op.Spec {
	return reads("web_get_knowledge", "Read a document of the knowledge base, whole or in parts.")
}

func (in GetKnowledge) Run(ctx context.Context, _ *Service, r *op.Request) (out DocumentResult, err error) {
	out.Document, err = view(ctx, r, (*db.Tx).Document, in.DocID, nil)
	content := out.Document.Content
	content = content[len(model.Head(content, in.Offset)):]
	if in.Limit > 0 && in.Limit < out.Document.Size-in.Offset {
		content = model.Head(content, in.Limit)
		out.NextOffset = in.Offset + in.Limit
	}
	out.Document.Content = content
	return out, err
}

type AddKnowledge struct {
	Title   string `json:"title" jsonschema:"required,minLength=1,maxLength=2000"`
	Content string `json:"content" jsonschema:"required,minLength=1" doc:"Plain text or Markdown, up to 8 MiB."`
	Source  string `json:"source,omitzero" jsonschema:"maxLength=8000" doc:"Where it came from, such as a URL."`
	Tags    List   `json:"tags,omitzero" doc:"Comma-separated, or an array."`
}

type DocumentSaved struct {
	DocumentRef
	Title string `json:"title"`
}

func (AddKnowledge) Spec() op.Spec {
	spec := writes(op.Adds, "web_add_knowledge",
		"Add a document to the knowledge base. It can be searched at once; there is no need to split a long one.")
	spec.MaxText = MaxDocument
	return spec
}

func (in AddKnowledge) Run(ctx context.Context, _ *Service, r *op.Request) (DocumentSaved, error) {
	if err := filled("title", in.Title); err != nil {
		return DocumentSaved{}, err
	}
	document := model.Document{Content: in.Content}
	document.Namespace = r.Namespace()
	document.Title = in.Title
	document.Source = in.Source
	document.Tags = in.Tags
	analyzed := search.AnalyzeDocument(in.Title, in.Content)
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		err := tx.SaveAnalyzedDocument(&document, analyzed)
		return document.ID, err
	})
	return DocumentSaved{DocumentRef{document.ID}, in.Title}, err
}

type UpdateKnowledge struct {
	DocumentRef
	Title   *string `json:"title,omitzero" jsonschema:"minLength=1,maxLength=2000"`
	Content *string `json:"content,omitzero" jsonschema:"minLength=1" doc:"Replaces the whole text."`
	Source  *string `json:"source,omitzero" jsonschema:"maxLength=8000"`
	Tags    List    `json:"tags,omitzero" doc:"Comma-separated, or an array."`
	Edit
}

func (UpdateKnowledge) Spec() op.Spec {
	spec := writes(op.Updates, "web_update_knowledge", "Change a document of the knowledge base."+onlyGiven)
	spec.MaxText = MaxDocument
	return spec
}

func (in UpdateKnowledge) assignTo(document *model.Document) {
	op.Assign(&document.Title, in.Title)
	op.Assign(&document.Content, in.Content)
	op.Assign(&document.Source, in.Source)
	in.Tags.assignTo(&document.Tags)
}

func (in UpdateKnowledge) Run(ctx context.Context, _ *Service, r *op.Request) (DocumentSaved, error) {
	if err := filledIfGiven("title", in.Title); err != nil {
		return DocumentSaved{}, err
	}
	// Analysing 8 MiB inside the write would hold up other writes, so it is done first, on a copy.
	expected, err := view(ctx, r, (*db.Tx).Document, in.DocID, nil)
	if err != nil {
		return DocumentSaved{}, err
	}
	in.assignTo(&expected)
	analyzed := search.AnalyzeDocument(expected.Title, expected.Content)
	saved, err := change(ctx, r, (*db.Tx).Document, in.DocID, func(tx *db.Tx, document *model.Document) error {
		if err := in.begin(model.Kind("document"), &document.Record); err != nil {
			return err
		}
		in.assignTo(document)
		if document.Title != expected.Title || document.Content != expected.Content {
			return tx.SaveDocument(document)
		}
		return tx.SaveAnalyzedDocument(document, analyzed)
	})
	return DocumentSaved{in.DocumentRef, saved.Title}, err
}

type DeleteKnowledge struct{ DocumentRef }

func (DeleteKnowledge) Spec() op.Spec {
	return writes(op.Deletes, "web_delete_knowledge", "Delete a document of the knowledge base, for good.")
}

func (in DeleteKnowledge) Run(ctx context.Context, _ *Service, r *op.Request) (DocumentRef, error) {
	_, err := change(ctx, r, (*db.Tx).Document, in.DocID, (*db.Tx).DeleteDocument)
	return in.DocumentRef, err
}
