package console_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

// oddRecords are one of each kind, with the values that forms tend to spoil and that only an import can store.
type oddRecords struct {
	card     model.Character
	book     model.WorldBook
	entry    model.Entry
	memory   model.Memory
	document model.Document
}

var oddRecordPaths = []string{
	"/characters/odd",
	"/world-books/odd",
	"/world-books/odd/entries/odd",
	"/memories/odd",
	"/knowledge/odd",
}

func saveOddRecords(t *testing.T, app *apptest.App) {
	const text = "\n one,\r\ntwo\r"
	record := model.Record{ID: "odd", Extra: []byte(`{"unknown":1.0}`)}
	lines := []string{"a, b", " c ", "", "丁，戊"}
	blocks := []string{"first\r\nsecond", "", "\nthird"}
	r := oddRecords{
		card: model.Character{
			CharacterSummary: model.CharacterSummary{
				Record:      record,
				Name:        " Odd\nname",
				Description: text,
				Tags:        lines,
			},
			Rules: blocks, AlternateGreetings: blocks, FirstMessage: text, Nickname: strings.Repeat("n", 600),
		},
		book: model.WorldBook{Record: record, Name: "Odd", Description: text, CharacterIDs: []string{"odd", "later"}},
		entry: model.Entry{
			Record: record, Keywords: append(lines, "/(?<=x)/"), SecondaryKeys: blocks, Type: "weather", Position: "at_depth", Priority: -3, WholeWords: true,
		},
		memory: model.Memory{
			Record:     record,
			Title:      "Odd",
			Content:    text,
			Type:       model.ShortTerm,
			ExpireDays: 3,
			ExpiresAt:  1000,
			Priority:   "urgent",
		},
		document: model.Document{
			DocumentSummary: model.DocumentSummary{Record: record, Title: "Odd", Tags: lines},
			Content:         text,
		},
	}
	later := model.Character{CharacterSummary: model.CharacterSummary{Record: model.Record{ID: "later"}, Name: "Later"}}
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
		return errors.Join(tx.SaveCharacter(&r.card), tx.SaveCharacter(&later), tx.SaveWorldBook(&r.book),
			tx.SaveEntry(&r.book, &r.entry), tx.SaveMemory(&r.memory), tx.SaveDocument(&r.document))
	}))
}

func storedOddRecords(app *apptest.App) oddRecords {
	entry := apptest.Do(
		app,
		agent.GetEntry{EntryRef: agent.EntryRef{EntryID: "odd", BookRef: agent.BookRef{BookID: "odd"}}},
	)
	return oddRecords{
		apptest.Do(
			app,
			agent.GetCharacter{CharacterRef: agent.CharacterRef{CharacterID: "odd"}},
		).Character, entry.WorldBook, entry.Entry,
		apptest.Do(app, agent.GetMemory{MemoryRef: agent.MemoryRef{MemoryID: "odd"}}).Memory,
		apptest.Do(app, agent.GetKnowledge{DocumentRef: agent.DocumentRef{DocID: "odd"}}).Document,
	}
}

func wantOddRecords(t *testing.T, app *apptest.App, want oddRecords) {
	t.Helper()
	got := storedOddRecords(app)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("stored are\n%#v\nwant\n%#v", got, want)
	}
}

// formAsSent is what a browser would post from a page's form, untouched.
func formAsSent(t *testing.T, page consoletest.Reply) url.Values {
	_, main, _ := strings.Cut(page.Want(http.StatusOK).Body, "<main")
	root, err := html.Parse(strings.NewReader("<main" + main))
	apptest.Check(t, err)
	values := url.Values{}
	selectName := ""
	for node := range root.Descendants() {
		attributes := url.Values{}
		for _, attribute := range node.Attr {
			attributes.Set(attribute.Key, attribute.Val)
		}
		name := attributes.Get("name")
		value := attributes.Get("value")
		switch {
		case node.Type != html.ElementNode:
		case node.Data == "select":
			selectName = name
		case node.Data == "option" && (attributes.Has("selected") || !values.Has(selectName)):
			values.Set(selectName, value)
		case node.Data == "textarea" && node.FirstChild != nil:
			values.Add(name, strings.ReplaceAll(node.FirstChild.Data, "\n", "\r\n"))
		case node.Data == "textarea",
			node.Data == "input" && (attributes.Get("type") != "checkbox" || attributes.Has("checked")):
			values.Add(name, value)
		}
	}
	return values
}

