package imports_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/imports"
)

var everything = model.Listing{Window: model.Window{Limit: 1000}}

// files is an import of names and contents in turn.
func files(pairs ...string) (in imports.Import) {
	for i := 0; i < len(pairs); i += 2 {
		in.Sources = append(in.Sources, imports.InMemory(pairs[i], []byte(pairs[i+1])))
	}
	return in
}

func zipOf(t *testing.T, pairs ...string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(pairs); i += 2 {
		entry, err := archive.Create(pairs[i])
		apptest.Check(t, err)
		_, err = entry.Write([]byte(pairs[i+1]))
		apptest.Check(t, err)
	}
	apptest.Check(t, archive.Close())
	return file.String()
}

// wantReport checks every line of a report, in any order, by how it begins.
func wantReport(t *testing.T, report imports.Report, want ...string) {
	t.Helper()
	var lines []string
	for _, c := range report.Changes {
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", c.Action, c.Kind, c.Name, c.Reason))
	}
	for _, start := range want {
		if at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, start) }); at < 0 {
			t.Errorf("the report lacks %q", start)
		} else {
			lines = slices.Delete(lines, at, at+1)
		}
	}
	if len(lines) > 0 {
		t.Errorf("the report also has:\n%s", strings.Join(lines, "\n"))
	}
}

func get[T any](t *testing.T, app *apptest.App, query func(tx *db.Tx, namespace, id string) (T, error), id string) T {
	t.Helper()
	value, err := db.Get(t.Context(), app.Store, func(tx *db.Tx) (T, error) { return query(tx, app.Admin.Namespace, id) })
	apptest.Check(t, err)
	return value
}

func holdings(t *testing.T, app *apptest.App) model.Holdings {
	return get(t, app, func(tx *db.Tx, namespace, _ string) (model.Holdings, error) { return tx.Holdings(namespace) }, "")
}

func entries(tx *db.Tx, namespace, id string) ([]model.Entry, error) {
	book, err := tx.WorldBook(namespace, id)
	if err != nil {
		return nil, err
	}
	return tx.EntriesWithExtra(&book)
}

func messages(tx *db.Tx, namespace, id string) ([]model.Message, error) {
	session, err := tx.Session(namespace, id)
	if err != nil {
		return nil, err
	}
	return tx.Messages(&session, model.MessageFilter{Window: everything.Window, WithSystem: true})
}

func edit(t *testing.T, app *apptest.App, change func(*db.Tx) error) {
	t.Helper()
	apptest.Check(t, app.Store.Write(t.Context(), change))
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func encoded(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	apptest.Check(t, err)
	return string(text)
}
