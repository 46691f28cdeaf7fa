package db

import (
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/pgtest"
)

func TestTextFiltersAgreeOnBothEngines(t *testing.T) {
	check := func(t *testing.T, url string) {
		store, err := Open(t.Context(), Location{Dir: t.TempDir(), URL: url})
		succeed(t, err)
		defer store.Close()
		var chat model.Session
		chat.Name = `Café LIKE 100% a_b\ 猫`
		writeIndex(t, store, func(tx *Tx) error { return tx.SaveSession(&chat) })
		for text, want := range map[string]int{"cAFé like": 1, "CAFÉ": 0, `0% A_B\ 猫`: 1, "c%f": 0, "C_f": 0, `\`: 1} {
			succeed(t, store.Read(t.Context(), func(tx *Tx) error {
				_, total, err := tx.Sessions("", model.SessionFilter{}, model.Listing{Window: everything, Text: text})
				if total != want {
					t.Errorf("%q matches %d, want %d", text, total, want)
				}
				return err
			}))
		}
	}
	t.Run("SQLite", func(t *testing.T) { check(t, "") })
	t.Run("PostgreSQL", func(t *testing.T) { check(t, pgtest.Start(t).NewDatabase(t)) })
}
