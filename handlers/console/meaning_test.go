package console_test

import (
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/meaning/meaningtest"
)

func TestAnEmbeddingModelIsAddedAndChosenInABrowser(t *testing.T) {
	app := apptest.Start(t)
	endpoint := meaningtest.Start(t)
	apptest.Do(app, agent.AddMemory{Title: "Garage", Content: "a car"})
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Open("/search")
	b.Sees("Search matches keywords only")
	b.Follow(`a[href*="purpose=embedding"]`)
	b.Fill("base_url", endpoint.BaseURL, "model", "mini")
	b.Click(`[value=test]`)
	b.Until(`document.querySelector("#probe .alert") && !document.querySelector(".htmx-request, .htmx-settling")`)
	if endpoint.TimesSent("hello") != 1 {
		t.Errorf("the test of the connection showed %q", b.Text("#probe"))
	}
	b.Submit()
	b.Open("/search")
	b.Submit("model", "mini")
	b.Until(`document.body.innerText.includes("1 indexed, 0 waiting")`)
	b.Inspect("search", "/search")
	b.Open("/memories?q=automobile")
	b.Sees("Garage")
	endpoint.Close()
	b.Open("/memories?q=garage")
	b.Sees("Garage", "only keywords were matched")
	b.Inspect("search-down", "/search")
}
