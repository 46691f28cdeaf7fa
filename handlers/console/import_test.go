package console_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/imports"
)

const importedCard = `{"name":"领航员","first_mes":"Ahoy","odd":1,"character_book":{"entries":[{"keys":["fog"],"content":"Horn"}]}}`

func TestImportInABrowser(t *testing.T) {
	app := apptest.Start(t)
	dir := t.TempDir()
	b := consoletest.NewBrowser(t, app)
	choose := func(pairs ...string) {
		var paths []string
		for i := 0; i < len(pairs); i += 2 {
			paths = append(paths, filepath.Join(dir, pairs[i]))
			apptest.Check(t, os.WriteFile(paths[i/2], []byte(pairs[i+1]), 0o600))
		}
		b.Do(chromedp.SetUploadFiles(chromedp.CSS("[name=files]"), paths))
		b.Click("[name=dryRun]")
	}
	b.SignIn(consoletest.AddUser(app, "editor", model.Editor))
	b.Inspect("import", "/import")
	choose("cut.json", importedCard[:30])
	b.Sees("cut.json: the JSON is cut short", "Nothing was imported")
	b.Screenshot("import-refused")

	choose("pilot.json", importedCard, "tides.md", "# "+consoletest.Markup, "chart.pdf", "%PDF")
	b.Sees("This is a preview", "领航员", consoletest.Markup, "not a kind of file")
	b.Screenshot("import-preview")
	b.Click(".import-verdict button")
	b.Sees("Imported into public")
	b.Click("[name=dryRun]")
	b.Sees("There is nothing new")

	choose("tides.md", "# Neaps", "pilot.json", strings.Replace(importedCard, "Ahoy", "Avast", 1), "cut.json", "{")
	b.Sees("Another version may be here already", "it cannot be read")
	b.Screenshot("import-choice")
	b.Click(`[name="choices.1.existing"][value=replace]`)
	b.Until(`document.querySelectorAll(".import-choice [value=replace][checked]").length == 2`)
	b.Click(".import-verdict button")
	b.Sees("Imported into public")
	b.Follow(`#import-result a[href*="/knowledge/"]`)
	b.Sees("Neaps")
	total := apptest.Do(app, agent.ListKnowledge{}).Total
	if total != 1 {
		t.Errorf("there are %d documents", total)
	}
}

func TestImportingALargeFolderWithoutScript(t *testing.T) {
	app := apptest.Start(t)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := range 1100 {
		part, err := form.CreateFormFile("folder", fmt.Sprintf("notes/%d/index.txt", i))
		apptest.Check(t, err)
		fmt.Fprint(part, "text")
	}
	apptest.Check(t, form.Close())
	consoletest.As(
		t,
		app,
		model.Editor,
	).Send(
		http.MethodPost,
		"/import",
		body.String(),
		"Content-Type",
		form.FormDataContentType(),
		"Accept-Language",
		"zh",
	).
		Want(
			http.StatusOK,
			"已导入到 public",
			"notes/0/index.txt",
			"1,100",
			"另有 100 行",
			"文档",
		)
}

func TestDownloadingCardsAndLorebooks(t *testing.T) {
	app := apptest.Start(t)
	changes := apptest.Do(app, imports.Import{Files: []imports.Upload{{Name: "a.json", Text: importedCard}}}).Changes
	viewer := consoletest.As(t, app, model.Viewer)
	reply := viewer.Get("/characters/"+changes[0].ID+"/export").Want(http.StatusOK, `"odd": 1`)
	got := reply.Header.Get("Content-Disposition")
	if got != "attachment; filename*=utf-8''%E9%A2%86%E8%88%AA%E5%91%98.json" {
		t.Errorf("the download is %s", got)
	}
	viewer.Get("/characters/"+changes[0].ID+"/export?format=png").Want(http.StatusOK, "\x89PNG", "tEXtchara")
	viewer.Get("/world-books/"+changes[1].ID+"/export").Want(http.StatusOK, `"uid": 0`, "Horn")
	viewer.Get("/world-books/absent/export").Want(http.StatusNotFound)
}
