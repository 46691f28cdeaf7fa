package console_test

import (
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestBrowserReplacesAMemoryAndBringsItBack(t *testing.T) {
	app := apptest.Start(t)
	old := apptest.Do(app, agent.AddMemory{Title: "Home", Content: "Lives in Berlin"}).MemoryID
	wantLive := func(count int) {
		t.Helper()
		list := apptest.Do(app, agent.ListMemories{})
		if list.Total != count {
			t.Fatalf("got %+v", list)
		}
	}
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "eve", model.Editor))
	b.Open("/memories/" + old)
	b.Follow(`a[href*="replaces="]`)
	b.Submit("content", "Moved to Lisbon")
	b.Sees("Replaced", "Moved to Lisbon")
	wantLive(1)
	b.Inspect("memory-replaced", "/memories/"+old)

	b.Open("/memories/" + old + "/edit")
	b.Click(`input[type=checkbox][name=restore]`)
	b.Submit("title", "Home")
	wantLive(2)
}
