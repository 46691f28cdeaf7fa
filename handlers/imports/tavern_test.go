package imports_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/tavern"
	"github.com/catflap/catflap/handlers/imports"
)

//nolint:misspell // The standard spells an asset's scheme so.
const (
	v3Card = `{"name":"stale","spec":"chara_card_v3","data":{"name":"Pilot 领航","creator":"x","first_mes":"Ahoy","odd":[1.50,12345678901234567890],` +
		`"character_book":{"scan_depth":4,"entries":[{"keys":["fog, thick"],"content":"@@depth 2\nSound the horn","insertion_order":120,` +
		`"secondary_keys":["night"],"selective":true,"use_regex":true,"extensions":{"selectiveLogic":2,"sticky":3}}]},` +
		`"assets":[{"type":"icon","name":"main","uri":"embeded://assets/main.jpg"}]}}`
	worldInfo = `{"entries":{"7":{"uid":7,"key":["/ro(?=pe)/i"],"content":"Hemp","order":90,"disable":true,"group":"g"},` +
		`"2":{"uid":2,"key":["sail"],"content":"Canvas","position":0,"probability":10,"useProbability":false}}}`
	chatLog = `{"user_name":"unused","character_name":"unused","create_date":"2024-01-15T14:30:00Z","chat_metadata":{}}
{"name":"Pilot 领航","is_user":false,"mes":"Ahoy","send_date":1705329060000,"swipes":["Ahoy","Hello"]}
{"name":"Me","is_user":true,"mes":"Hello","send_date":"01/02/2024"}
{"name":"Me","is_user":true,"is_system":true,"mes":"An aside"}
`
)

func pngCard(t *testing.T, card string) string {
	var picture bytes.Buffer
	apptest.Check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 3))))
	file, err := tavern.JoinPNG([]byte(card), picture.Bytes())
	apptest.Check(t, err)
	return string(file)
}

func idExtension(id string) string { return `"extensions":{"catflap":{"id":"` + id + `"}}` }

func TestACardComesBackAsItWasButForEdits(t *testing.T) {
	app := apptest.Start(t)
	file := pngCard(t, v3Card)
	id := apptest.Do(app, files("pilot.png", file)).Changes[0].ID
	equal(t, "the PNG", string(apptest.Do(app, imports.ExportCharacter{CharacterID: id, Format: "png"}).PNG) == file, true)

	c, book := get(t, app, (*db.Tx).Character, id), get(t, app, (*db.Tx).WorldBook, tavern.BookID(id))
	e := get(t, app, entries, book.ID)[0]
	equal(t, "the card", encoded(t, []any{c.Name, c.FirstMessage, c.HasAvatar, book.CharacterIDs[0] == id}), `["Pilot 领航","Ahoy",true,true]`)
	equal(t, "the entry", encoded(t, []any{e.Keywords, e.Content, e.Priority, e.SecondaryKeys, e.SecondaryLogic, e.UseRegex}),
		`[["fog, thick"],"Sound the horn",30,["night"],"none",false]`)

	c.Name, e.Content, e.Priority = "Captain", "Ring the bell", 20
	edit(t, app, func(tx *db.Tx) error { return tx.SaveCharacter(&c) })
	edit(t, app, func(tx *db.Tx) error { return tx.SaveEntry(&book, &e) })
	want := strings.NewReplacer("stale", "Captain", "Pilot 领航", "Captain", "Sound the horn", "Ring the bell", "120", "130",
		`"sticky":3}}]`, `"sticky":3}}],"name":"Pilot 领航",`+idExtension(book.ID), `.jpg"}]`, `.jpg"}],`+idExtension(id)).Replace(v3Card)
	equal(t, "the edited card", string(apptest.Do(app, imports.ExportCharacter{CharacterID: id}).JSON), want)
	wantReport(t, apptest.Do(app, files("pilot.png", pngCard(t, strings.Replace(v3Card, "horn", "gong", 1)))),
		"skipped character Pilot", "skipped world book Pilot")

	edit(t, app, func(tx *db.Tx) error { return tx.DeleteWorldBook(&book) })
	if card := string(apptest.Do(app, imports.ExportCharacter{CharacterID: id}).JSON); strings.Contains(card, "character_book") {
		t.Errorf("the deleted book is still in %s", card)
	}
	_, err := apptest.Try(app.In("other"), imports.ExportCharacter{CharacterID: id})
	apptest.WantCode(t, err, model.NotFound, id)
}

func TestTheBlankPictureOfAnExportIsNoAvatar(t *testing.T) {
	app := apptest.Start(t)
	id := apptest.Do(app, files("pilot.json", v3Card)).Changes[0].ID
	wantReport(t, apptest.Do(app, exportOf(app, id, "png")), "unchanged character", "unchanged world book")
	equal(t, "having an avatar", get(t, app, (*db.Tx).Character, id).HasAvatar, false)
}

