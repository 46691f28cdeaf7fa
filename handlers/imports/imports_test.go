package imports_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/imports"
)

func TestPreviewThenImportThenAgain(t *testing.T) {
	app := apptest.Start(t)
	in := files("all.zip", zipOf(t, "docs/a.md", "# Tides\nTwice a day.", "docs/b.pdf", "%PDF", "__MACOSX/docs/._a.md", "\x00", "empty.txt", "\n"))
	rest := []string{"skipped file all.zip/docs/b.pdf: not a kind", "skipped file all.zip/__MACOSX/docs/._a.md: hidden", "skipped file all.zip/empty.txt: it has no text"}
	var last imports.Progress
	in.DryRun, in.Progress = true, func(p imports.Progress) { last = p }
	wantReport(t, apptest.Do(app, in), append(rest, "created document Tides")...)
	equal(t, "what a preview stored", holdings(t, app), model.Holdings{})
	equal(t, "the last progress", last, imports.Progress{Stage: imports.Writing, Done: 2, Total: 2})

	in.DryRun = false
	wantReport(t, apptest.Do(app, in), append(rest, "created document Tides")...)
	wantReport(t, apptest.Do(app, in), append(rest, "unchanged document Tides")...)
	equal(t, "what two imports stored", holdings(t, app), model.Holdings{Documents: 1})
	equal(t, "another namespace's", apptest.Do(app.In("other"), in).Created, 1)
}

func TestBadFilesRefuseTheWholeImport(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "huge.md", UncompressedSize64: 1 << 40})
	apptest.Check(t, err)
	apptest.Check(t, archive.Close())
	whole, png := zipOf(t, "b.md", strings.Repeat("some text ", 40)), pngCard(t, v3Card)

	app := apptest.Start(t)
	for _, test := range []struct{ name, content, want string }{
		{"bomb.zip", bomb.String(), "bomb.zip: the zip unpacks to more than the limit of 512 MiB"},
		{"up.zip", zipOf(t, "x/../../b.md", "text"), "leads outside its folder"},
		{"root.zip", zipOf(t, "/etc/b.md", "text"), "leads outside its folder"},
		{"windows.zip", zipOf(t, `..\b.md`, "text"), "leads outside its folder"},
		{"drive.zip", zipOf(t, `C:\b.md`, "text"), "leads outside its folder"},
		{"cut.ZIP", whole[:len(whole)-30], "cut.ZIP: the zip is damaged or cut short"},
		{"flipped.zip", whole[:40] + "\xff" + whole[41:], "damaged"},
		{"cut.json", v3Card[:200], "cut.json: the JSON is cut short"},
		{"comma.json", "{\n\"a\": 1,\n}", "comma.json: line 2 is not valid JSON"},
		{"empty.json", "", "empty.json: the file is empty"},
		{"deep.json", strings.Repeat("[", 200), "limit of 128"},
		{"cut.png", png[:len(png)-40], "cut.png: the PNG is cut short"},
		{"cut.jsonl", chatLog[:len(chatLog)-20], "cut.jsonl: line 4: the JSON is cut short"},
		{"nameless.json", `{"spec":"chara_card_v2","data":{}}`, "the card has no name"},
		{"long.json", `{"name":"a","first_mes":"` + strings.Repeat("x", 1<<20+1) + `"}`, "first_mes is longer than the limit of 1 MiB"},
		{"long.txt", strings.Repeat("x", 8<<20+1), "limit of 8 MiB"},
		{"gbk.txt", "\xc4\xe3\xba\xc3", "gbk.txt: the text is not UTF-8"},
		{"gbk.json", "{\"name\":\"\xc4\xe3\",\"first_mes\":\"\"}", "gbk.json: the text is not UTF-8"},
		{"data/memories.json", `[{"id":"a"`, "data/memories.json: the JSON is cut short"},
		{"data/web/sessions.db", "SQLite format 3\x00 and no more", "sessions.db: the database is damaged"},
	} {
		_, err := apptest.Try(app, files("a.md", "fine", test.name, test.content))
		apptest.WantCode(t, err, model.InvalidInput, test.want)
	}
	_, err = apptest.Try(app, files("a.pdf", "%PDF"))
	apptest.WantCode(t, err, model.InvalidInput, "nothing to import (a.pdf: not a kind")
	equal(t, "what was stored", holdings(t, app), model.Holdings{})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	app := apptest.Start(t)
	clean := []string{"d/card.json", v3Card, "d/lore.json", worldInfo, "d/chat.jsonl", chatLog, "d/a.md", "# A\n\ntext\n"}
	created := apptest.Do(app, files(clean...)).Created
	for name, save := range map[string]func(string) string{
		"BOM":  func(text string) string { return "\uFEFF" + text },
		"CRLF": func(text string) string { return strings.ReplaceAll(text+"\n\n", "\n", "\r\n") },
		"UTF-16": func(text string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return wide
		},
	} {
		var saved []string
		for i := 0; i < len(clean); i += 2 {
			ext := filepath.Ext(clean[i])
			saved = append(saved, strings.TrimSuffix(clean[i], ext)+strings.ToUpper(ext), save(clean[i+1]))
		}
		report := apptest.Do(app, files(saved...))
		equal(t, "unchanged and all, with "+name, []int{report.Unchanged, len(report.Changes)}, []int{created, created})
	}
}

