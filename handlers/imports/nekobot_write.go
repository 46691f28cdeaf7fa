package imports

import (
	"cmp"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/nekobot"
	"github.com/catflap/catflap/handlers/formats/tavern"
	"github.com/catflap/catflap/handlers/secret"
)

// nekobotWrite stores a NekoBot folder.
type nekobotWrite struct {
	*Writer
	*nekobot.Data
	portraits   map[string][]byte
	done, total int
	err         error
}

func (n *nekobotWrite) write(w *Writer) error {
	n.Writer = w
	n.total = len(n.Characters) + len(n.Books) + len(n.Chats) + len(n.Memories) +
		len(n.Documents) + len(n.Models) + len(n.Usage)
	w.report.Changes = slices.Grow(w.report.Changes, n.total+len(n.Omitted))
	writeEach(n, n.Characters, n.writeCharacter)
	writeEach(n, n.Books, n.writeBook)
	writeEach(n, n.Chats, n.writeChat)
	for i := 0; i < len(n.Memories) && n.err == nil; i++ {
		writeEach(n, []nekobot.Item[model.Memory]{n.Unpack(n.Memories[i])}, n.writeMemory)
	}
	writeEach(n, n.Documents, n.writeDocument)
	writeEach(n, n.Models, n.writeModel)
	writeEach(n, n.Usage, func(item *nekobot.Item[model.DailyUsage]) error {
		return n.inLast(func(*Writer) error { return n.writeUsage(item) })
	})
	for _, omitted := range n.Omitted {
		w.file = omitted.File
		w.Report(omitted.Kind, omitted.Name, Skipped, omitted.Reason)
	}
	return n.err
}

func writeEach[T any](n *nekobotWrite, items []nekobot.Item[T], write func(*nekobot.Item[T]) error) {
	for i := 0; i < len(items) && n.err == nil; i++ {
		n.file = items[i].File
		n.done++
		n.err = write(&items[i])
		if n.err == nil {
			n.err = n.pause()
		}
		n.tell(Writing, n.done, n.total)
	}
}

func (n *nekobotWrite) writeCharacter(item *nekobot.Item[nekobot.Character]) error {
	c := &item.Value.Character
	action, err := n.put(n.character(c, new(model.Character), item.Digest, item.Notes))
	if err != nil {
		return err
	}
	n.introduce(c)
	return n.putAvatar(c.ID, n.portraits[c.ID], action)
}

func (n *nekobotWrite) writeBook(item *nekobot.Item[tavern.Book]) error {
	book := &item.Value
	references := item.Value.CharacterIDs
	book.CharacterIDs = nil
	for _, reference := range references {
		id, err := n.characterID(reference)
		if err != nil {
			return err
		}
		if id == "" {
			item.Notes = model.JoinPhrases(item.Notes, unbound(reference))
		} else {
			book.CharacterIDs = append(book.CharacterIDs, id)
		}
	}
	if len(references) > 0 && len(book.CharacterIDs) == 0 && book.Enabled {
		book.Enabled = false
		item.Notes = model.JoinPhrases(item.Notes, model.Phrasef("imports.book_disabled",
			"it is disabled, or it would apply to every chat"))
	}
	// A character that has arrived since the last import changes the book.
	digest := loose.Digest(append([]string{item.Digest}, book.CharacterIDs...)...)
	return n.store(n.book(book, new(model.WorldBook), digest, item.Notes))
}

func (n *nekobotWrite) writeChat(item *nekobot.Item[tavern.Chat]) (err error) {
	chat := &item.Value
	reference := item.Value.CharacterID
	if chat.CharacterID, err = n.characterID(cmp.Or(reference, chat.SenderName)); err != nil {
		return err
	}
	if reference != "" && chat.CharacterID == "" {
		item.Notes = model.JoinPhrases(item.Notes, unbound(reference))
	}
	return n.store(n.chat(chat, loose.Digest(item.Digest, chat.CharacterID), item.Notes))
}

func (n *nekobotWrite) writeMemory(item *nekobot.Item[model.Memory]) error {
	m := &item.Value
	old := new(model.Memory)
	return n.store(&incoming{
		kind: "memory", name: m.Title, notes: item.Notes, record: &m.Record, stamp: stamp{Digest: item.Digest},
		find: finder(n.Writer, old, (*db.Tx).Memory), found: old,
		save: func(bool) error { return n.Tx.SaveMemory(m) },
	})
}

func (n *nekobotWrite) writeDocument(item *nekobot.Item[model.Document]) error {
	return n.store(n.document(&item.Value, item.Digest, item.Notes))
}

func (n *nekobotWrite) writeModel(item *nekobot.Item[nekobot.Model]) error {
	m := &item.Value.AIModel
	vault := n.Store.Vault()
	if !n.Caller.Scopes.Allow(model.Admin) {
		n.Report("model", m.Name, Skipped, model.Phrasef("imports.models_denied",
			"only an administrator can import models"))
		return nil
	}
	// The digest covers the API key, so it is keyed: a backup must not let anyone test guesses.
	digest := loose.Digest(item.Digest, string(vault.Derive("import")))
	return n.store(&incoming{
		kind: "model", name: m.Name, notes: item.Notes, record: &m.Record, stamp: stamp{Digest: digest},
		find: finder(n.Writer, new(model.AIModel), (*db.Tx).AIModel),
		save: func(bool) (err error) {
			key := item.Value.Key
			if key != "" {
				if m.APIKey, err = vault.Seal([]byte(key)); err != nil {
					return err
				}
			}
			address, err := secret.BaseURL{}.Replace(vault, m.BaseURL)
			if err != nil {
				return err
			}
			m.BaseURL = address.URL
			m.SealedURL = address.Sealed
			return n.Tx.SaveAIModel(m)
		},
	})
}

func (n *nekobotWrite) writeUsage(item *nekobot.Item[model.DailyUsage]) error {
	usage := item.Value
	old, err := n.Tx.Usage(n.Namespace(),
		model.UsageFilter{Model: usage.Model, FirstDay: usage.Day, LastDay: usage.Day, UserID: new("")})
	if err != nil || slices.Contains(old, usage) {
		n.Report("usage", usage.Model, Unchanged, model.Phrase{})
		return err
	}
	action := Created
	if len(old) > 0 {
		action = Changed
	}
	n.Report("usage", usage.Model, action, model.JoinPhrases(item.Notes, model.Phrasef("imports.usage_day",
		"totals have no date, and are booked on %s", usage.Day)))
	return n.Tx.SetUsage(n.Namespace(), usage)
}
