package tavern

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/wire"
)

// Members of Extra, beside source.
const (
	// embedded marks a book that came inside a card.
	embedded = "embedded"
	// wrapper is the object around a V3 lorebook's data.
	wrapper = "wrapper"
	// givenName is the name that a book without one was given.
	givenName = "givenName"
	// mapKey is an entry's key in a book whose entries are a map.
	mapKey = "key"
)

// Book is a lorebook. Its Extra and those of its Entries are needed to write it as it was read.
type Book struct {
	model.WorldBook
	Entries []model.Entry
	Notes   model.Phrase
	// ExportedID, if any, is the id that the book has where it was exported.
	ExportedID string
}

// BookID is the id of the book that came inside a character's card.
func BookID(characterID string) string { return loose.ID(characterID + "-book") }

// IsBook reports whether the top-level members of a JSON object are a lorebook's.
func IsBook(member func(name string) jsontext.Value) bool {
	spec, _ := loose.Scalar(member("spec"))
	if spec == "lorebook_v3" {
		return true
	}
	for _, value := range wire.Items(member("entries")) {
		entry := loose.Parse(value)
		return entry.Has("content") && (entry.Has("key") || entry.Has("keys") || entry.Has("uid"))
	}
	return member("entries").Kind() == '{'
}

// ReadBook reads SillyTavern's world info, a card's book, or a V3 lorebook. name is for one that has none.
func ReadBook(text []byte, name string) (*Book, error) {
	value, err := loose.Clean(text)
	if err != nil {
		return nil, err
	}
	root := loose.Parse(value)
	extra := loose.Parse(nil)
	if hasData(root) && !root.Has("entries") {
		outer := root
		root = outer.Object("data")
		outer.Put("data", jsontext.Value("{}"))
		extra.Put(wrapper, outer.JSON())
	}
	entries := root.Raw("entries")
	if entries.Kind() != '{' && entries.Kind() != '[' {
		return nil, model.Problemf("tavern.bad_entries", "the lorebook's entries should be a list or a map")
	}
	book := &Book{WorldBook: readBookFields(root, name), ExportedID: readExportedID(root)}
	ids := loose.IDs{}
	for key, value := range wire.Items(entries) {
		if value.Kind() != '{' {
			return nil, model.Problemf("tavern.entry_not_object",
				"entry %s of the lorebook is not an object", cmp.Or(key, strconv.Itoa(len(book.Entries))))
		}
		fields := root.Child(value)
		entry := dialectOf(fields).read(fields)
		entry.ID = ids.Next(cmp.Or(fields.Text("uid", "id"), key))
		entry.Extra = fields.Under(source)
		if entries.Kind() == '{' {
			entry.Extra = withMember(entry.Extra, mapKey, key)
		}
		book.Entries = append(book.Entries, entry)
	}
	root.Put("entries", jsontext.Value{entries[0], entries[len(entries)-1]})
	extra.Put(source, root.JSON())
	if root.Text("name") == "" {
		extra.Set(givenName, name)
	}
	book.Extra = extra.JSON()
	book.Notes = root.Notes()
	return book, root.Err
}

func readBookFields(root *loose.Object, name string) model.WorldBook {
	return model.WorldBook{
		Name: cmp.Or(root.Text("name"), name), Description: root.Text("description"),
		Enabled: root.Bool(true, bookEnabled),
	}
}

// AsRead is the book's own fields as its file had them.
func (book *Book) AsRead() model.WorldBook {
	extra := loose.Parse(book.Extra)
	return readBookFields(extra.Object(source), extra.Text(givenName))
}

// IsExportOf reports whether a book that was read is what exporting a stored one would give, be that on or off.
func (book *Book) IsExportOf(stored Book) bool {
	stored.ExportedID = book.ExportedID
	stored.Enabled = book.Enabled
	if loose.Parse(book.Extra).Has(embedded) {
		return bytes.Equal(book.write(&cardDialect), stored.write(&cardDialect))
	}
	return bytes.Equal(WriteBook(book), WriteBook(&stored))
}

// WriteBook gives a book as the file that it came from, or else as SillyTavern's world info.
func WriteBook(book *Book) jsontext.Value {
	extra := loose.Parse(book.Extra)
	d := &worldDialect
	if !extra.Has(embedded) {
		d = cmp.Or(sourceDialect(extra), d)
	}
	if extra.Has(wrapper) {
		return withMember(extra.Raw(wrapper), "data", book.write(d))
	}
	return book.write(d)
}

// sourceDialect is the dialect that a book was imported in, or nil for one made here.
func sourceDialect(extra *loose.Object) *dialect {
	switch {
	case !extra.Has(source):
		return nil
	case extra.Has(embedded) || extra.Raw(source+".entries").Kind() == '[':
		return &cardDialect
	default:
		return &worldDialect
	}
}

func (book *Book) write(d *dialect) jsontext.Value {
	extra := loose.Parse(book.Extra)
	root := extra.Object(source)
	native := sourceDialect(extra) == d
	asMap := d == &worldDialect
	if native { // The entries stay a list or a map, as they were read.
		asMap = root.Raw("entries").Kind() == '{'
	} else if !root.Has("extensions") {
		root.Put("extensions", jsontext.Value("{}"))
	}
	was := book.AsRead()
	newID := book.ExportedID != "" && book.ExportedID != readExportedID(root)
	if book.Name != was.Name || !native || newID {
		root.Set("name", book.Name)
	}
	if book.Description != was.Description {
		root.Set("description", book.Description)
	}
	if book.Enabled != was.Enabled {
		root.Set(bookEnabled, book.Enabled)
	}
	if newID {
		root.Set(exportedID, book.ExportedID)
	}

	list := []jsontext.Value{}
	byKey := loose.Parse(nil)
	next := book.firstFreeNumber()
	for i := range book.Entries {
		kept := loose.Parse(book.Entries[i].Extra)
		fields := kept.Object(source)
		key := kept.Text(mapKey)
		if !kept.Has(source) || !native {
			fields = d.convert(fields, next)
			key = strconv.Itoa(next)
			next++
		}
		dialectOf(fields).overlay(fields, book.Entries[i])
		list = append(list, fields.JSON())
		byKey.Put(key, list[i])
	}
	if asMap {
		root.Put("entries", byKey.JSON())
	} else {
		root.Set("entries", list)
	}
	return root.JSON()
}

// firstFreeNumber is above the number of every entry that was read.
func (book *Book) firstFreeNumber() (number int) {
	for i := range book.Entries {
		kept := loose.Parse(book.Entries[i].Extra)
		number = max(number, kept.Int(-1, mapKey)+1, kept.Int(-1, source+".uid", source+".id")+1)
	}
	return number
}
