package db

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
)

var worldBooks = newTable("world_books", model.Kind("world book"), "namespace", func(b *model.WorldBook) []cell {
	return []cell{
		stored("name", &b.Name), stored("description", &b.Description), stored("enabled", &b.Enabled),
		computed("entry_count", &b.EntryCount),
	}
})

var entries = newTable("book_entries", model.Kind("entry"), "book_seq", func(e *model.Entry) []cell {
	return []cell{
		stored("name", &e.Name), stored("enabled", &e.Enabled), stored("always_on", &e.AlwaysOn),
		stored("priority", &e.Priority), stored("entry_type", &e.Type),
		stored("keywords", asJSON(&e.Keywords)), stored("match_mode", &e.MatchMode),
		stored("secondary_keys", asJSON(&e.SecondaryKeys)), stored("secondary_logic", &e.SecondaryLogic),
		stored("case_sensitive", &e.CaseSensitive), stored("whole_words", &e.WholeWords),
		stored("use_regex", &e.UseRegex),
		stored("probability", &e.Probability), stored("position", &e.Position), stored("content", &e.Content),
	}
})

// boundTo is the condition that a book is bound to the character of a namespace and id.
const boundTo = `seq IN (SELECT book_seq FROM book_characters b JOIN characters c ON c.seq = b.character_seq
	WHERE c.namespace = ? AND c.id = ?)`

// WorldBooks returns a page of a namespace's books, and their number. A characterID keeps only the books bound to it.
func (tx *Tx) WorldBooks(namespace, characterID string, listing model.Listing) ([]model.WorldBook, int, error) {
	source := *worldBooks
	match := matching("name", listing)
	if characterID != "" {
		match.and(boundTo, namespace, characterID)
		// No index fits an expression, so the query starts from the character's few books and not from
		// all of the namespace's.
		source.owner += " || ''"
	}
	books, total, err := source.list(tx, namespace, match, listing)
	for i := 0; i < len(books) && err == nil; i++ {
		err = tx.readBookCharacters(&books[i])
	}
	return books, total, err
}

// BooksInPlay lists the enabled books that are bound to a character or to none, without their CharacterIDs.
func (tx *Tx) BooksInPlay(namespace, characterID string) ([]model.WorldBook, error) {
	match := new(conditions).and(`enabled = 1 AND (`+boundTo+
		` OR NOT EXISTS (SELECT 1 FROM book_characters WHERE book_seq = seq))`,
		namespace, characterID)
	return worldBooks.find(tx, namespace, match, "ORDER BY created_at, seq")
}

// WorldBook finds one book.
func (tx *Tx) WorldBook(namespace, id string) (model.WorldBook, error) {
	book, err := worldBooks.get(tx, namespace, id)
	if err == nil {
		err = tx.readBookCharacters(&book)
	}
	return book, err
}

func (tx *Tx) readBookCharacters(b *model.WorldBook) (err error) {
	b.CharacterIDs, err = all(tx, column[string],
		`SELECT id FROM book_characters JOIN characters ON seq = character_seq WHERE book_seq = ? ORDER BY position`,
		b.Seq)
	return err
}

// SaveWorldBook creates or replaces a book and its bindings. Its entries stay.
func (tx *Tx) SaveWorldBook(b *model.WorldBook) error {
	if err := worldBooks.save(tx, b.Namespace, b); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM book_characters WHERE book_seq = ?`, b.Seq); err != nil {
		return err
	}
	for position, id := range b.CharacterIDs {
		seq, err := tx.characterSeq(b.Namespace, id)
		if err != nil {
			return model.Within("character_ids", err)
		}
		err = tx.exec(
			`INSERT INTO book_characters (book_seq, character_seq, position) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`,
			b.Seq, seq, position)
		if err != nil {
			return err
		}
	}
	return nil
}

// DeleteWorldBook removes a book with its entries.
func (tx *Tx) DeleteWorldBook(b *model.WorldBook) error {
	return worldBooks.remove(tx, b.Namespace, b.Seq)
}

// Entries returns a page of a book's entries in the order in which they were added, and their
// number. listing.Text is looked for in names, keywords and contents; a zero Limit means all.
func (tx *Tx) Entries(b *model.WorldBook, listing model.Listing) ([]model.Entry, int, error) {
	match := matching("name || ' ' || keywords || ' ' || content", listing)
	order := "ORDER BY seq"
	if listing.Newest {
		order += " DESC"
	}
	listing.Limit = cmp.Or(listing.Limit, 1<<31-1)
	list, cut, err := entries.findPage(tx, b.Seq, match, order, listing.Window)
	if err != nil || isLastPage(len(list), cut, listing.Window) {
		return list, listing.Offset + len(list), err
	}
	if listing.Text == "" {
		return list, b.EntryCount, nil
	}
	total, err := entries.count(tx, b.Seq, match)
	return list, total, err
}

// EachEntry visits a book's entries one at a time, in the order in which they were added. visit must
// not use the transaction.
func (tx *Tx) EachEntry(b *model.WorldBook, visit func(model.Entry)) error {
	var entry model.Entry
	query, args := entries.selectWhere(tx, b.Seq, new(conditions))
	return tx.each(entries.fields(&entry), func() error {
		visit(entry)
		entry = model.Entry{}
		return nil
	}, query+" ORDER BY seq", args...)
}

// EntriesWithExtra lists all of a book's entries, whole, for export.
func (tx *Tx) EntriesWithExtra(b *model.WorldBook) ([]model.Entry, error) {
	return all(tx, entries.fieldsWithExtra, `SELECT `+entries.columns+
		`, extra FROM book_entries WHERE book_seq = ? ORDER BY seq`, b.Seq)
}

// Entry finds one entry of a book.
func (tx *Tx) Entry(b *model.WorldBook, id string) (model.Entry, error) {
	return entries.get(tx, b.Seq, id)
}

// SaveEntry adds an entry to a saved book, or replaces the one with its ID.
func (tx *Tx) SaveEntry(b *model.WorldBook, e *model.Entry) error {
	e.MatchMode = cmp.Or(e.MatchMode, model.MatchAny)
	e.SecondaryLogic = cmp.Or(e.SecondaryLogic, model.MatchAny)
	if err := entries.save(tx, b.Seq, e); err != nil {
		return err
	}
	added := 0
	if e.Revision == 1 {
		added = 1
	}
	return tx.touchBook(b, added, e.UpdatedAt)
}

// DeleteEntry removes an entry from its book.
func (tx *Tx) DeleteEntry(b *model.WorldBook, e *model.Entry) error {
	if err := entries.remove(tx, b.Seq, e.Seq); err != nil {
		return err
	}
	return tx.touchBook(b, -1, model.Now())
}

// touchBook leaves the revision alone: a change to an entry does not clash with an edit of the book's own fields.
func (tx *Tx) touchBook(b *model.WorldBook, added int, at model.Time) error {
	b.EntryCount += added
	b.UpdatedAt = max(b.UpdatedAt, at)
	return tx.exec(`UPDATE world_books SET entry_count = entry_count + ?, updated_at = ? WHERE seq = ?`, added,
		b.UpdatedAt, b.Seq)
}
