package agent

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// BookRef names a world book.
type BookRef struct {
	BookID string `json:"book_id" jsonschema:"required,pattern=^[a-zA-Z0-9_-]{1\\,128}$"`
}

type ListWorldBooks struct {
	CharacterID string `json:"character_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"Only the books bound to this character."`
	Paging
}

type WorldBookList struct {
	Page
	WorldBooks []model.WorldBook `json:"world_books"`
}

func (ListWorldBooks) Spec() op.Spec {
	return reads("web_list_world_books",
		"List world books (sets of lore entries that keywords activate) in creation order, without their entries.")
}

func (in ListWorldBooks) Run(ctx context.Context, _ *Service, r *op.Request) (WorldBookList, error) {
	return op.Get(ctx, r, func(tx *db.Tx) (WorldBookList, error) {
		list, total, err := tx.WorldBooks(r.Namespace(), in.CharacterID, in.listing())
		return WorldBookList{pageOf(in.Offset, len(list), total), list}, err
	})
}

type GetWorldBook struct {
	BookRef
	Contains string `json:"contains,omitzero" jsonschema:"maxLength=200" doc:"Only entries whose name, keywords or content hold this text."`
	Limit    int    `json:"limit,omitzero" jsonschema:"minimum=1" doc:"The most entries to return; all that fit a page when left out."`
	Offset   int    `json:"offset,omitzero" jsonschema:"minimum=0"`
}

type WorldBookResult struct {
	WorldBook WorldBookDetail `json:"world_book"`
	// Page is about the entries.
	Page
}

type WorldBookDetail struct {
	model.WorldBook
	Entries []model.Entry `json:"entries"`
}

func (GetWorldBook) Spec() op.Spec {
	return reads("web_get_world_book", "Get a world book with its entries.")
}

func (in GetWorldBook) Run(ctx context.Context, _ *Service, r *op.Request) (out WorldBookResult, err error) {
	out.WorldBook.WorldBook, err = view(ctx, r, (*db.Tx).WorldBook, in.BookID,
		func(tx *db.Tx, book *model.WorldBook) error {
			entries, total, err := tx.Entries(book, Paging{
				Contains: in.Contains, Limit: in.Limit, Offset: in.Offset,
			}.listing())
			out.WorldBook.Entries = entries
			out.Page = pageOf(in.Offset, len(entries), total)
			return err
		})
	return out, err
}

// BookFields are the optional fields of a world book.
type BookFields struct {
	Description  *string `json:"description,omitzero"`
	CharacterIDs List    `json:"character_ids,omitzero" doc:"Comma-separated, or an array. With none, the book applies to every chat."`
	Enabled      *bool   `json:"enabled,omitzero"`
}

func (f *BookFields) save(tx *db.Tx, book *model.WorldBook) error {
	for _, id := range f.CharacterIDs {
		if !model.ValidID(id) {
			return model.Invalid("character_ids", "agent.character_ids", "each should match pattern '%s'",
				model.IDPattern)
		}
	}
	op.Assign(&book.Description, f.Description)
	f.CharacterIDs.assignTo(&book.CharacterIDs)
	op.Assign(&book.Enabled, f.Enabled)
	return tx.SaveWorldBook(book)
}

type CreateWorldBook struct {
	Name string `json:"name" jsonschema:"required,minLength=1,maxLength=500"`
	BookFields
}

type BookSaved struct {
	BookRef
	Name string `json:"name"`
}

func (CreateWorldBook) Spec() op.Spec {
	return writes(op.Adds, "web_create_world_book",
		"Create an empty, enabled world book. Fill it with web_add_world_book_entry.")
}

func (in CreateWorldBook) Run(ctx context.Context, _ *Service, r *op.Request) (BookSaved, error) {
	if err := filled("name", in.Name); err != nil {
		return BookSaved{}, err
	}
	book := model.WorldBook{Record: model.Record{Namespace: r.Namespace()}, Name: in.Name, Enabled: true}
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		err := in.save(tx, &book)
		return book.ID, err
	})
	return BookSaved{BookRef{book.ID}, book.Name}, err
}

type UpdateWorldBook struct {
	BookRef
	Name *string `json:"name,omitzero" jsonschema:"minLength=1,maxLength=500"`
	BookFields
	Edit
}

func (UpdateWorldBook) Spec() op.Spec {
	return writes(op.Updates, "web_update_world_book", "Rename, bind, enable or disable a world book."+onlyGiven)
}

func (in UpdateWorldBook) Run(ctx context.Context, _ *Service, r *op.Request) (BookSaved, error) {
	saved, err := change(ctx, r, (*db.Tx).WorldBook, in.BookID, func(tx *db.Tx, book *model.WorldBook) error {
		op.Assign(&book.Name, in.Name)
		if err := filledIfGiven("name", in.Name); err != nil {
			return err
		}
		if err := in.begin(model.Kind("world book"), &book.Record); err != nil {
			return err
		}
		return in.save(tx, book)
	})
	return BookSaved{in.BookRef, saved.Name}, err
}

type DeleteWorldBook struct{ BookRef }

func (DeleteWorldBook) Spec() op.Spec {
	return writes(op.Deletes, "web_delete_world_book", "Delete a world book and all its entries, for good.")
}

func (in DeleteWorldBook) Run(ctx context.Context, _ *Service, r *op.Request) (BookRef, error) {
	_, err := change(ctx, r, (*db.Tx).WorldBook, in.BookID, (*db.Tx).DeleteWorldBook)
	return in.BookRef, err
}
