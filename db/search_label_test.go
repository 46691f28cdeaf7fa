package db

import (
	"fmt"
	"slices"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// addLabelled fills more than a page of the index, since each memory has several passages.
func addLabelled(tx *Tx) (kept []model.Memory, err error) {
	text := search.Analyze("", "cat")
	text.Passages = slices.Repeat(text.Passages, 15)
	for i := 0; i < 300 && err == nil; i++ {
		m := model.Memory{
			Content: "cat", TargetID: []string{"", "ann", "bob"}[i%3], CharacterName: []string{"", "Mimi"}[i%2],
		}
		if i%5 < 2 {
			m.Type = model.ShortTerm
			m.ExpireDays = 1
			m.ExpiresAt = model.Now().AddDays(2*(i%5) - 1)
		}
		err = tx.SaveAnalyzedMemory(&m, text)
		kept = append(kept, m)
	}
	for _, id := range []string{"one", "two"} {
		if err == nil {
			err = tx.SaveSession(&model.Session{SessionSummary: model.SessionSummary{Record: model.Record{ID: id}}})
		}
		if err == nil {
			err = tx.AddMessage("", id, &model.Message{Role: model.FromUser, Content: "cat"})
		}
	}
	return kept, err
}

func wantFiltersServed(t *testing.T, store *Store, kept []model.Memory) {
	t.Helper()
	cat := search.Parse("cat")
	succeed(t, store.Read(t.Context(), func(tx *Tx) error {
		for _, filter := range []model.MemoryFilter{
			{}, {WithExpired: true}, {TargetID: "ann"}, {TargetID: "nobody"}, {Type: model.ShortTerm},
			{TargetID: "bob", CharacterName: "Mimi", Type: model.LongTerm},
		} {
			window := model.Window{Limit: len(kept)}
			listed, _, err := tx.Memories("", filter, model.Listing{Window: window, Newest: true})
			succeed(t, err)
			filter.WithRepeats = true
			found, _, err := tx.SearchMemories("", cat, filter, window)
			succeed(t, err)
			if !slices.EqualFunc(found, listed, func(f Found[model.Memory], m model.Memory) bool { return f.ID == m.ID }) {
				t.Errorf("%+v finds %d memories, and lists %d", filter, len(found), len(listed))
			}
		}
		said, err := tx.SearchMessages("", "one", cat, 5, 0)
		if len(said) != 1 || said[0].Row.SessionID != "one" {
			t.Errorf("in one chat: %+v", said)
		}
		return err
	}))
}

func TestFiltersHoldInNewAndMigratedIndexes(t *testing.T) {
	mergeOften(t)
	onBothEngines(t, func(t *testing.T, at Location) {
		store, err := Open(t.Context(), at)
		succeed(t, err)
		var kept []model.Memory
		writeIndex(t, store, func(tx *Tx) (err error) {
			kept, err = addLabelled(tx)
			return err
		})
		wantFiltersServed(t, store, kept)

		for _, statement := range []string{
			`DELETE FROM search_labels`, `DELETE FROM search_expiries`,
			`UPDATE search_pending SET labels = NULL, expires_at = 0`,
			fmt.Sprintf(`INSERT INTO search_unlabelled VALUES ('%s/'), ('%s/')`, Memories, Messages),
		} {
			writeIndex(t, store, func(tx *Tx) error { return tx.exec(statement) })
		}
		succeed(t, store.Close())
		store, err = Open(t.Context(), at)
		succeed(t, err)
		defer store.Close()
		wantFiltersServed(t, store, kept)
	})
}
