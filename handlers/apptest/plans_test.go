package apptest

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
)

func TestScansAreFoundInRealPlans(t *testing.T) {
	app := Start(t)
	watched := false
	planned.Range(func(plan, _ any) bool {
		watched = strings.Contains(plan.(string), "SCAN servers")
		return !watched
	})
	if !watched {
		t.Error("the statements of start-up were not checked")
	}

	store, err := sql.Open("sqlite", filepath.Join(app.DataDir, db.FileName))
	Check(t, err)
	defer store.Close()
	for query, want := range map[string]bool{
		`SELECT id FROM messages WHERE sender = ?`:                                                      true,
		`SELECT m.id FROM messages m WHERE m.sender = ?`:                                                true,
		`SELECT id FROM memories WHERE namespace = ?`:                                                   true,
		`SELECT id FROM memories WHERE namespace = ? ORDER BY title LIMIT 20`:                           true,
		`SELECT id FROM memories WHERE namespace = ? AND title = ? ORDER BY created_at, seq LIMIT 20`:   true,
		`DELETE FROM search_passages WHERE index_name = ? AND tokens = ?`:                               true,
		`SELECT id FROM memories WHERE namespace = ? AND user_id = ? ORDER BY created_at, seq LIMIT 20`: false,
		`SELECT count(*) FROM sessions WHERE namespace = ? AND archived = ?`:                            false,
		`SELECT id FROM messages WHERE session_seq = ?`:                                                 false,
		`SELECT s.id FROM servers s WHERE s.name = ?`:                                                   false,
	} {
		var step string
		rows, err := store.QueryContext(t.Context(), "EXPLAIN QUERY PLAN "+strings.ReplaceAll(query, "?", "'x'"))
		Check(t, err)
		var steps []string
		for rows.Next() {
			Check(t, rows.Scan(new(int), new(int), new(int), &step))
			steps = append(steps, step)
		}
		Check(t, rows.Err())
		got := scansIn(query, steps) != nil
		if got != want {
			t.Errorf("%s, planned as %q: counted as a scan is %t", query, steps, got)
		}
	}
}
