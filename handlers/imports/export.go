package imports

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/tavern"
	"github.com/catflap/catflap/handlers/op"
)

// Exported is a file to hand over.
type Exported struct {
	FileName string `json:"file_name"`
	// Either JSON or PNG is set.
	JSON jsontext.Value `json:"json,omitzero"`
	PNG  []byte         `json:"png_base64,omitzero"`
	// OtherBooks are the ids of books that are bound to the character and not in its card, which has room for one.
	OtherBooks []string `json:"other_books,omitempty"`
}

// Content is the file's bytes and media type.
func (e Exported) Content() ([]byte, string) {
	if e.PNG != nil {
		return e.PNG, "image/png"
	}
	indented := e.JSON.Clone()
	_ = indented.Indent(jsontext.WithIndent("  ")) // It is JSON that we wrote.
	return append(indented, '\n'), "application/json"
}

type ExportCharacter struct {
	CharacterID string `json:"character_id" jsonschema:"required,minLength=1"`
	Format      string `json:"format,omitzero" jsonschema:"enum=json,enum=png,default=json"`
}

func (ExportCharacter) Spec() op.Spec {
	return op.Spec{
		Name: "export_character", Scope: model.WebRead, Effect: op.Reads,
		Description: "Give a character as a card, with its world book inside. An imported card keeps every " +
			"field that it came with.",
	}
}

func (in ExportCharacter) Run(ctx context.Context, _ *Service, r *op.Request) (out Exported, err error) {
	var c model.Character
	var avatar model.Avatar
	var book *tavern.Book
	err = r.Read(ctx, func(tx *db.Tx) (err error) {
		if c, err = tx.Character(r.Namespace(), in.CharacterID); err != nil {
			return err
		}
		if c.HasAvatar && in.Format == "png" {
			if avatar, err = tx.Avatar(c.Namespace, c.ID); err != nil {
				return err
			}
		}
		book, out.OtherBooks, err = bookOfCard(tx, &c)
		return err
	})
	if err != nil {
		return out, err
	}
	out.FileName = tavern.FileName(c.Name, in.Format)
	card := tavern.WriteCard(&c, book)
	if in.Format == "json" {
		out.JSON = card
		return out, nil
	}
	if out.PNG, err = tavern.JoinPNG(card, avatar.Image); err != nil {
		return out, model.Errorf(model.InvalidInput, "imports.png_failed",
			"%v; export the card as JSON, or change its avatar", err)
	}
	return out, nil
}

// bookOfCard is the book that came in the card or, failing that, the first that is bound to the character.
func bookOfCard(tx *db.Tx, c *model.Character) (book *tavern.Book, others []string, err error) {
	bound, _, err := tx.WorldBooks(c.Namespace, c.ID, model.Listing{Window: model.Window{Limit: 1000}})
	if err != nil || len(bound) == 0 {
		return nil, nil, err
	}
	for _, b := range bound {
		others = append(others, b.ID)
	}
	at := max(slices.Index(others, tavern.BookID(c.ID)), 0)
	book, err = wholeBook(tx, c.Namespace, others[at])
	return book, slices.Delete(others, at, at+1), err
}

func wholeBook(tx *db.Tx, namespace, id string) (book *tavern.Book, err error) {
	book = &tavern.Book{}
	if book.WorldBook, err = tx.WorldBook(namespace, id); err == nil {
		book.Entries, err = tx.EntriesWithExtra(&book.WorldBook)
	}
	return book, err
}

type ExportWorldBook struct {
	BookID string `json:"book_id" jsonschema:"required,minLength=1"`
}

func (ExportWorldBook) Spec() op.Spec {
	return op.Spec{
		Name: "export_world_book", Scope: model.WebRead, Effect: op.Reads,
		Description: "Give a world book as a SillyTavern lorebook. An imported lorebook keeps every field that " +
			"it came with.",
	}
}

func (in ExportWorldBook) Run(ctx context.Context, _ *Service, r *op.Request) (Exported, error) {
	book, err := op.Get(ctx, r,
		func(tx *db.Tx) (*tavern.Book, error) { return wholeBook(tx, r.Namespace(), in.BookID) })
	if err != nil {
		return Exported{}, err
	}
	return Exported{FileName: tavern.FileName(book.Name, "json"), JSON: tavern.WriteBook(book)}, nil
}
