package console_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestATriedSentenceSaysWhatTheModelHasNoRoomFor(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	tang := agent.CreateWorldBook{Name: "Tang"}
	tang.CharacterIDs = agent.List{addPoet(app)}
	book := apptest.Do(app, tang).BookRef
	for range 3 { // Each takes 1,200 tokens.
		apptest.Do(app, agent.AddEntry{
			BookRef: book, Content: strings.Repeat("山", 1000), EntryFields: agent.EntryFields{Keywords: agent.List{"武当"}},
		})
	}
	viewer := consoletest.As(t, app, model.Viewer)
	path := "/world-books/" + book.BookID + "?text=武当"
	const short, cut, later, leftOut = "has no room", "Only the start", "in a long chat", "Would be left out"
	viewer.Get(path).Lacks(short, cut, later, leftOut)

	tabby := agent.SaveModel{Model: new("tabby")}
	for _, c := range []struct {
		size         int
		wants, lacks []string
	}{
		{16000, nil, []string{short, cut, later, leftOut}},
		{6000, []string{"tabby " + short, later}, []string{cut, leftOut}},
		{4096, []string{later, leftOut}, []string{cut}},
		{1000, []string{cut, leftOut}, []string{later}},
	} {
		tabby.ContextSize = &c.size
		tabby.ModelID = apptest.Do(app, tabby).ModelID
		viewer.Get(path).Want(http.StatusOK, c.wants...).Lacks(c.lacks...)
	}
}