func TestAgentDataKeepsEveryFieldThatWasNotEdited(t *testing.T) {
	app := apptest.Start(t)
	saveOddRecords(t, app)
	editor := consoletest.As(t, app, model.Editor)
	want := storedOddRecords(app)
	save := func(path string, edit func(url.Values)) {
		t.Helper()
		values := formAsSent(t, editor.Get(path+"/edit"))
		edit(values)
		editor.Send(http.MethodPost, path+"/edit", values.Encode()).Want(http.StatusSeeOther)
	}
	for _, path := range oddRecordPaths {
		editor.Get(path).Want(http.StatusOK)
		save(path, func(url.Values) {})
	}
	wantOddRecords(t, app, want)

	save(oddRecordPaths[0], func(v url.Values) {
		v["alternate_greetings[]"][2] = ""
		v["alternate_greetings[]"][3] = "new,\r\nlong"
	})
	save(oddRecordPaths[1], func(v url.Values) { v.Add("enabled", "true") })
	save(oddRecordPaths[2], func(v url.Values) { v.Set("whole_words", "false") })
	save(oddRecordPaths[3], func(v url.Values) { v.Set("title", "Renamed") })
	save(oddRecordPaths[4], func(v url.Values) { v.Set("tags", "") })
	got := storedOddRecords(app)
	want.card.AlternateGreetings = []string{"first\r\nsecond", "", "new,\nlong"}
	want.book.Enabled = true
	want.entry.WholeWords = false
	want.memory.Title = "Renamed"
	want.document.Tags = []string{}
	edited := []*model.Record{
		&got.card.Record,
		&got.book.Record,
		&got.entry.Record,
		&got.memory.Record,
		&got.document.Record,
	}
	for i, record := range []*model.Record{&want.card.Record, &want.book.Record, &want.entry.Record, &want.memory.Record, &want.document.Record} {
		record.Revision = 2
		record.UpdatedAt = edited[i].UpdatedAt
	}
	wantOddRecords(t, app, want)

	save(oddRecordPaths[1], func(v url.Values) { v.Set("character_ids", "") })
	save(oddRecordPaths[2], func(v url.Values) { v.Set("keywords", "x, y\r\n/a{1,2}/") })
	got = storedOddRecords(app)
	if len(got.book.CharacterIDs) > 0 || !reflect.DeepEqual(got.entry.Keywords, []string{"x", "y", "/a{1,2}/"}) {
		t.Errorf("the book is bound to %q, and the keywords are %q", got.book.CharacterIDs, got.entry.Keywords)
	}
}

func TestStaleEditsAndViewersCannotChangeAgentData(t *testing.T) {
	app := apptest.Start(t)
	saveOddRecords(t, app)
	editor := consoletest.As(t, app, model.Editor)
	viewer := consoletest.As(t, app, model.Viewer)
	editor.Get("/world-books/odd/delete").Want(http.StatusOK, "Its 1 entry goes with it")
	for _, path := range oddRecordPaths {
		mine := formAsSent(t, editor.Get(path+"/edit"))
		editor.Post(path+"/edit", "name", "Theirs", "title", "Theirs", "if_revision", "1").Want(http.StatusSeeOther)
		before := storedOddRecords(app)
		mine.Set("name", "Mine")
		mine.Set("title", "Mine")
		editor.Send(http.MethodPost, path+"/edit", mine.Encode()).
			Want(http.StatusConflict, "changed by someone else", `value="Mine"`, `name="if_revision" value="1"`)

		viewer.Get(path).Want(http.StatusOK, "Theirs").Lacks(path+"/edit", path+"/delete", "/new")
		for _, write := range []string{path + "/edit", path + "/delete", strings.TrimSuffix(path, "odd") + "new"} {
			viewer.Post(write, "name", "Mine", "title", "Mine", "content", "Mine").Want(http.StatusForbidden)
		}
		wantOddRecords(t, app, before)
	}
}

