package console_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func samplePicture(t *testing.T) []byte {
	var file bytes.Buffer
	apptest.Check(
		t,
		png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 40, 60), color.Palette{color.RGBA{70, 120, 150, 255}})),
	)
	return file.Bytes()
}

// typeMarkup puts markup and a suffix in every field that takes text, and sends the form.
func typeMarkup(b *consoletest.Browser, suffix string) {
	b.Until(`[...document.querySelectorAll(".form :is(textarea, [type=text])")].map(field => field.value = ` +
		strconv.Quote(consoletest.Markup+suffix) + `).length > 0`)
	b.Submit()
}

func TestCreatingEditingAndDeletingAgentDataInABrowser(t *testing.T) {
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "editor", model.Editor))
	// walk starts at an empty list. It leaves the record for the caller to look at, and returns its path.
	walk := func(list, row string) string {
		b.Open(list)
		b.Screenshot("records-empty" + strings.ReplaceAll(list[:min(len(list), 13)], "/", "-"))
		b.Follow(`.empty a[href$="/new"]`)
		typeMarkup(b, " one")
		b.Open(list)
		b.Sees(consoletest.Markup + " one")
		b.Follow(row)
		path := b.Path()
		b.Follow(`.page-header a[href$="/edit"]`)
		typeMarkup(b, " two")
		b.Open(path)
		b.Sees(consoletest.Markup + " two")
		text := b.Text("main")
		if strings.Contains(text, consoletest.Markup+" one") {
			t.Errorf("%s kept a field from before the edit:\n%s", path, text)
		}
		return path
	}
	const cell = ".record-cell a"
	card := walk("/characters", ".character-tile h2 a")
	book := walk("/world-books", cell)
	entry := walk(book, cell)
	memory := walk("/memories", cell)
	document := walk("/knowledge", cell)

	picture := filepath.Join(t.TempDir(), "cat.png")
	apptest.Check(t, os.WriteFile(picture, samplePicture(t), 0o600))
	b.Open(card + "/picture")
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("[name=image]"), []string{picture}))
	b.Submit()
	b.Until(`document.querySelector("img.character-picture")?.naturalWidth === 40`)
	b.Open(book + "/edit")
	b.Click("[type=checkbox][name=character_ids]")
	b.Submit()
	b.Do(chromedp.SendKeys(chromedp.CSS(".sentence-box textarea"), consoletest.Markup+" two"))
	b.Sees("Activates 1 entry", "The sentence holds the marked keys")

	for _, step := range [][3]string{
		{card, "1 world book has no other character", "No characters yet"}, {entry, "It is removed from", "No entries yet"},
		{book, "It has no entries", "No world books yet"}, {memory, "No agent will recall it", "No memories yet"},
		{document, "no search finds it", "No documents yet"},
	} {
		b.Open(step[0] + "/delete")
		b.Sees(step[1])
		b.Submit()
		b.Sees("Deleted "+consoletest.Markup+" two", step[2])
	}
}

func TestAgentDataPagesInABrowser(t *testing.T) {
	app := apptest.Start(t)
	var card string
	for _, row := range [][2]string{{"林小满", "海边旧书店的店主，说话慢，记性好，喜欢用天气打比方。"}, {"Archivist", ""}, {"Pilot Mara", "A harbour pilot who has brought ships through the fog for thirty years, and trusts no chart that she did not correct herself."}} {
		card = apptest.Do(app, agent.CreateCharacter{Name: row[0], CardFields: agent.CardFields{
			Description: &row[1], FirstMessage: new("*She lowers the glass.* You are late, {{user}}."), Tags: agent.List{"harbour", "日常"},
			Rules: agent.List{
				"Be brief, and never guess a depth",
			}, AlternateGreetings: []string{"Fog again.\nMind the step."},
		}}).CharacterID
	}
	apptest.Do(app, agent.SetAvatar{CharacterRef: agent.CharacterRef{CharacterID: card}, Image: samplePicture(t)})
	apptest.Do(app, agent.CreateWorldBook{Name: "常识", BookFields: agent.BookFields{Enabled: new(false)}})
	book := apptest.Do(
		app,
		agent.CreateWorldBook{
			Name: "The harbour",
			BookFields: agent.BookFields{
				Description:  new("Places, people and customs"),
				CharacterIDs: agent.List{card},
			},
		},
	).BookRef
	var entry string
	for _, fields := range []agent.EntryFields{
		{Name: new("Tides"), AlwaysOn: new(true)}, {Name: new("The horn"), Keywords: agent.List{"fog", "mist", "雾"}},
		{Name: new("The wreck"), Keywords: agent.List{"fog", "reef"}, SecondaryKeys: agent.List{"night"}},
	} {
		entry = apptest.Do(
			app,
			agent.AddEntry{
				BookRef:     book,
				Content:     "It sounds twice a minute from the north mole, and can be heard three miles out.",
				EntryFields: fields,
			},
		).EntryID
	}
	apptest.Do(
		app,
		agent.AddMemory{Title: "喜欢的茶", Content: "林喜欢不加糖的乌龙茶。", MemType: model.ShortTerm, TargetID: "group-42"},
	)
	memory := apptest.Do(
		app,
		agent.AddMemory{
			Title:         "Pets",
			Content:       "Lin has a cat called Mimi.",
			Priority:      "high",
			CharacterName: "Pilot Mara",
		},
	).MemoryID
	apptest.Do(app, agent.AddKnowledge{Title: "雾天航行", Content: "大雾时船只应减速并鸣笛。Ships slow down in fog."})
	document := apptest.Do(
		app,
		agent.AddKnowledge{Title: "Entering in fog", Source: "https://harbour.example/fog", Tags: agent.List{"safety"},
			Content: "# Before you enter\nA **ship** calls the pilot on channel `12`.\n\n- Slow down\n- Sound the horn\n\n| Berth | Depth |\n|---|--:|\n| North | 9 m |\n\n> Never anchor in the fairway.\n\n![The chart](https://harbour.example/chart.png)",
		},
	).DocID

	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "editor", model.Editor))
	bookPath := "/world-books/" + book.BookID
	b.Inspect("records-book", bookPath+"?text=Fog+again+today")
	b.Sees("Activates 2 entries", "It is always on", "1 is held back", "the second condition fails")
	b.Open("/knowledge")
	b.Do(chromedp.SendKeys(chromedp.CSS(".search .input"), "ships in fog"))
	b.Sees("Score")
	b.Screenshot("records-passages")

	if os.Getenv(consoletest.ScreenshotsVariable) == "" {
		return // The other pages are only for looking at.
	}
	for name, path := range map[string]string{
		"characters": "/characters", "character": "/characters/" + card, "character-edit": "/characters/" + card + "/edit",
		"picture": "/characters/" + card + "/picture", "character-delete": "/characters/" + card + "/delete",
		"books": "/world-books", "book-edit": bookPath + "/edit", "entry": bookPath + "/entries/" + entry, "entry-edit": bookPath + "/entries/" + entry + "/edit",
		"memories": "/memories", "memory": "/memories/" + memory, "memory-edit": "/memories/" + memory + "/edit",
		"knowledge": "/knowledge?tag=safety", "document": "/knowledge/" + document, "document-edit": "/knowledge/" + document + "/edit",
	} {
		b.Inspect("records-"+name, path)
	}
}
