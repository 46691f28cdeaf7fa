package imports

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/tavern"
)

func bookDigest(book *tavern.Book) string {
	parts := [][]byte{book.Extra}
	for i := range book.Entries {
		parts = append(parts, book.Entries[i].Extra)
	}
	return loose.Digest(parts...)
}

func readBook(_ context.Context, _ *Job, f *File) (Write, error) {
	text, err := f.Text()
	if err != nil {
		return nil, err
	}
	book, err := tavern.ReadBook(text, f.Stem())
	if err != nil {
		return nil, err
	}
	digest := bookDigest(book)
	return func(w *Writer) error {
		in := w.lorebook(book, digest, owner{})
		err := w.assignID(in, identity{
			family: []string{book.Name}, exportedID: book.ExportedID, names: (*db.Tx).WorldBookNames, name: book.Name,
		})
		if err != nil {
			return err
		}
		old, err := in.find(book.ID)
		if err != nil {
			return err
		}
		if old == nil && book.Enabled {
			in.notes = model.JoinPhrases(in.notes, model.Phrasef("imports.global_book",
				"it applies to every chat until it is bound to a character"))
		}
		return w.store(in)
	}, nil
}

// owner is the character whose card holds a book. It is zero for a lorebook by itself.
type owner struct {
	id, name string
	// rebinds is set when even a book that stays as it is must be bound to the character.
	rebinds bool
}

// bind wakes a book that was left disabled by the loss of its last character.
func (o owner) bind(book *model.WorldBook, enabledInFile bool) {
	if o.id == "" || slices.Contains(book.CharacterIDs, o.id) {
		return
	}
	if len(book.CharacterIDs) == 0 {
		book.Enabled = enabledInFile
	}
	book.CharacterIDs = append(book.CharacterIDs, o.id)
}

// lorebook is book for a file that says nothing of other characters. So binding the book here, or switching it on or
// off, is no edit, and outlasts a new version of the file.
func (w *Writer) lorebook(b *tavern.Book, digest string, of owner) *incoming {
	old := new(tavern.Book)
	in := w.book(b, &old.WorldBook, digest, b.Notes)
	enabledInFile := b.Enabled
	in.edited = func() bool {
		was := old.AsRead()
		return old.Name != was.Name || old.Description != was.Description
	}
	in.isExport = func() (_ bool, err error) {
		old.Entries, err = w.Tx.EntriesWithExtra(&old.WorldBook)
		return b.IsExportOf(*old), err
	}
	save := in.save
	in.save = func(replacing bool) error {
		if replacing {
			b.CharacterIDs = old.CharacterIDs
		}
		if replacing && old.Enabled != old.AsRead().Enabled {
			b.Enabled = old.Enabled
		}
		of.bind(&b.WorldBook, enabledInFile)
		return save(replacing)
	}
	in.mend = func() (model.Phrase, error) {
		if !of.rebinds || slices.Contains(old.CharacterIDs, of.id) {
			return model.Phrase{}, nil
		}
		err := w.inLast(func(w *Writer) error { return w.rebind(b.ID, of, enabledInFile) })
		return model.Phrasef("imports.rebound", "it is bound to %s", of.name), err
	}
	return in
}

func (w *Writer) rebind(bookID string, of owner, enabledInFile bool) error {
	if w.savesNothing {
		return nil
	}
	book, err := w.Tx.WorldBook(w.Namespace(), bookID)
	if err != nil {
		return err
	}
	of.bind(&book, enabledInFile)
	book.UpdatedAt = model.Now()
	return w.Tx.SaveWorldBook(&book)
}
