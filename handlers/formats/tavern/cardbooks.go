package tavern

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/wire"
)

// Books lists all of a card's books in order.
func (card *Card) Books() []*Book {
	if card.Book == nil {
		return slices.Concat(card.Earlier, card.Later)
	}
	return slices.Concat(card.Earlier, []*Book{card.Book}, card.Later)
}

func (card *Card) otherBooks() []otherBooks {
	return []otherBooks{{earlierBooks, &card.Earlier}, {laterBooks, &card.Later}}
}

type otherBooks struct {
	path string
	list *[]*Book
}

// inData is the path, from a card's top, of one of its fields.
func inData(root *loose.Object, path string) string {
	if hasData(root) {
		return "data." + path
	}
	return path
}

// takeBooks reads a card's books, which are kept with records of their own, and leaves something in their place.
func (card *Card) takeBooks(root *loose.Object) (err error) {
	book := merged(root).Object(bookName)
	if book.Raw("entries") != nil {
		if card.Book, err = readEmbedded(book.JSON(), card.Name); err != nil {
			return err
		}
		root.Set(bookPath(root), jsontext.Value(`{"entries":[]}`))
	}
	for _, others := range card.otherBooks() {
		path := inData(root, others.path)
		for _, value := range wire.Items(root.Raw(path)) {
			other, err := readEmbedded(value, card.Name)
			if err != nil {
				return err
			}
			*others.list = append(*others.list, other)
		}
		if len(*others.list) > 0 {
			root.Set(path, jsontext.Value("[]"))
		}
	}
	return nil
}

func readEmbedded(text []byte, name string) (*Book, error) {
	book, err := ReadBook(text, name)
	if err != nil {
		return nil, err
	}
	book.Extra = withMember(book.Extra, embedded, true)
	return book, nil
}

// JSON is WriteCard with what only Catflap reads: the other books, and the id.
func (card *Card) JSON() jsontext.Value {
	root := loose.Parse(WriteCard(&card.Character, card.Book))
	if card.ExportedID != "" {
		root.Set(inData(root, exportedID), card.ExportedID)
	}
	for _, others := range card.otherBooks() {
		var list []jsontext.Value
		for _, book := range *others.list {
			list = append(list, book.write(&cardDialect))
		}
		if len(list) > 0 {
			root.Set(inData(root, others.path), list)
		}
	}
	return root.JSON()
}
