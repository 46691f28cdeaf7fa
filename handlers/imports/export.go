package imports

import (
	"context"
	"math"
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
	// OtherBooks are the ids of books that only Catflap will read: other programs' cards have room for one.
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
		Description: "Give a character as a card, with its world books inside. An imported card keeps every " +
			"field that it came with.",
	}
}

func (in ExportCharacter) Run(ctx context.Context, _ *Service, r *op.Request) (out Exported, err error) {
	var c tavern.Card
	var avatar model.Avatar
	err = r.Read(ctx, func(tx *db.Tx) (err error) {
		if c.Character, err = tx.Character(r.Namespace(), in.CharacterID); err != nil {
			return err
		}
		if c.HasAvatar && in.Format == "png" {
			if avatar, err = tx.Avatar(c.Namespace, c.ID); err != nil {
				return err
			}
		}
		return addBooks(tx, &c)
	})
	if err != nil {
		return out, err
	}
	out.FileName = tavern.FileName(c.Name, in.Format)
	for _, book := range slices.Concat(c.Earlier, c.Later) {
		out.OtherBooks = append(out.OtherBooks, book.ID)
	}
	card := cardFile(&c)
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

// addBooks makes the card's own the book that came in it or, failing that, the first that is bound to the character.
func addBooks(tx *db.Tx, card *tavern.Card) error {
	bound, _, err := tx.WorldBooks(card.Namespace, card.ID, model.Listing{Window: model.Window{Limit: math.MaxInt32}})
	if err != nil || len(bound) == 0 {
		return err
	}
	books := make([]*tavern.Book, len(bound))
	for i := range bound {
		if books[i], err = wholeBook(tx, card.Namespace, bound[i].ID); err != nil {
			return err
		}
	}
	at := max(slices.IndexFunc(books, func(b *tavern.Book) bool { return b.ID == tavern.BookID(card.ID) }), 0)
	card.Earlier = books[:at]
	card.Book = books[at]
	card.Later = books[at+1:]
	return nil
}

// cardFile gives a card that is as it was imported byte for byte, and its digest will find it again. Any other is
// given its id for that.
func cardFile(card *tavern.Card) jsontext.Value {
	file := card.JSON()
	if read, err := tavern.ReadCard(file); err == nil {
		digest, _ := cardDigest(read)
		if digest == stampOf(&card.Record).Digest {
			return file
		}
	}
	card.ExportedID = card.ID
	for _, book := range card.Books() {
		book.ExportedID = book.ID
	}
	return card.JSON()
}

// bookFile is cardFile for a lorebook.
func bookFile(book *tavern.Book) jsontext.Value {
	file := tavern.WriteBook(book)
	if read, err := tavern.ReadBook(file, book.Name); err == nil && bookDigest(read) == stampOf(&book.Record).Digest {
		return file
	}
	book.ExportedID = book.ID
	return tavern.WriteBook(book)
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
	return Exported{FileName: tavern.FileName(book.Name, "json"), JSON: bookFile(book)}, nil
}
