package main

import (
	"fmt"
	"strings"
)

// The console's lists of agent data on 100,000 records of each kind, beside a tenth as many. A filter
// that has to count its matches may grow with the list. The search suite measures searches.
func init() {
	suites["agent-pages"] = func(l *lab) error {
		var pages []growing
		for _, path := range []string{
			"/characters", "/characters/r7", "/world-books", "/memories", "/memories?target=u7", "/knowledge",
			"/knowledge/r7",
		} {
			pages = append(pages, showing(path, "Record ", flat))
		}
		pages = append(pages, showing("/characters?q=Record+777", "Record ", linear),
			showing("/memories?type=long", "Record ", linear), showing("/find?q=Record+777", "/characters/r777", linear))
		return l.compareSizes(100_000, l.listData, pages...)
	}
}

func (l *lab) listData(rows int) (string, error) {
	data, err := l.builtinData()
	if err != nil {
		return "", err
	}
	var statements []string
	for _, table := range []struct{ name, columns, values string }{
		{"characters",
			`name, description, tags, rules, alternate_greetings, nickname, personality, scenario, system_prompt, first_message,
			example_dialogue, post_history_instructions, basic_info, response_format`, `WORDS, '["tag"]', '[]', '[]'` +
				strings.Repeat(", ''", 9)},
		{"world_books", "name, description, enabled", "WORDS, 1"},
		{
			"memories", "title, content, target_id, character_name, type, priority, expire_days, expires_at",
			"WORDS, 'u' || (i / 50), '', 'long', 'normal', 7, 0",
		},
		{"documents", "title, content, preview, size, source, tags", `WORDS, WORDS, length(WORDS), '', '["tag"]'`},
	} {
		statements = append(statements,
			upTo(rows)+fmt.Sprintf(`INSERT INTO %s (namespace, id, revision, created_at, updated_at, %s)
			SELECT '', 'r' || i, 1, i, i, 'Record ' || i, %s FROM n;
			INSERT INTO row_counts VALUES ('', '%[1]s', %[4]d)`, table.name, table.columns, table.values, rows))
	}
	return data, fillTables(data, strings.ReplaceAll(strings.Join(statements, ";"), "WORDS", "'"+newChatter(0)(20)+"'"))
}
