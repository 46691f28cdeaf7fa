package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestLongRecordsSplitAPage(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	chat := apptest.Do(app, agent.CreateSession{}).SessionRef
	var first agent.MessageRef
	for i := range 6 {
		name := fmt.Sprint("record", i)
		text := name + " cat" + strings.Repeat("-", 1_000_000)
		apptest.Do(app, agent.AddMemory{Title: name, Content: text})
		sent := apptest.Do(app, agent.SendMessage{SessionRef: chat, Content: text})
		if i == 0 {
			first = sent
		}
	}
	client := consoletest.As(t, app, model.Administrator)
	for _, path := range []string{"/memories", "/chats/" + chat.SessionID} {
		client.Get(path).Want(http.StatusOK, "record5", "record2", "page=1.4").Lacks("record1")
		client.Get(path+"?page=1.4").Want(http.StatusOK, "record1", "record0", `page=1"`).Lacks("record2")
	}
	client.Get("/memories?q=cat").Want(http.StatusOK, "record5", "record0")
	client.Get("/chats/"+chat.SessionID+"?at="+first.MessageID).Want(http.StatusOK, "record0")
}
