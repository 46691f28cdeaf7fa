package rnacos_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

// addLargeSpecs adds a version of 3 MiB for each name.
func addLargeSpecs(t *testing.T, app *apptest.App, names ...string) {
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
		for _, name := range names {
			spec := model.ToolSpec{
				Group: model.DefaultGroup, Name: name, Description: strings.Repeat("x", 3<<20),
				InputSchema: jsontext.Value(`{"type":"object"}`),
			}
			if err := tx.AddToolSpecVersion(&spec); err != nil {
				return err
			}
		}
		return nil
	}))
}

func TestAPageTooLargeIsRefusedRatherThanCut(t *testing.T) {
	app := apptest.Start(t)
	addLargeSpecs(t, app, strings.Split("abcdefghijk", "")...)
	check(t, app,
		exchange{specs, nil, 400, "more than 32 MiB; ask for 10 or fewer", ""},
		exchange{specs + "?pageSize=10&pageNo=2", nil, 200, `"name":"k"`, ""},
	)
}

func TestASpecsVersionsComeInPages(t *testing.T) {
	app := apptest.Start(t)
	addLargeSpecs(t, app, "a", "a", "a")
	var pages []string
	for offset := range 3 {
		detail := apptest.Do(app, registry.GetToolSpec{SpecRef: registry.SpecRef{Name: "a"}, Offset: offset})
		pages = append(pages, fmt.Sprint(len(detail.Versions), detail.Versions[0].Version, detail.NextOffset))
	}
	if strings.Join(pages, ", ") != "1 3 1, 1 2 2, 1 1 0" {
		t.Errorf("got the count, version and next offset %q", pages)
	}
}