func TestAgentDataIsPagedFilteredAndSearched(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	for i := range 26 {
		name := fmt.Sprintf("n%02d", i)
		apptest.Do(app, agent.CreateCharacter{Name: name, CardFields: agent.CardFields{Tags: agent.List{"t" + name}}})
		apptest.Do(app, agent.CreateWorldBook{Name: name})
		apptest.Do(app, agent.AddMemory{Title: name, Content: "fact", TargetID: "t" + name})
		apptest.Do(app, agent.AddKnowledge{Title: name, Content: "text", Tags: agent.List{"t" + name}})
	}
	for _, list := range []string{"/characters", "/world-books", "/memories", "/knowledge"} {
		editor.Get(list).Want(http.StatusOK, ">n25<", "26 in all").Lacks(">n00<")
		editor.Get(list+"?page=2").Want(http.StatusOK, ">n00<").Lacks(">n01<")
		editor.Get(list+"?q=n07").Want(http.StatusOK, ">n07<").Lacks(">n08<")
		editor.Get(list+"?q=%25").Want(http.StatusOK, "Nothing matches")
		editor.Get(list+"?page=9").Want(http.StatusOK, "Nothing on this page")
	}
	for _, filtered := range []string{"/characters?tag=tn07", "/memories?target=tn07", "/knowledge?tag=tn07"} {
		editor.Get(filtered).Want(http.StatusOK, ">n07<").Lacks(">n08<")
	}

	card := apptest.Do(app, agent.CreateCharacter{Name: "Mara"}).CharacterID
	editor.Send(
		http.MethodPost,
		"/world-books/new?character="+card,
		formAsSent(t, editor.Get("/world-books/new?character="+card)).Encode(),
	).
		Want(
			http.StatusUnprocessableEntity,
			`id="field-name-note"`,
			card+`" checked`,
		)
	editor.Post(
		"/world-books/new?character="+card,
		"name",
		"Hers",
		"character_ids",
		"",
		"character_ids",
		card,
	).Want(
		http.StatusSeeOther,
	)
	editor.Get(
		"/world-books?bound="+card,
	).Want(
		http.StatusOK,
		">Hers<",
		`<span class="ellipsis">Mara</span>`,
	).Lacks(
		">n25<",
	)

	long := strings.Repeat(
		"Plain words, 普通的话。\n\n",
		4000,
	) + "The lighthouses <b> stand.\n\n" + strings.Repeat(
		"More.\n\n",
		9000,
	)
	id := apptest.Do(app, agent.AddKnowledge{Title: "Long", Content: long}).DocID
	_, link, _ := strings.Cut(
		editor.Get("/knowledge?q=lighthouse").Want(http.StatusOK, "<mark>lighthouses</mark> &lt;b&gt;").Body,
		id,
	)
	link, _, _ = strings.Cut(link, `"`)
	editor.Get(
		"/knowledge/"+id+html.UnescapeString(link),
	).Want(
		http.StatusOK,
		"Page 3 of 5",
		"<p>The lighthouses &lt;b&gt; stand.</p>",
	)
	editor.Get("/knowledge/"+id+"?page=99").Want(http.StatusOK, "Page 5 of 5")
}

func TestAPictureIsOnlyReplacedByAPicture(t *testing.T) {
	app := apptest.Start(t)
	saveOddRecords(t, app)
	editor := consoletest.As(t, app, model.Editor)
	picture := string(samplePicture(t))
	upload := func(content string) consoletest.Reply {
		body := "--cut\r\nContent-Disposition: form-data; name=image; filename=cat.png\r\n\r\n" + content + "\r\n--cut--"
		return editor.Send(
			http.MethodPost,
			"/characters/odd/picture",
			body,
			"Content-Type",
			"multipart/form-data; boundary=cut",
		)
	}
	upload(picture).LeadsTo("/characters/odd")
	upload("").Want(http.StatusUnprocessableEntity, "must not be empty")
	upload("<svg></svg>").Want(http.StatusUnprocessableEntity, "should be a PNG")
	editor.Post("/characters/odd/picture").Want(http.StatusUnprocessableEntity, "is required")

	tag := editor.Get("/characters/odd/avatar").Want(http.StatusOK, picture).Header.Get("ETag")
	editor.Send(http.MethodGet, "/characters/odd/avatar", "", "If-None-Match", tag).Want(http.StatusNotModified)
	editor.Post("/characters/odd/picture/remove").LeadsTo("/characters/odd")
	editor.Send(http.MethodGet, "/characters/odd/avatar", "", "If-None-Match", tag).Want(http.StatusNotFound)
}
