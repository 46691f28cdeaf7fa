package console_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
	"github.com/catflap/catflap/handlers/chat"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/op"
)

func addChatModel(app *apptest.App, at *modeltest.Endpoint, name, key string, priority int) string {
	return apptest.Do(app, agent.SaveModel{
		Model: &name, BaseURL: &at.URL, APIKey: &key, Priority: &priority, InputPrice: new(0.002), OutputPrice: new(0.008),
	}).ModelID
}

// awaitReply returns a chat's latest reply once it is no longer being written.
func awaitReply(app *apptest.App, session agent.SessionRef) model.Turn {
	turn := apptest.Do(app, chat.GetTranscript{SessionRef: session}).Latest
	for turn.Is(model.ReplyWriting) {
		turn = apptest.Do(
			app,
			chat.GetTurn{
				MessageRef: agent.MessageRef{MessageID: turn.ID, SessionRef: session},
				After:      turn.Reply.Version,
			},
		).Turn
	}
	return turn
}

func TestChatWorksWithoutScriptAndLosesNoMessage(t *testing.T) {
	endpoint := modeltest.Start(t)
	app := apptest.Start(t)
	release := make(chan struct{})
	admin := consoletest.As(t, app, model.Administrator)
	session := apptest.Do(app, agent.CreateSession{}).SessionRef
	path := "/chats/" + session.SessionID
	admin.Post(path+"/reply", "content", "Anyone there?").LeadsTo(path)
	admin.Get(
		path,
	).Want(
		http.StatusOK,
		"Anyone there?",
		"No chat model is enabled",
		`href="/models/new"`,
	).Lacks(
		"Ask for a reply",
	)

	id := addChatModel(app, endpoint, "tabby", "sk-a-wrong-key", 1)
	admin.Get(path).Want(http.StatusOK, "Ask for a reply")
	admin.Post(path + "/reply").LeadsTo(path)
	failed := awaitReply(app, session)
	admin.Get(
		path,
	).Want(
		http.StatusOK,
		"Anyone there?",
		"401 Unauthorized: Incorrect API key provided",
	).Lacks(
		"sk-a-wrong-key",
	)

	apptest.Do(app, agent.SaveModel{ModelID: id, APIKey: new(modeltest.Key)})
	endpoint.Expect(func(s *modeltest.Stream) { s.Hold(release).Say("**Yes**").End("stop", 1, 1) })
	admin.Post(path + "/messages/" + failed.ID + "/regenerate").LeadsTo(path)
	admin.Get(path).Want(http.StatusOK, `<noscript><meta http-equiv="refresh"`)
	admin.Post(
		path+"/reply",
		"content",
		"Too soon",
	).Want(
		http.StatusConflict,
		"still being written",
		"Too soon</textarea>",
	).Lacks(
		"http-equiv",
	)
	close(release)
	awaitReply(app, session)
	admin.Get(path).Want(http.StatusOK, "<strong>Yes</strong>").Lacks("http-equiv", "Incorrect API key")
	consoletest.As(
		t,
		app,
		model.Viewer,
	).Get(
		path,
	).Want(
		http.StatusOK,
		"<strong>Yes</strong>",
	).Lacks(
		"<textarea",
		"/regenerate",
		"/delete",
	)
}

func TestATranscriptIsPagedAndASearchLeadsIntoIt(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	session := apptest.Do(app, agent.CreateSession{Name: "Diary"}).SessionRef
	first := apptest.Do(app, agent.SendMessage{SessionRef: session, Content: "The tuna is hidden"})
	for i := range 50 {
		apptest.Do(app, agent.SendMessage{SessionRef: session, Content: fmt.Sprintf("day %02d", i)})
	}
	path := "/chats/" + session.SessionID
	editor.Get(path).Want(http.StatusOK, "day 00", "day 49", path+"?page=2").Lacks("tuna")
	editor.Get("/chats?q=tuna").Want(http.StatusOK, path+"?at="+first.MessageID)
	editor.Get(
		path+"?at="+first.MessageID,
	).Want(
		http.StatusOK,
		"tuna",
		"Newer messages",
	).Lacks(
		"day 00",
		"Older messages",
	)

	stale := string(op.SeenAs("an older text"))
	editor.Post(
		path+"/messages/"+first.MessageID+"/edit",
		"seen",
		stale,
		"content",
		"Mine",
	).Want(
		http.StatusConflict,
		"someone else",
		"Mine",
	)
	editor.Post(path + "/archive").LeadsTo("/chats")
	editor.Get("/chats").Lacks(path)
	editor.Get("/chats?archived=1").Want(http.StatusOK, path+"/unarchive")
	editor.Post(path+"/edit", "if_revision", "1", "name", "Mine").Want(http.StatusConflict, "someone else", "Mine")
}

func TestATypedKeyIsNeverSentBack(t *testing.T) {
	endpoint := modeltest.Start(t)
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	admin.Post("/models/new", "base_url", endpoint.URL, "api_key", modeltest.Key, "model", "", "probe", "list").
		Want(http.StatusOK, "tabby-large", "Enter it again").Lacks(modeltest.Key)
	admin.Post("/models/new", "base_url", "nowhere", "api_key", modeltest.Key, "model", "m").
		Want(http.StatusUnprocessableEntity, "should be an http").Lacks(modeltest.Key)
	admin.Get("/models/new?preset=ollama").Want(http.StatusOK, "http://127.0.0.1:11434/v1")
}
