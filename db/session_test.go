package db

import (
	"errors"
	"io/fs"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/migrations"
)

func TestOlderChatsAndMemoriesFollowTheirCharacter(t *testing.T) {
	names, err := fs.Glob(migrations.Files, "sqlite/*_chats_follow_cards.sql")
	succeed(t, err)
	migration, err := fs.ReadFile(migrations.Files, names[0])
	succeed(t, err)
	onBothEngines(t, func(t *testing.T, at Location) {
		store, err := Open(t.Context(), at)
		succeed(t, err)
		card := model.Character{SystemPrompt: "Purr."}
		card.ID = "cat"
		card.Name = "Mimi"
		card.Scenario = "A roof"
		writeIndex(t, store, func(tx *Tx) error {
			chat := model.Session{Scenario: "A boat"}
			chat.ID = "chat"
			chat.CharacterID = card.ID
			return errors.Join(
				tx.SaveCharacter(&card), tx.SaveSession(&chat),
				tx.SaveMemory(&model.Memory{Title: "Fish", CharacterName: "Unknown"}),
				tx.exec(`UPDATE sessions SET sender_name = 'Mimi', system_prompt = 'Purr.'`),
				tx.exec(`UPDATE memories SET character_name = 'Mimi　 '`),
				tx.exec(`DROP INDEX sessions_by_activity`))
		})
		succeed(t, store.Close())
		engine, err := at.engine()
		succeed(t, err)
		migrating, err := engine.open(t.Context(), mainTables)
		succeed(t, err)
		_, err = migrating.ExecContext(t.Context(), string(migration))
		succeed(t, errors.Join(err, migrating.Close()))

		store, err = Open(t.Context(), at)
		succeed(t, err)
		defer store.Close()
		writeIndex(t, store, func(tx *Tx) error {
			found, _, searchErr := tx.SearchMemories("", search.Parse("fish"),
				model.MemoryFilter{CharacterName: "Mimi"}, model.Window{Limit: 5})
			card.Name = "Momo"
			card.SystemPrompt = "Hiss."
			saveErr := tx.SaveCharacter(&card)
			chat, err := tx.Session("", "chat")
			if len(found) != 1 || chat.SenderName != "Momo" || chat.SystemPrompt != "Hiss." ||
				chat.Scenario != "A boat" {
				t.Errorf("she recalls %+v, and her chat is %+v", found, chat)
			}
			listed, _, listErr := tx.As("anyone").Sessions("", model.SessionFilter{},
				model.Listing{Window: everything, ByActivity: true})
			if len(listed) != 1 || listed[0].SenderName != "Momo" {
				t.Errorf("the list holds %+v", listed)
			}
			return errors.Join(searchErr, saveErr, err, listErr)
		})
	})
}
