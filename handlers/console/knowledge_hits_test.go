package console_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/imports"
)

func TestAHitNamesItsSourceAndItsHeadingOnce(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, imports.Import{Files: []imports.Upload{
		{Name: "zoo/care.md", Text: "# Care\n\nRead on.\n\n## Feeding\n\nThe walrus eats clams."},
		{Name: "zoo/todo.md", Text: "# Paint the aviary"},
	}})
	viewer := consoletest.As(t, app, model.Viewer)
	viewer.Get("/knowledge?q=walrus").
		Want(http.StatusOK, " &gt; Feeding", ">The <mark>walrus</mark> eats", ">zoo/care.md<").Lacks("Feeding The")
	viewer.Get("/knowledge?q=aviary").Want(http.StatusOK, `<p class="muted">Paint the <mark>aviary</mark>`)
}
