package imports_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/op"
)

const manyRecords = 2000

// largeFolder has a character, a long chat with it, and many memories, of which the first has the given text.
func largeFolder(first string) []imports.Upload {
	memories := []string{fmt.Sprintf(`{"id":"first","content":%q}`, first)}
	var messages []string
	for i := range manyRecords {
		text := fmt.Sprint(strings.Repeat("harbour ", 10), i)
		memories = append(memories, fmt.Sprintf(`{"id":"m%d","content":%q}`, i, text))
		messages = append(messages, fmt.Sprintf(`{"role":"user","content":%q}`, text))
	}
	return []imports.Upload{
		{Name: "data/character/profiles.json", Text: `[{"id":"cat","name":"Cat"}]`},
		{Name: "data/sessions.json", Text: `{"s":{"character_id":"cat","messages":[` + strings.Join(messages, ",") + `]}}`},
		{Name: "data/memories.json", Text: "[" + strings.Join(memories, ",") + "]"},
	}
}

func wantHeld(t *testing.T, app *apptest.App, want string) {
	t.Helper()
	apptest.Check(t, app.Store.Read(t.Context(), func(tx *db.Tx) error {
		page := model.Listing{Window: model.Window{Limit: 1}}
		_, memories, err := tx.Memories("", model.MemoryFilter{}, page)
		apptest.Check(t, err)
		_, characters, err := tx.Characters("", "", page)
		apptest.Check(t, err)
		unfinished, err := tx.Imports()
		chat, _ := tx.Session("", "s")
		first, _ := tx.Memory("", "first")
		got := fmt.Sprintf("%d characters, %d messages, %d memories, %s", characters, chat.MessageCount, memories, first.Content)
		if got != want || len(unfinished) > 0 {
			t.Errorf("got %s and %d unfinished imports, want %s", got, len(unfinished), want)
		}
		return err
	}))
}

func TestALargeImportIsAllOrNothing(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, imports.Import{Files: []imports.Upload{{Name: "data/memories.json", Text: `[{"id":"first","content":"old"}]`}}})
	const before = "0 characters, 0 messages, 1 memories, old"

	preview := apptest.Do(app, imports.Import{Files: largeFolder("new"), DryRun: true})
	wantHeld(t, app, before)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := op.Do(ctx, app.Ops, app.Admin, imports.Import{Files: largeFolder("new"), Progress: func(p imports.Progress) {
		if p.Stage == imports.Writing && p.Done == manyRecords {
			cancel()
		}
	}})
	if err == nil {
		t.Error("the cancelled import succeeded")
	}
	wantHeld(t, app, before)

	report := apptest.Do(app, imports.Import{Files: largeFolder("new")})
	wantHeld(t, app, "1 characters, 2000 messages, 2001 memories, new")
	for _, r := range []imports.Report{preview, report} {
		if r.Created != manyRecords+2 || r.Changed != 1 {
			t.Errorf("%d created, %d changed", r.Created, r.Changed)
		}
	}
}

func TestAKilledImportIsTakenBackAtTheNextStart(t *testing.T) {
	dir := t.TempDir()
	app := apptest.StartWith(t, apptest.Options{DataDir: dir})
	apptest.Do(app, imports.Import{Files: []imports.Upload{{
		Name: "data/memories.json", Text: `[{"id":"first","content":"old"},{"id":"second","content":"text"}]`,
	}}})
	// What a kill leaves: a journal whose lock nobody holds.
	journal := db.Import{ID: "killed"}
	apptest.Check(t, os.WriteFile(filepath.Join(dir, "import-killed.lock"), nil, 0o600))
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
		edited, err := tx.Memory("", "first")
		edited.Content = "edited"
		_, beginErr := tx.BeginImport(journal)
		return errors.Join(err, beginErr, tx.SaveMemory(&edited), tx.SaveImportSlice(journal, db.ImportSlice{
			Records: []db.ImportedRecord{{Kind: "memory", ID: "first"}, {Kind: "memory", ID: "second"}},
		}))
	}))
	apptest.Check(t, app.Close())
	wantHeld(t, apptest.StartWith(t, apptest.Options{DataDir: dir}), "0 characters, 0 messages, 1 memories, edited")
}

func TestAnOptionThatNoFileUsesIsRefused(t *testing.T) {
	app := apptest.Start(t)
	files := []imports.Upload{{Name: "a.md", Text: "text"}}
	_, err := apptest.Try(app, imports.Import{Files: files, Options: imports.Options{Server: "shop"}})
	apptest.WantCode(t, err, model.InvalidInput, "server")
	options := imports.Options{OpenAPI: imports.OpenAPIOptions{Overwrite: true}}
	_, err = apptest.Try(app, imports.Import{Files: files, Options: options})
	apptest.WantCode(t, err, model.InvalidInput, "OpenAPI")
}
