package imports

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/tavern"
)

var (
	cardFormat = Format{
		Name: model.Phrasef("imports.format_cards", "character cards"), Scope: model.WebWrite, Read: readCard,
		Separable: true,
		Recognise: func(_ *Job, f *File) bool { return tavern.IsCard(f.Member) },
	}
	pngCardFormat = Format{
		Name: model.Phrasef("imports.format_cards", "character cards"), Scope: model.WebWrite, Read: readPNGCard,
		Separable: true,
		Recognise: isPNGCard,
	}
	bookFormat = Format{
		Name: model.Phrasef("imports.format_lorebooks", "lorebooks"), Scope: model.WebWrite, Read: readBook,
		Separable: true,
		Recognise: func(_ *Job, f *File) bool { return tavern.IsBook(f.Member) },
	}
	chatFormat = Format{
		Name: model.Phrasef("imports.format_chats", "SillyTavern chats"), Scope: model.WebWrite, Read: readChat,
		Separable: true,
		Recognise: func(_ *Job, f *File) bool { return tavern.IsChat(f.Member) },
	}
)

// isPNGCard says yes to a damaged PNG, which may be a card whose end is missing.
func isPNGCard(j *Job, f *File) bool {
	if !tavern.IsPNG(f.Head()) {
		return false
	}
	content, _ := f.Bytes() // The job reports a failure to read.
	if _, _, err := tavern.SplitPNG(content); errors.Is(err, tavern.ErrNoCard) {
		f.forget()
		j.Skip(f, model.Phrasef("imports.only_picture", "a picture with no character card in it"))
	}
	return !f.taken
}

func readPNGCard(_ context.Context, _ *Job, f *File) (Write, error) {
	content, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	text, picture, err := tavern.SplitPNG(content)
	if err != nil {
		return nil, err
	}
	if tavern.IsBlank(picture) {
		picture = nil
	}
	card, err := tavern.ReadCard(text)
	return writeCard(card, picture), err
}

// readCard reads a JSON card, which in a CHARX has its pictures beside it.
func readCard(_ context.Context, j *Job, f *File) (Write, error) {
	text, err := f.Text()
	if err != nil {
		return nil, err
	}
	card, err := tavern.ReadCard(text)
	if err != nil {
		return nil, err
	}
	picture := inlinePicture(card.Icon)
	scheme, name, _ := strings.Cut(card.Icon, "://")
	//nolint:misspell // The first spelling is the standard's own.
	if scheme == "embeded" || scheme == "embedded" {
		icon := j.Find(path.Join(f.Dir(), path.Clean("/"+name)))
		if icon != nil && isPicture(icon.Head()) {
			j.Take(icon)
			if picture, err = icon.Bytes(); err != nil {
				return nil, err
			}
		}
	}
	if !isPicture(picture) {
		picture = nil
		if card.Icon != "" && card.Icon != "ccdefault:" {
			card.Notes = model.JoinPhrases(card.Notes, model.Phrasef("imports.no_picture",
				"its picture is not in the file, so it has no avatar"))
		}
	}
	if path.Ext(path.Dir(f.key)) == ".charx" {
		for _, asset := range j.Under(f.Dir()) {
			j.Skip(asset, model.Phrasef("imports.other_asset", "of a card's assets, only the main picture is kept"))
		}
	}
	return writeCard(card, picture), nil
}

// cardDigest also gives the digest of each of the card's Books.
func cardDigest(card *tavern.Card) (digest string, ofBooks []string) {
	for _, book := range card.Books() {
		ofBooks = append(ofBooks, bookDigest(book))
	}
	return loose.Digest(string(card.Extra), strings.Join(ofBooks, "")), ofBooks
}

func writeCard(card *tavern.Card, picture []byte) Write {
	if card == nil {
		return nil
	}
	digest, ofBooks := cardDigest(card)
	return func(w *Writer) error {
		stored := *card
		in := w.character(&card.Character, &stored.Character, digest, card.Notes)
		in.isExport = func() (bool, error) { return bytes.Equal(stored.JSON(), card.JSON()), nil }
		err := w.assignID(in, identity{
			family: []string{card.Name, cmp.Or(card.Creator, card.Description)}, exportedID: card.ExportedID,
			names: (*db.Tx).CharacterNames, name: card.Name,
		})
		if err != nil {
			return err
		}
		action, err := w.put(in)
		if err != nil {
			return err
		}
		w.introduce(&card.Character)
		of := owner{id: card.ID, name: card.Name, rebinds: action == Created || w.Options.Force}
		for i, book := range card.Books() {
			book.ID = bookIDIn(card, book, i)
			if err := w.store(w.lorebook(book, ofBooks[i], of)); err != nil {
				return err
			}
		}
		return w.putAvatar(card.ID, picture, action)
	}
}

// bookIDIn gives a copy of a character books of its own.
func bookIDIn(card *tavern.Card, book *tavern.Book, position int) string {
	switch {
	case card.ID == card.ExportedID && book.ExportedID != "":
		return book.ExportedID
	case book == card.Book:
		return tavern.BookID(card.ID)
	default:
		return tavern.BookID(fmt.Sprintf("%s-other-%d", card.ID, position))
	}
}

func readChat(_ context.Context, _ *Job, f *File) (Write, error) {
	text, err := f.Text()
	if err != nil {
		return nil, err
	}
	chat, err := tavern.ReadChat(text, f.Stem())
	if err != nil {
		return nil, err
	}
	parts := [][]byte{chat.Extra}
	for _, m := range chat.Messages {
		parts = append(parts, []byte(m.Content), m.Meta)
	}
	digest := loose.Digest(parts...)
	return func(w *Writer) (err error) {
		in := w.chat(chat, digest, chat.Notes)
		if chat.CharacterID, err = w.characterID(chat.SenderName); err != nil {
			return err
		}
		if chat.CharacterID == "" {
			in.notes = model.JoinPhrases(in.notes, unbound(cmp.Or(chat.SenderName, "?")))
		}
		if err := w.assignID(in, identity{family: []string{chat.SenderName, chat.Name}}); err != nil {
			return err
		}
		return w.store(in)
	}, nil
}

func unbound(character string) model.Phrase {
	return model.Phrasef("imports.unbound", "it is not bound to %s, since there is no one such character", character)
}
