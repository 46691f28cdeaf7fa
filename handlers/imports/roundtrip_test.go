package imports_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/tavern"
	"github.com/catflap/catflap/handlers/imports"
)

func oneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

func randomEntry(r *rand.Rand) model.Entry {
	keys := func() (list []string) {
		for range r.IntN(4) {
			list = append(list, oneOf(r, "fog", "武当", "a, b", "/ro+pe/i", "c.t"))
		}
		return list
	}
	flag := func() bool { return r.IntN(2) == 0 }
	return model.Entry{
		Name: oneOf(r, "", "Horn"), Content: oneOf(r, "Sound it", "@@activate\nas text", "@@", "1~2\n\n*a*"),
		Keywords: keys(), SecondaryKeys: keys(), Priority: r.IntN(400) - 100, Probability: oneOf(r, 100, 0, 35),
		Type: oneOf(r, agent.EntryTypes...), Position: oneOf(r, "", model.BeforeCharacter, "depth", "elsewhere"),
		MatchMode:      oneOf(r, model.MatchAny, model.MatchAll),
		SecondaryLogic: oneOf(r, model.MatchAny, model.MatchAll, model.MatchNone, model.MatchNotAll),
		AlwaysOn:       flag(), Enabled: flag(), CaseSensitive: flag(), WholeWords: flag(), UseRegex: flag(),
	}
}

// randomCharacter is made here, or imported and then edited, and has up to three more books.
func randomCharacter(t *testing.T, app *apptest.App, r *rand.Rand, name string) string {
	var id string
	if r.IntN(2) == 0 {
		id = apptest.Do(app, agent.CreateCharacter{Name: name}).CharacterID
	} else {
		card := oneOf(r, v3Card, `{"name":"Pilot 领航","first_mes":"Ahoy"}`)
		id = apptest.Do(app, files(name+".json", strings.Replace(card, "Pilot 领航", name, 1))).Changes[0].ID
	}
	apptest.Do(app, agent.UpdateCharacter{
		CharacterRef: agent.CharacterRef{CharacterID: id},
		CardFields: agent.CardFields{
			Description: new(oneOf(r, "", "{{char}} 掌舵")), SystemPrompt: new(oneOf(r, "", "Be brief")),
			Nickname: new(oneOf(r, "", "Pi")), Rules: oneOf(r, nil, agent.List{"a, b", "c"}),
			AlternateGreetings: oneOf(r, nil, []string{"Hi", "你好"}),
		},
	})
	edit(t, app, func(tx *db.Tx) error {
		for i := range r.IntN(4) {
			book := model.WorldBook{Name: fmt.Sprint(name, i), CharacterIDs: []string{id}, Enabled: r.IntN(3) > 0}
			book.Namespace = app.Admin.Namespace
			if err := tx.SaveWorldBook(&book); err != nil {
				return err
			}
			for range r.IntN(6) {
				if err := tx.SaveEntry(&book, new(randomEntry(r))); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return id
}

// behaviour is all that a chat takes from a character and its books, in order.
func behaviour(t *testing.T, app *apptest.App, id string) string {
	c := get(t, app, (*db.Tx).Character, id)
	c.Record = model.Record{}
	text := fmt.Sprintf("%+v\n", c)
	for _, book := range boundBooks(t, app, id) {
		text += fmt.Sprintln(book.Name, book.Description, book.Enabled)
		for _, e := range get(t, app, entries, book.ID) {
			e.Record = model.Record{}
			e.Position = cmp.Or(e.Position, "after_char")
			text += fmt.Sprintf("%#v\n", e)
		}
	}
	return strings.ReplaceAll(text, "[]string(nil)", "[]string{}")
}

func boundBooks(t *testing.T, app *apptest.App, id string) []model.WorldBook {
	return get(t, app, func(tx *db.Tx, namespace, id string) ([]model.WorldBook, error) {
		books, _, err := tx.WorldBooks(namespace, id, everything)
		return books, err
	}, id)
}

func exportOf(app *apptest.App, id, format string) imports.Import {
	exported := apptest.Do(app, imports.ExportCharacter{CharacterID: id, Format: format})
	content, _ := exported.Content()
	return files(exported.FileName, string(content))
}

func deleteCharacter(app *apptest.App, id string) {
	apptest.Do(app, agent.DeleteCharacter{CharacterRef: agent.CharacterRef{CharacterID: id}})
}

func TestAnExportBehavesAsItsCharacterDid(t *testing.T) {
	app := apptest.Start(t)
	elsewhere := app.In("other")
	r := rand.New(rand.NewPCG(20, 27))
	for i := range 30 {
		id := randomCharacter(t, app, r, fmt.Sprint("Pilot", i))
		want := behaviour(t, app, id)
		file := exportOf(app, id, "json")

		copied := apptest.Do(elsewhere, file).Changes[0].ID
		equal(t, "the character elsewhere", behaviour(t, elsewhere, copied), want)
		for _, own := range []imports.Import{file, exportOf(elsewhere, copied, "json")} {
			report := apptest.Do(app, own)
			equal(t, "what its own export leaves unchanged", report.Unchanged, len(report.Changes))
		}

		before := holdings(t, app)
		deleteCharacter(app, id)
		restored := apptest.Do(app, file).Changes[0].ID
		equal(t, "the character after its deletion", behaviour(t, app, restored), want)
		equal(t, "what is stored", holdings(t, app), before)
	}
}

func TestADeletedCharacterGetsHerBookBack(t *testing.T) {
	// The second is large enough to be stored in slices.
	for _, card := range []string{v3Card, strings.Replace(v3Card, "Ahoy", strings.Repeat("Ahoy", 70_000), 1)} {
		app := apptest.Start(t)
		id := apptest.Do(app, files("pilot.png", pngCard(t, card))).Changes[0].ID
		want := behaviour(t, app, id)
		file := exportOf(app, id, "png")
		deleteCharacter(app, id)
		for _, file.DryRun = range []bool{true, false} {
			wantReport(t, apptest.Do(app, file), "created character", "changed world book Pilot 领航: it is bound to Pilot")
		}
		equal(t, "the character", behaviour(t, app, id) == want, true)
	}
}

func TestAnEditInAnotherProgramOutranksTheExtension(t *testing.T) {
	e := model.NewEntry()
	e.Keywords, e.MatchMode, e.SecondaryKeys, e.SecondaryLogic = []string{"a", "b"}, model.MatchAll, []string{"c"}, model.MatchNone
	e.Type = "npc"
	file := string(tavern.WriteBook(&tavern.Book{Entries: []model.Entry{e}}))
	book, err := tavern.ReadBook([]byte(strings.Replace(file, `"key":["a","b"]`, `"key":["z"]`, 1)), "")
	apptest.Check(t, err)
	read := book.Entries[0]
	equal(t, "the entry", encoded(t, []any{read.Keywords, read.MatchMode, read.Type}), `[["z"],"any","npc"]`)
}
