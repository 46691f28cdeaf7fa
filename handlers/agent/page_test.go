package agent_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
)

// addLarge adds records of every kind, each with a third of a page of text but for one that exceeds a page.
func addLarge(tx *db.Tx, count int) error {
	chat := model.Session{}
	chat.Record = model.Record{Namespace: "team", ID: "chat"}
	book := model.WorldBook{Record: model.Record{Namespace: "team", ID: "book"}}
	failures := []error{tx.SaveSession(&chat), tx.SaveWorldBook(&book)}
	for i := range count {
		size := model.PageBytes / 3
		if i == 1 {
			size = model.PageBytes
		}
		text := "cat" + strings.Repeat(" ", size)
		record := model.Record{Namespace: "team"}
		summary := model.DocumentSummary{Record: record, Tags: []string{text}}
		failures = append(failures,
			tx.SaveMemory(&model.Memory{Record: record, Content: text}),
			tx.SaveCharacter(&model.Character{
				CharacterSummary: model.CharacterSummary{Record: record, Description: text},
			}),
			tx.SaveDocument(&model.Document{DocumentSummary: summary}),
			tx.SaveEntry(&book, &model.Entry{Content: text}),
			tx.AddMessage("team", "chat", &model.Message{Role: model.FromUser, Content: text}))
	}
	return errors.Join(failures...)
}

func TestPagesEndEarlyAndMissNothing(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	offer(app, "team", model.WebRead)
	const count = 5
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error { return addLarge(tx, count) }))
	for _, list := range []struct{ tool, arguments, ids string }{
		{"web_list_memories", ``, "memories.#.id"},
		{"web_list_memories", `"mem_type":"long",`, "memories.#.id"},
		{"web_search_memories", `"query":"cat","include_repeats":true,`, "results.#.id"},
		{"web_list_characters", ``, "characters.#.id"},
		{"web_list_knowledge", ``, "documents.#.id"},
		{"web_get_world_book", `"book_id":"book",`, "world_book.entries.#.id"},
		{"web_get_messages", `"session_id":"chat",`, "messages.#.id"},
	} {
		seen := map[string]bool{}
		pages := 0
		for offset := int64(0); pages == 0 || offset > 0; pages++ {
			text, _ := app.CallTool("team", "scoped-key", list.tool, fmt.Sprintf(`{%s"offset":%d}`, list.arguments, offset))
			if len(text) > model.PageBytes+2000 {
				t.Errorf("%s: a page of %d bytes", list.tool, len(text))
			}
			for _, id := range gjson.Get(text, list.ids).Array() {
				seen[id.Str] = true
			}
			offset = gjson.Get(text, "next_offset").Int()
		}
		if len(seen) != count || pages != 4 {
			t.Errorf("%s: %d records on %d pages", list.tool, len(seen), pages)
		}
	}
	text, _ := app.CallTool("team", "scoped-key", "web_get_session", `{"session_id":"chat"}`)
	if gjson.Get(text, "session.messages.#").Int() != 2 || gjson.Get(text, "next_offset").Int() != 2 {
		t.Errorf("web_get_session ends with %s", text[max(0, len(text)-200):])
	}
}
