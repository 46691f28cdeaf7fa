package agent_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestOnlyTheFirstOfMuchLoreIsKeptWhole(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	const count = 20
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
		book := model.WorldBook{Record: model.Record{ID: "book"}, Enabled: true}
		failures := []error{tx.SaveWorldBook(&book)}
		for i := range count {
			failures = append(failures, tx.SaveEntry(&book, &model.Entry{
				Name: strconv.Itoa(i), Content: strings.Repeat("x", 1<<20),
				Enabled: true, AlwaysOn: true, Priority: count - i,
			}))
		}
		return errors.Join(failures...)
	}))
	built := apptest.Do(app, agent.BuildContext{Message: "hello", MaxChars: 2_000_000})
	if len(built.Pieces) != 1 || built.Pieces[0].Title != "19" || built.OmittedCount != count-1 {
		t.Fatalf("got %d pieces and %d omitted, want the last entry alone", len(built.Pieces), built.OmittedCount)
	}
	last := built.Omitted[count-2]
	if last.Cause != agent.CauseNoRoom || len(last.Text) > 10_000 {
		t.Errorf("the least entry was left out for %s, and kept %d bytes", last.Cause, len(last.Text))
	}
}
