package console_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func addPoet(app *apptest.App) string {
	return apptest.Do(app, agent.CreateCharacter{Name: "李白", CardFields: agent.CardFields{
		SystemPrompt: new("以诗作答"), FirstMessage: new("请坐。"), AlternateGreetings: []string{"{{user}}，干杯！"},
	}}).CharacterID
}

func TestAChatStartedInChinese(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	poet := addPoet(app)
	admin := consoletest.As(t, app, model.Administrator)
	admin.Get("/chats/new?character_id="+poet).Want(http.StatusOK, "请坐。", "干杯！")
	admin.Send(http.MethodPost, "/chats/new", "greeting=1&character_id="+poet,
		"Content-Type", "application/x-www-form-urlencoded", "Accept-Language", "zh-CN")
	path := "/chats/" + apptest.Do(app, agent.ListSessions{}).Sessions[0].ID
	admin.Get(path).Want(http.StatusOK, "会话 ", "用户，干杯！")
	admin.Get(path + "/edit").Want(http.StatusOK).Lacks("以诗作答")
}

func TestChatsAreListedByTheirLastMessage(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	err := app.Store.Write(t.Context(), func(tx *db.Tx) error {
		for i, id := range []string{"revived-chat", "quiet-chat", "empty-chat"} {
			var chat model.Session
			chat.Record = model.Record{ID: id, CreatedAt: model.Time(i + 1)}
			if err := tx.SaveSession(&chat); err != nil {
				return err
			}
		}
		return tx.AddMessage("", "quiet-chat", &model.Message{Role: model.FromUser, Content: "Hi", Timestamp: 2})
	})
	if err != nil {
		t.Fatal(err)
	}
	apptest.Do(app, agent.SendMessage{SessionRef: agent.SessionRef{SessionID: "revived-chat"}, Content: "Hi"})
	page := consoletest.As(t, app, model.Administrator).Get("/chats").Body
	places := []int{0}
	for _, id := range []string{"revived-chat", "empty-chat", "quiet-chat"} {
		places = append(places, strings.Index(page, id))
	}
	if !slices.IsSorted(places) {
		t.Errorf("the chats are at %v", places)
	}
}

func TestKeywordsMayBeTypedWithCommasAndTriedAsTheCharacter(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	poet := addPoet(app)
	other := apptest.Do(app, agent.CreateCharacter{Name: "杜甫"}).CharacterID
	tang := agent.CreateWorldBook{Name: "Tang"}
	tang.CharacterIDs = agent.List{poet, other}
	book := apptest.Do(app, tang).BookRef
	entry := apptest.Do(app, agent.AddEntry{
		BookRef: book, Content: "A mountain", EntryFields: agent.EntryFields{Keywords: agent.List{"Well, well"}},
	})
	admin := consoletest.As(t, app, model.Administrator)
	path := "/world-books/" + book.BookID
	const typed = "Well, well\r\n武当，张三丰, wudang、峨眉；华山;{{char}}\r\n/a{1,2}h/"
	admin.Post(path+"/entries/"+entry.EntryID+"/edit", "keywords", typed).LeadsTo(path)
	got := apptest.Do(app, agent.GetEntry{EntryRef: entry}).Entry.Keywords
	if !slices.Equal(got, []string{"Well, well", "武当", "张三丰", "wudang", "峨眉", "华山", "{{char}}", "/a{1,2}h/"}) {
		t.Errorf("the keywords are %q", got)
	}
	const active = "The sentence holds the marked keys"
	admin.Get(path+"?text=李白").Want(http.StatusOK, active)
	admin.Get(path + "?text=杜甫").Lacks(active)
	admin.Get(path+"?text=杜甫&character_id="+other).Want(http.StatusOK, active)
}