func TestEditsMadeHereSurvive(t *testing.T) {
	app := apptest.Start(t)
	id := apptest.Do(app, files("d/a.txt", "one")).Changes[0].ID
	wantReport(t, apptest.Do(app, files("d/a.txt", "two")), "changed document a")
	document := get(t, app, (*db.Tx).Document, id)
	document.Content = "mine"
	edit(t, app, func(tx *db.Tx) error { return tx.SaveDocument(&document) })

	wantReport(t, apptest.Do(app, files("d/a.txt", "two")), "unchanged document a")
	in := files("d/a.txt", "three")
	wantReport(t, apptest.Do(app, in), "skipped document a: it was edited here")
	equal(t, "the content", get(t, app, (*db.Tx).Document, id).Content, "mine")
	in.Force = true
	wantReport(t, apptest.Do(app, in), "changed document a")
	wantReport(t, apptest.Do(app, in), "unchanged document a")
	equal(t, "the forced content", get(t, app, (*db.Tx).Document, id).Content, "three")
}

func TestAFolderOnDisk(t *testing.T) {
	app, dir := apptest.Start(t), t.TempDir()
	for name, content := range map[string]string{
		"secret.txt": "private", "book/.git/x.md": "x", "book/a.md": "---\ntitle: Nets\ntags: [sea, 渔]\n---\n# Other",
		"book/in/b.HTML": "<title>你好</title><script>no()</script><h2>Rates</h2><table><tr><td>a<td>b</table>",
	} {
		apptest.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		apptest.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	apptest.Need(t, "symbolic links", os.Symlink(filepath.Join(dir, "secret.txt"), filepath.Join(dir, "book", "link.txt")))
	sources, err := imports.OnDisk(filepath.Join(dir, "book"), filepath.Join(dir, "book", "in", ".."))
	apptest.Check(t, err)
	report := apptest.Do(app, imports.Import{Sources: sources})
	wantReport(t, report, "created document Nets", "created document 你好", "skipped file book/.git: hidden", "skipped file book/link.txt: a link")
	equal(t, "the tags", get(t, app, (*db.Tx).Document, report.Changes[2].ID).Tags, []string{"sea", "渔"})
	page := get(t, app, (*db.Tx).Document, report.Changes[3].ID)
	equal(t, "the page", []string{page.Source, page.Content}, []string{"book/in/b.HTML", "## Rates\n\n| a | b |\n|---|---|"})
}

func TestImportingOverMCP(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`servers: [{uniqueKey: s, tools: [{builtin: import_files}], keys: [
		{name: w, secret: a-key-that-may-write, scopes: [web.write]}, {name: r, secret: a-key-that-may-only-read, scopes: [web.read]}]}]`)
	const arguments = `{"confirm":true,"files":[{"name":"a.txt","base64":"aGk="},{"name":"ai_models.json","text":"[{\"id\":\"m\"}]"}]}`
	if text, isError := app.CallTool("s", "a-key-that-may-only-read", "import_files", arguments); !isError {
		t.Errorf("a reader imported: %s", text)
	}
	if text, _ := app.CallTool("s", "a-key-that-may-write", "import_files", arguments); !strings.Contains(text, "only an administrator") {
		t.Errorf("a writer's import gave %s", text)
	}
	equal(t, "what was stored", holdings(t, app), model.Holdings{Documents: 1})
}

func TestARefusalNamesTheCure(t *testing.T) {
	app := apptest.Start(t)
	for _, c := range [][3]string{
		{"demo.yaml", "# Mine\r\nservers:\r\n  - uniqueKey: demo\r\n", "is for catflap apply"},
		{"demo.json", `{"servers":[{"uniqueKey":"demo"}]}`, "is for catflap apply"},
		{"chat.jsonl", "// Saved\n{\"mes\":\"Hi\",\"is_user\":true}", "line 1 is not valid JSON"},
		{"page.html", "<title>\xc4\xe3\xba\xc3</title>", "save it as UTF-8"},
	} {
		_, err := apptest.Try(app, files(c[0], c[1]))
		apptest.WantCode(t, err, model.InvalidInput, c[2])
	}
}
