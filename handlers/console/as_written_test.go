package console_test

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/imports"
)

func TestDocumentsAreShownAsWritten(t *testing.T) {
	const dose, paths = "每次1~2片，每日2~3次。尺寸30*20*10", "new/*.log, old/*.bak, **kw** and __init__.py"
	app := apptest.Start(t)
	changes := apptest.Do(app, imports.Import{Files: []imports.Upload{
		{Name: "a.md", Text: "---\ntitle: 药\nchecked: [May, June]\n---\n" + dose}, {Name: "b.txt", Text: paths},
	}}).Changes
	viewer := consoletest.As(t, app, model.Viewer)
	viewer.Get("/knowledge").Want(http.StatusOK, dose, paths).Lacks("checked:")
	viewer.Get("/knowledge?q=尺寸").Want(http.StatusOK, "每次1~2片，每日2~3次。<mark>尺寸</mark>30*20*10")
	viewer.Get("/knowledge/"+changes[0].ID).Want(http.StatusOK, dose, "<dt>checked</dt>", "May, June").Lacks("title: 药")
	viewer.Get("/knowledge/"+changes[1].ID).Want(http.StatusOK, paths)
}

func TestAPagesComparisonsAndTOMLFrontMatterAreShownAsMeant(t *testing.T) {
	app := apptest.Start(t)
	changes := apptest.Do(app, imports.Import{Files: []imports.Upload{
		{Name: "a.md", Text: "+++\ntitle = \"用药\"\ndate = 2024-05-01\n+++\n饭后服用"},
		{Name: "b.html", Text: "<p>剂量 &lt;5 mg</p>"},
	}}).Changes
	viewer := consoletest.As(t, app, model.Viewer)
	viewer.Get("/knowledge").Want(http.StatusOK, "用药", "饭后服用", "剂量 &lt;5 mg").Lacks("+++", "&amp;lt;")
	viewer.Get("/knowledge?q=剂量").Want(http.StatusOK, "&lt;5 mg").Lacks("&amp;lt;")
	viewer.Get("/knowledge/"+changes[0].ID).Want(http.StatusOK, "<dt>date</dt>", "2024-05-01").Lacks("+++")
}

func TestAMatchFarIntoATextIsShown(t *testing.T) {
	app := apptest.Start(t)
	text := strings.Repeat("Extraordinarily uninteresting circumstances. ", 60) + "The walrus sleeps."
	apptest.Do(app, agent.AddKnowledge{Title: "Long", Content: text})
	apptest.Do(app, agent.AddMemory{Title: "Long", Content: text})
	viewer := consoletest.As(t, app, model.Viewer)
	viewer.Get("/memories?q=walrus").Want(http.StatusOK, "<mark>walrus</mark>")
	hits := viewer.Get("/knowledge?q=walrus").Want(http.StatusOK, "<mark>walrus</mark>")
	link := regexp.MustCompile(`/knowledge/[^"]+find=[^"]+`).FindString(hits.Body)
	viewer.Get(html.UnescapeString(link)).Want(http.StatusOK, "The passage that matched", "<mark>walrus</mark>")
}