func TestACharxAndItsNamesakes(t *testing.T) {
	app := apptest.Start(t)
	var photo bytes.Buffer
	apptest.Check(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 3, 5)), nil))
	charx := func(greeting string) string {
		return zipOf(t, "card.json", strings.Replace(v3Card, "Ahoy", greeting, 1), "assets/main.jpg", photo.String())
	}
	report := apptest.Do(app, files("cards.zip", zipOf(t, "a.charx", charx("Ahoy"))))
	wantReport(t, report, "created character", "created world book")
	size, err := png.DecodeConfig(bytes.NewReader(apptest.Do(app, imports.ExportCharacter{CharacterID: report.Changes[0].ID, Format: "png"}).PNG))
	apptest.Check(t, err)
	equal(t, "the picture's height", size.Height, 5)

	wantReport(t, apptest.Do(app, files("copy.charx", charx("Ahoy"))), "unchanged character", "unchanged world book")
	wantReport(t, apptest.Do(app, files("b.charx", charx("Avast"))), "created character", "created world book")
	wantReport(t, apptest.Do(app, files("a.charx", charx("Hello"))), "changed character", "unchanged world book")
	equal(t, "what is stored", holdings(t, app), model.Holdings{Characters: 2, WorldBooks: 2})
}

func TestALorebookComesBackAsItWasButForEdits(t *testing.T) {
	app := apptest.Start(t)
	report := apptest.Do(app, files("Rigging.json", worldInfo))
	wantReport(t, report, "created world book Rigging: a key of entry 7 never matches: /ro(?=pe)/i")
	book := get(t, app, (*db.Tx).WorldBook, report.Changes[0].ID)
	equal(t, "the export", string(apptest.Do(app, imports.ExportWorldBook{BookID: book.ID}).JSON), worldInfo)
	list := get(t, app, entries, book.ID)
	equal(t, "the entries", encoded(t, []any{list[0].Enabled, list[0].Priority, list[1].Priority, list[1].Position, list[1].Probability}),
		`[false,60,50,"before_char",100]`)

	added := model.NewEntry()
	added.Keywords, added.Content = []string{"mast"}, "Pine"
	edit(t, app, func(tx *db.Tx) error { return tx.SaveEntry(&book, &added) })
	equal(t, "the export with a new entry", string(apptest.Do(app, imports.ExportWorldBook{BookID: book.ID}).JSON), strings.TrimSuffix(worldInfo, "}}")+
		`,"8":{"uid":8,"key":["mast"],"keysecondary":[],"comment":"","content":"Pine","constant":false,"selective":false,"order":100,"position":1,"disable":false}},"name":"Rigging",`+idExtension(book.ID)+"}")

	in := files("Rigging.json", strings.Replace(worldInfo, "Hemp", "Nylon", 1))
	wantReport(t, apptest.Do(app, in), "skipped world book Rigging")
	in.Force = true
	wantReport(t, apptest.Do(app, in), "changed world book Rigging")
	equal(t, "the number of entries", get(t, app, (*db.Tx).WorldBook, book.ID).EntryCount, 2)
}

func TestAChatFindsItsCharacterAndGrows(t *testing.T) {
	app := apptest.Start(t)
	character := apptest.Do(app, files("pilot.json", v3Card)).Changes[0].ID
	report := apptest.Do(app, files("voyage.jsonl", chatLog))
	wantReport(t, report, `created chat voyage: send_date is "01/02/2024", which is not a date with one meaning`)
	chat := get(t, app, (*db.Tx).Session, report.Changes[0].ID)
	equal(t, "the chat", []string{chat.CharacterID, chat.SenderName, chat.UserName, chat.CreatedAt.String()},
		[]string{character, "Pilot 领航", "Me", "2024-01-15T14:30:00Z"})
	list := get(t, app, messages, chat.ID)
	equal(t, "the messages", encoded(t, []any{list[0].Role, list[1].Role, list[2].Role, list[1].Timestamp, bytes.Contains(list[0].Meta, []byte("swipes"))}),
		`["assistant","user","system","2024-01-15T14:31:00Z",true]`)

	longer := chatLog + `{"name":"Me","is_user":true,"mes":"More"}` + "\n"
	wantReport(t, apptest.Do(app, files("voyage.jsonl", longer)), "changed chat")
	edit(t, app, func(tx *db.Tx) error {
		return tx.AddMessage("", chat.ID, &model.Message{Role: model.FromUser, Content: "Said here"})
	})
	wantReport(t, apptest.Do(app, files("voyage.jsonl", chatLog)), "skipped chat")
	equal(t, "the number of messages", len(get(t, app, messages, chat.ID)), 5)
}
