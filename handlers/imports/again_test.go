package imports_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/imports"
)

func TestTheCallerChoosesBetweenReplacingAndAdding(t *testing.T) {
	for _, c := range []struct {
		name, first, second string
		usual, other        imports.Existing
		want                model.Holdings
	}{
		{"faq.txt", "Boats", "Trains", imports.Replace, imports.Add, model.Holdings{Documents: 2}},
		{"price.md", "# May\n1", "# June\n2", imports.Add, imports.Replace, model.Holdings{Documents: 1}},
		{
			"pilot.json", v3Card, strings.Replace(v3Card, "Ahoy", "Hi", 1), imports.Replace, imports.Add,
			model.Holdings{Characters: 2, WorldBooks: 2},
		},
		{
			"pilot.json", v3Card, strings.Replace(v3Card, `"x"`, `"y"`, 1), imports.Add, imports.Replace,
			model.Holdings{Characters: 1, WorldBooks: 1},
		},
	} {
		app := apptest.Start(t)
		id := apptest.Do(app, files(c.name, c.first)).Changes[0].ID
		in := files(c.name, c.second)
		in.DryRun = true
		equal(t, "the offer", apptest.Do(app, in).Changes[0].Namesake, &imports.Namesake{ID: id, Existing: c.usual})

		in.DryRun = false
		in.Existing = c.usual
		in.Choices = []imports.FileChoice{{File: c.name, Existing: c.other}}
		apptest.Do(app, in)
		again := apptest.Do(app, files(c.name, c.second))
		equal(t, "what a second time leaves unchanged", again.Unchanged, len(again.Changes))
		equal(t, "what is stored", holdings(t, app), c.want)
	}
	in := files("a.txt", "a")
	in.Existing = "both"
	_, err := apptest.Try(apptest.Start(t), in)
	apptest.WantCode(t, err, model.InvalidInput, "existing")
}

func TestBindingALorebookIsNoEditAndLasts(t *testing.T) {
	app := apptest.Start(t)
	character := apptest.Do(app, agent.CreateCharacter{Name: "Pilot"}).CharacterID
	ref := agent.BookRef{BookID: apptest.Do(app, files("Rigging.json", worldInfo)).Changes[0].ID}
	apptest.Do(app, agent.UpdateWorldBook{
		BookRef: ref, BookFields: agent.BookFields{CharacterIDs: agent.List{character}, Enabled: new(false)},
	})
	wantReport(t, apptest.Do(app, files("Rigging.json", strings.Replace(worldInfo, "Hemp", "Jute", 1))), "changed world book")

	apptest.Do(app, agent.UpdateWorldBook{BookRef: ref, Name: new("Ropes")})
	exported := apptest.Do(app, imports.ExportWorldBook{BookID: ref.BookID})
	wantReport(t, apptest.Do(app, files(exported.FileName, string(exported.JSON))), "unchanged world book")
	in := files("Rigging.json", worldInfo)
	wantReport(t, apptest.Do(app, in), "skipped world book")
	in.Force = true
	wantReport(t, apptest.Do(app, in), "changed world book")
	book := get(t, app, (*db.Tx).WorldBook, ref.BookID)
	equal(t, "the book", []any{book.Name, book.CharacterIDs, book.Enabled}, []any{"Rigging", []string{character}, false})
}

func TestUnreadableFilesCanBeLeftOut(t *testing.T) {
	app := apptest.Start(t)
	png := pngCard(t, v3Card)
	in := files("a.md", "fine", "gbk.txt", "\xc4\xe3", "cut.json", v3Card[:200], "cut.png", png[:len(png)-40],
		"long.json", `{"name":"a","first_mes":"`+strings.Repeat("x", 1<<20+1)+`"}`,
		"up.zip", zipOf(t, "b.md", "text", ".hidden", "x", "../c.md", "text"))
	in.SkipUnreadable = true
	wantReport(t, apptest.Do(app, in), "created document a", "skipped file gbk.txt: it cannot be read: the text is not UTF-8",
		"skipped file cut.json: it cannot", "skipped file cut.png: it cannot", "skipped file long.json: it cannot",
		"skipped file up.zip: it cannot")
	equal(t, "what is stored", holdings(t, app), model.Holdings{Documents: 1})
}
