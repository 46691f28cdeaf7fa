package db

import (
	"errors"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

func TestOlderTextsAreIndexedAgain(t *testing.T) {
	onBothEngines(t, func(t *testing.T, at Location) {
		store, err := Open(t.Context(), at)
		succeed(t, err)
		writeIndex(t, store, func(tx *Tx) error {
			d := model.Document{Content: "# Cats\nThey purr.\n# Dogs\nThey bark."}
			m := model.Message{Role: model.FromUser, Sender: "Ann", Content: "hello"}
			return errors.Join(
				tx.SaveAnalyzedDocument(&d, search.Analyze("", d.Content)),
				tx.SaveSession(&model.Session{SessionSummary: model.SessionSummary{Record: model.Record{ID: "s"}}}),
				tx.AddAnalyzedMessage("", "s", &m, search.Analyze("", m.Content)),
				tx.exec(`INSERT INTO search_outdated VALUES ('documents', 0), ('messages', 0)`))
		})
		succeed(t, store.Close())
		store, err = Open(t.Context(), at)
		succeed(t, err)
		defer store.Close()
		succeed(t, store.Read(t.Context(), func(tx *Tx) error {
			found, err := tx.SearchDocuments("", search.Parse("bark"), 5, 5)
			if len(found) != 1 || len(found[0].Row.Excerpts) != 1 || found[0].Row.Excerpts[0].Heading != "Dogs" {
				t.Errorf("found %+v", found)
			}
			said, saidErr := tx.SearchMessages("", "s", search.Parse("Ann"), 5, 0)
			if len(said) != 1 {
				t.Errorf("found %+v", said)
			}
			return errors.Join(err, saidErr)
		}))
	})
}
