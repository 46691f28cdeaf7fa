package meaning_test

import (
	"os"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/meaning"
)

func TestMain(m *testing.M) { os.Exit(apptest.OnBothEngines(m)) }

// patience is how long vectors may take.
var patience = time.Minute

func addModel(app *apptest.App, name, url string) string {
	return apptest.Do(app, agent.SaveModel{Model: &name, BaseURL: &url, Purpose: new("embedding")}).ModelID
}

func choose(app *apptest.App, name string) {
	var in meaning.SetSearch
	in.Model = name
	apptest.Do(app, in)
}

func until(t *testing.T, app *apptest.App, done func(meaning.Status) bool) meaning.Status {
	t.Helper()
	deadline := time.Now().Add(patience)
	for {
		status := apptest.Do(app, meaning.GetSearch{})
		if done(status) {
			return status
		}
		if time.Now().After(deadline) {
			t.Fatalf("still %+v", status)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func settled(t *testing.T, app *apptest.App) meaning.Status {
	t.Helper()
	return until(t, app, func(s meaning.Status) bool { return s.Pending == 0 && s.Dimensions > 0 && s.Problem == "" })
}
