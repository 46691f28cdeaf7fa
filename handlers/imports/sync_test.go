package imports_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/imports"
)

// docsFolder makes a folder called docs, of names and contents in turn.
func docsFolder(t *testing.T, pairs ...string) string {
	folder := filepath.Join(t.TempDir(), "docs")
	for i := 0; i < len(pairs); i += 2 {
		name := filepath.Join(folder, pairs[i])
		apptest.Check(t, os.MkdirAll(filepath.Dir(name), 0o700))
		apptest.Check(t, os.WriteFile(name, []byte(pairs[i+1]), 0o600))
	}
	return folder
}

func syncOf(t *testing.T, paths ...string) (in imports.Import) {
	var err error
	in.Sources, err = imports.OnDisk(paths...)
	apptest.Check(t, err)
	in.Sync, err = imports.Folders(paths...)
	apptest.Check(t, err)
	return in
}

func imported(t *testing.T, app *apptest.App, in imports.Import) imports.Report {
	t.Helper()
	report, err := apptest.Try(app, in)
	apptest.Check(t, err)
	return report
}

func sources(t *testing.T, app *apptest.App) (names []string) {
	for _, d := range get(t, app, func(tx *db.Tx, namespace, _ string) ([]model.DocumentSummary, error) {
		return tx.DocumentsWithExtra(namespace)
	}, "") {
		names = append(names, d.Source)
	}
	return names
}

func TestSyncRemovesOnlyWhatItsFolderBrought(t *testing.T) {
	for name, padding := range map[string]int{"at once": 0, "in slices": 256 << 10} {
		t.Run(name, func(t *testing.T) {
			app := apptest.Start(t)
			folder := docsFolder(t, "a.md", "# Edited", "b.md", "# Old", "c.md", "# Renamed", "d/e.md", "# Linked",
				"f.bin", strings.Repeat("x", padding))
			imported(t, app, files("docs/b.md", "# Old", "docs/uploaded.md", "# Uploaded"))
			first := imported(t, app, syncOf(t, folder))
			imported(t, app, syncOf(t, docsFolder(t, "other.md", "# Namesake")))
			edited := get(t, app, (*db.Tx).Document, first.Changes[1].ID)
			edit(t, app, func(tx *db.Tx) error { return tx.SaveDocument(&edited) })

			for _, gone := range []string{"a.md", "b.md", "d"} {
				apptest.Check(t, os.RemoveAll(filepath.Join(folder, gone)))
			}
			apptest.Check(t, os.Symlink(t.TempDir(), filepath.Join(folder, "d")))
			apptest.Check(t, os.Rename(filepath.Join(folder, "c.md"), filepath.Join(folder, "z.md")))
			before := sources(t, app)
			for _, dryRun := range []bool{true, false} {
				equal(t, "what is stored before", sources(t, app), before)
				in := syncOf(t, folder)
				in.DryRun = dryRun
				in.Force = true
				wantReport(t, imported(t, app, in), "skipped file docs/d:", "skipped file docs/f.bin",
					"created document Renamed", "removed document Renamed: docs/c.md is gone", "removed document Old",
					"skipped document Edited: its file is gone")
			}
			equal(t, "what is stored", sources(t, app),
				[]string{"docs/uploaded.md", "docs/a.md", "docs/d/e.md", "docs/other.md", "docs/z.md"})
		})
	}
}

func TestSyncRefusesAnEmptyFolderOrAFile(t *testing.T) {
	app := apptest.Start(t)
	folder := docsFolder(t, "a.md", "# A")
	imported(t, app, syncOf(t, folder))
	apptest.Check(t, os.Remove(filepath.Join(folder, "a.md")))
	other := docsFolder(t, "b.md", "# B")
	for _, paths := range [][]string{{folder}, {folder, other}, {filepath.Join(other, "b.md")}} {
		_, err := apptest.Try(app, syncOf(t, paths...))
		apptest.WantCode(t, err, model.InvalidInput, "cannot be synced")
	}
	equal(t, "what is stored", sources(t, app), []string{"docs/a.md"})
}

func TestEachKindOfDocument(t *testing.T) {
	app := apptest.Start(t)
	in := files("d/fees.csv", "a,b\n1,2", "d/main.go", "package main", "d/node_modules/x.js", "x", "d/~$guide.docx", "me")
	for _, name := range []string{"reportlab.pdf", "scan.pdf", "guide.docx"} {
		content, err := os.ReadFile("../formats/article/testdata/" + name)
		apptest.Check(t, err)
		in.Files = append(in.Files, imports.Upload{Name: name, Base64: content})
	}
	wantReport(t, imported(t, app, in), "created document fees", "created document d/main.go",
		"created document Harbour rules", "created document Harbour guide", "skipped file scan.pdf: it is a scan",
		"skipped file d/node_modules/x.js: a dependency", "skipped file d/~$guide.docx: not a kind")
	_, err := apptest.Try(app, imports.Import{Files: in.Files[1:2]})
	apptest.WantCode(t, err, model.InvalidInput, "scan.pdf: it is a scan")
}
