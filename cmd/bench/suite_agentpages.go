package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// The console's lists of agent data on 100,000 records of each kind, beside a tenth as many. A filter
// that has to count its matches may grow with the list. The search suite measures searches.
func init() {
	suites["agent-pages"] = func(l *lab) error {
		defer l.stopAfter(len(l.running))
		var consoles []activityConsole
		for _, rows := range []int{100_000, 10_000} {
			data, err := l.configure([]byte(`{"servers":[{"uniqueKey":"agent"}]}`))
			if err != nil {
				return err
			}
			if err := fillAgentLists(filepath.Join(data, "catflap.db"), rows); err != nil {
				return err
			}
			console, err := l.signedInConsole(data, rows)
			if err != nil {
				return err
			}
			consoles = append(consoles, console)
		}
		const flat, linear = 0.67, 0.1
		var scenarios []scenario
		for _, page := range []struct {
			path string
			goal float64
		}{
			{"/characters", flat}, {"/characters/r7", flat}, {"/world-books", flat}, {"/world-books/r7/edit", flat},
			{"/memories", flat}, {"/memories?target=u7", flat}, {"/knowledge", flat}, {"/knowledge/r7", flat},
			{"/characters?q=Record+777", linear}, {"/memories?type=long", linear},
		} {
			scenarios = append(scenarios, scenario{"`" + page.path + "`", page.goal, func() ([]contender, error) {
				return []contender{consoles[0].showing(page.path, "Record "), consoles[1].showing(page.path, "Record ")}, nil
			}})
		}
		return l.compare(scenarios...)
	}
}

// fillAgentLists writes straight into the tables, and so not into the search index.
func fillAgentLists(path string, rows int) error {
	store, err := openDurable(path)
	if err != nil {
		return err
	}
	statements := "BEGIN;"
	for _, table := range []struct{ name, columns, values string }{
		{"characters", `name, description, tags, rules, alternate_greetings, nickname, personality, scenario, system_prompt, first_message,
			example_dialogue, post_history_instructions, basic_info, response_format`, `WORDS, '["tag"]', '[]', '[]'` + strings.Repeat(", ''", 9)},
		{"world_books", "name, description, enabled", "WORDS, 1"},
		{"memories", "title, content, target_id, character_name, type, priority, expire_days, expires_at", "WORDS, 'u' || (i / 50), '', 'long', 'normal', 7, 0"},
		{"documents", "title, content, preview, size, source, tags", `WORDS, WORDS, length(WORDS), '', '["tag"]'`},
	} {
		statements += fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %[1]d)
			INSERT INTO %[2]s (namespace, id, revision, created_at, updated_at, %[3]s) SELECT '', 'r' || i, 1, i, i, 'Record ' || i, %[4]s FROM n;
			INSERT INTO row_counts VALUES ('', '%[2]s', %[1]d);`, rows, table.name, table.columns, table.values)
	}
	_, err = store.Exec(strings.ReplaceAll(statements, "WORDS", "'"+newChatter(0)(20)+"'") + "COMMIT; PRAGMA wal_checkpoint(TRUNCATE)")
	return cmp.Or(err, store.Close())
}
