package imports

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/tavern"
)

// character reads the stored record, if any, into old.
func (w *Writer) character(c, old *model.Character, digest string, notes model.Phrase) *incoming {
	return &incoming{
		kind: "character", name: c.Name, notes: notes, record: &c.Record, stamp: stamp{Digest: digest},
		find: finder(w, old, (*db.Tx).Character),
		save: func(bool) error { return w.Tx.SaveCharacter(c) },
	}
}

var pictureTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

func isPicture(content []byte) bool {
	return slices.Contains(pictureTypes, http.DetectContentType(content))
}

// inlinePicture decodes a data URL, or returns nil.
func inlinePicture(url string) []byte {
	header, encoded, _ := strings.Cut(url, ",")
	if strings.HasPrefix(header, "data:") {
		if picture, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			return picture
		}
	}
	return nil
}

// putAvatar stores a character's picture. action is what put has just done to the character.
func (w *Writer) putAvatar(id string, picture []byte, action Action) error {
	if picture == nil || action == Skipped {
		return nil
	}
	if action != Created && w.slicer != nil {
		return w.inLast(func(w *Writer) error { return w.putAvatar(id, picture, action) })
	}
	c, err := w.Tx.Character(w.Namespace(), id)
	if w.savesNothing && model.CodeOf(err) == model.NotFound {
		return nil
	}
	if err != nil {
		return err
	}
	if action == Unchanged {
		old, err := w.Tx.Avatar(w.Namespace(), id)
		switch {
		case err != nil && model.CodeOf(err) != model.NotFound:
			return err
		case bytes.Equal(old.Image, picture):
			return nil
		case c.HasAvatar && !w.Options.Force:
			w.Report("avatar", c.Name, Skipped, model.Phrasef("imports.other_avatar",
				"the character has another; force the import to replace it"))
			return nil
		}
		w.Report("avatar", c.Name, Changed, model.Phrase{})
	}
	return w.Tx.SetAvatar(&c, model.Avatar{MediaType: http.DetectContentType(picture), Image: picture})
}

// book reads the stored record, if any, into old.
func (w *Writer) book(b *tavern.Book, old *model.WorldBook, digest string, notes model.Phrase) *incoming {
	storedEntries := func() ([]model.Entry, error) {
		entries, _, err := w.Tx.Entries(old, model.Listing{})
		return entries, err
	}
	in := &incoming{
		kind: "world book", name: b.Name, record: &b.Record,
		stamp: stamp{Digest: digest, Parts: entriesDigest(b.Entries)},
		find:  finder(w, old, (*db.Tx).WorldBook),
	}
	remarks := loose.Remarks{}
	for i := range b.Entries {
		if problem, ok := errors.AsType[*model.Error](agent.UnreadableKey(&b.Entries[i])); ok {
			remarks.Note("imports.unreadable_key", "a key of entry %s never matches: %s",
				b.Entries[i].ID, problem.Reason)
		}
	}
	in.notes = model.JoinPhrases(notes, remarks.Notes())
	in.storedParts = func() (string, error) {
		entries, err := storedEntries()
		return entriesDigest(entries), err
	}
	in.save = func(replacing bool) (err error) {
		var gone []model.Entry
		if replacing {
			gone, err = storedEntries()
		}
		if replacing && len(b.CharacterIDs) == 0 {
			b.CharacterIDs = old.CharacterIDs // Unbound, it would apply to every chat.
		}
		for i := 0; i < len(gone) && err == nil; i++ {
			err = w.Tx.DeleteEntry(old, &gone[i])
		}
		if err == nil {
			err = w.Tx.SaveWorldBook(&b.WorldBook)
		}
		for i := 0; i < len(b.Entries) && err == nil; i++ {
			entry := &b.Entries[i]
			if entry.UpdatedAt == 0 {
				entry.CreatedAt = b.CreatedAt
				entry.UpdatedAt = b.UpdatedAt
			}
			err = w.Tx.SaveEntry(&b.WorldBook, &b.Entries[i])
			if err == nil {
				err = w.pause()
			}
		}
		return err
	}
	return in
}

// entriesDigest counts an unsaved entry as revision 1, which saving will give it.
func entriesDigest(entries []model.Entry) string {
	var list []byte
	for i := range entries {
		list = fmt.Appendf(list, "%s %d,", entries[i].ID, max(entries[i].Revision, 1))
	}
	return loose.Digest(list)
}

func (w *Writer) chat(c *tavern.Chat, digest string, notes model.Phrase) *incoming {
	var old model.Session
	in := &incoming{
		kind: "chat", name: c.Name, notes: notes, record: &c.Record,
		stamp: stamp{Digest: digest, Parts: messagesDigest(c.Messages)},
		find:  finder(w, &old, (*db.Tx).Session),
	}
	in.storedParts = func() (string, error) {
		messages, err := w.Tx.Messages(&old,
			model.MessageFilter{Window: model.Window{Limit: math.MaxInt32}, WithSystem: true})
		return messagesDigest(messages), err
	}
	in.save = func(replacing bool) error {
		err := w.Tx.SaveSession(&c.Session)
		if err == nil && replacing {
			err = w.Tx.ClearMessages(&c.Session)
		}
		for i := 0; i < len(c.Messages) && err == nil; i++ {
			err = w.Tx.AddMessage(c.Namespace, c.ID, &c.Messages[i])
			if err == nil {
				err = w.pause()
			}
		}
		return err
	}
	return in
}

func messagesDigest(messages []model.Message) string {
	parts := make([]string, 0, 2*len(messages))
	for i := range messages {
		parts = append(parts, messages[i].ID, messages[i].Content)
	}
	return loose.Digest(parts...)
}

func (w *Writer) document(d *model.Document, digest string, notes model.Phrase) *incoming {
	old := new(model.Document)
	return &incoming{
		kind: "document", name: d.Title, notes: notes, record: &d.Record, stamp: stamp{Digest: digest},
		find: finder(w, old, (*db.Tx).Document), found: old,
		save: func(bool) error { return w.Tx.SaveDocument(d) },
	}
}

// characterID resolves a reference that is an id or a name. A name means the character that this
// import brought, or else the only one that has it. It is empty when there is no such character.
func (w *Writer) characterID(reference string) (string, error) {
	if id, known := w.characters[reference]; known || reference == "" {
		return id, nil
	}
	c, err := w.Tx.Character(w.Namespace(), loose.ID(reference))
	if model.CodeOf(err) == model.NotFound {
		var similar []model.CharacterSummary
		similar, _, err = w.Tx.Characters(w.Namespace(), "",
			model.Listing{Text: reference, Window: model.Window{Limit: 1000}})
		c.ID = ""
		named := slices.DeleteFunc(similar, func(c model.CharacterSummary) bool { return c.Name != reference })
		if len(named) == 1 {
			c.ID = named[0].ID
		}
	}
	w.characters[reference] = c.ID
	return c.ID, err
}

// introduce lets later records of this import refer to a character.
func (w *Writer) introduce(c *model.Character) {
	w.characters[c.ID] = c.ID
	if w.characters[c.Name] == "" {
		w.characters[c.Name] = c.ID
	}
}
