package db

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/catflap/catflap/db/model"
)

var firstOfMany, everything = model.Window{Limit: 1}, model.Window{Limit: 100}

func TestTheTotalOfToolSpecsFollowsEveryChange(t *testing.T) {
	store := openForWrites(t, t.TempDir())
	random := rand.New(rand.NewPCG(1, 2))
	for step := range 100 {
		spec := model.ToolSpec{Group: "g", Name: fmt.Sprint("tool", random.IntN(6)), InputSchema: []byte(`{}`)}
		writeIndex(t, store, func(tx *Tx) error { return tx.AddToolSpecVersion(&spec) })
		writeIndex(t, store, func(tx *Tx) error {
			switch random.IntN(3) {
			case 0:
				return tx.DeleteToolSpec(&spec)
			case 1: // As when an old release pins it, which keeps its row.
				return errors.Join(tx.exec(`UPDATE tool_specs SET deleted = 1 WHERE id = ?`, spec.ID),
					tx.tally("", specTable, -1))
			}
			return nil
		})
		succeed(t, store.Read(t.Context(), func(tx *Tx) error {
			specs, _, err := tx.ToolSpecs("", "", "", everything)
			for _, group := range []string{"", "g"} {
				_, total, err := tx.ToolSpecs("", group, "", firstOfMany)
				if err != nil || total != len(specs) {
					t.Errorf("step %d, group %q: the total is %d of %d specs, %v", step, group, total, len(specs), err)
				}
			}
			return err
		}))
	}
}

func TestArchivedAndCurrentChatsHaveTheirOwnTotals(t *testing.T) {
	writeIndex(t, openForWrites(t, t.TempDir()), func(tx *Tx) error {
		for i := range 7 {
			var chat model.Session
			chat.Archived = i < 2
			if err := tx.SaveSession(&chat); err != nil {
				return err
			}
		}
		for archived, want := range map[*bool]int{nil: 7, new(true): 2, new(false): 5} {
			chats, total, err := tx.Sessions("", model.SessionFilter{Archived: archived},
				model.Listing{Window: firstOfMany})
			if err != nil || total != want || archived != nil && chats[0].Archived != *archived {
				t.Errorf("got %+v of %d, want %d; %v", chats, total, want, err)
			}
		}
		return nil
	})
}
