package nekobot

import (
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/tavern"
)

// addCardBooks adds the books inside characters, except those that NekoBot has made world books of.
// It uses and edits only the copy, and both together would put each entry in a prompt twice.
func (d *Data) addCardBooks() {
	worldBooks := d.Books
	for i := range d.Characters {
		item := &d.Characters[i]
		book := item.Value.Book
		if book == nil {
			continue
		}
		at := slices.IndexFunc(worldBooks, func(other Item[tavern.Book]) bool {
			return item.Value.copiedTo(&other.Value)
		})
		if at < 0 {
			d.Books = append(d.Books, Item[tavern.Book]{*book, item.File, item.Digest, book.Notes})
			continue
		}
		reason := model.Phrasef("nekobot.book_copied",
			"NekoBot copied this book of a card to %s, which is imported in its place", worldBooks[at].Value.Name)
		d.Omitted = append(d.Omitted, Omission{item.File, kinds[Books], book.Name, reason})
	}
}

// copiedTo reports whether a book is bound to the character and has an entry of the character's own book.
func (c *Character) copiedTo(book *tavern.Book) bool {
	if !slices.Contains(book.CharacterIDs, c.ID) && !slices.Contains(book.CharacterIDs, c.Name) {
		return false
	}
	contents := map[string]bool{}
	for i := range book.Entries {
		contents[book.Entries[i].Content] = true
	}
	return slices.ContainsFunc(c.Book.Entries, func(e model.Entry) bool { return contents[e.Content] })
}
