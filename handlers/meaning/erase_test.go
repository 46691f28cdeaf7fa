package meaning_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/meaning/meaningtest"
)

func TestVectorsAreErasedWithTheirTextOrTheirModel(t *testing.T) {
	app, _ := start(t)
	if app.DatabaseURL != "" {
		t.Skip("it reads SQLite's files")
	}
	onDisk := func(text string) bool {
		apptest.Check(t, app.Store.Erase(t.Context()))
		file, err := os.ReadFile(filepath.Join(app.Store.Dir(), db.FileName))
		apptest.Check(t, err)
		return bytes.Contains(file, search.NewVector(meaningtest.Embedding("mini", text)))
	}
	remember(app, "tea")
	ref := remember(app, "car")
	settled(t, app)
	apptest.Do(app, agent.DeleteMemory{MemoryRef: ref})
	if onDisk("car") || !onDisk("tea") {
		t.Error("want the vector of the deleted memory gone, and the other kept")
	}
	choose(app, "")
	apptest.Check(t, app.Store.DropUnusedVectors(t.Context()))
	if onDisk("tea") {
		t.Error("a vector outlived its model")
	}
}
