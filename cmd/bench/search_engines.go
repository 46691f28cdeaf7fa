package main

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"
	_ "modernc.org/sqlite"
)

// askTool calls a built-in tool, and returns its result.
func (p *httpClient) askTool(tool string, arguments map[string]any) (gjson.Result, error) {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return gjson.Result{}, err
	}
	return p.callBuiltin(tool, string(encoded))
}

// catflapSearcher adds and searches documents as an agent does, over MCP.
func (l *lab) catflapSearcher(documents []document) (*searcher, error) {
	s, _, err := l.serveBuiltins()
	if err != nil {
		return nil, err
	}
	ids, err := l.addDocuments(s, documents)
	return knowledgeSearcher("Catflap, over MCP", s, ids), err
}

// addDocuments returns the documents' own ids, by those that Catflap gave them.
func (l *lab) addDocuments(s server, documents []document) (map[string]string, error) {
	assigned := make([]string, len(documents))
	failures := make([]error, l.connections)
	var adding sync.WaitGroup
	for c := range l.connections {
		adding.Go(func() {
			p := newHTTPClient(s.address, keyedPath)
			for i := c; i < len(documents) && failures[c] == nil; i += l.connections {
				var added gjson.Result
				added, failures[c] = p.askTool("web_add_knowledge",
					map[string]any{
						"title": cmp.Or(documents[i].Title, "-"), "content": documents[i].Text, "confirm": true,
					})
				assigned[i] = added.Get("doc_id").Str
			}
		})
	}
	adding.Wait()
	ids := map[string]string{}
	for i, id := range assigned {
		ids[id] = documents[i].ID
	}
	return ids, cmp.Or(failures...)
}

func knowledgeSearcher(name string, s server, ids map[string]string) *searcher {
	p := newHTTPClient(s.address, keyedPath)
	return &searcher{name: name, search: func(query string) (ranked []string, err error) {
		found, err := p.askTool("web_search_knowledge", map[string]any{"query": query, "top_k": searchDepth})
		for _, id := range found.Get("results.#.doc_id").Array() {
			ranked = append(ranked, ids[id.Str])
		}
		return ranked, err
	}}
}

// fts5Searcher is one FTS5 query, all terms ORed, by rank. It runs in this process and makes no previews.
func (l *lab) fts5Searcher(documents []document) (*searcher, error) {
	dir, err := os.MkdirTemp(l.dir, "fts5")
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", filepath.Join(dir, "fts5.db"))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	_, err = db.Exec(
		`CREATE VIRTUAL TABLE docs USING fts5(title, body, content='', tokenize='porter unicode61'); BEGIN`)
	for i := 0; i < len(documents) && err == nil; i++ {
		_, err = db.ExecContext(l.ctx, `INSERT INTO docs (rowid, title, body) VALUES (?, ?, ?)`,
			i, splitHan(documents[i].Title), splitHan(documents[i].Text))
	}
	if err == nil {
		_, err = db.Exec(`COMMIT; INSERT INTO docs (docs) VALUES ('optimize')`)
	}
	return &searcher{name: "FTS5, in process", search: func(query string) (ranked []string, err error) {
		terms := wordPattern.FindAllString(splitHan(query), -1)
		rows, err := db.QueryContext(l.ctx, `SELECT rowid FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT ?`,
			`"`+strings.Join(terms, `" OR "`)+`"`, searchDepth)
		if err != nil {
			return nil, err
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var row int
			if err := rows.Scan(&row); err != nil {
				return nil, err
			}
			ranked = append(ranked, documents[row].ID)
		}
		return ranked, rows.Err()
	}}, err
}

var wordPattern = regexp.MustCompile(`[\pL\pN]+`)

// splitHan spells out each Chinese character and each pair of them, which FTS5 needs to find short words.
func splitHan(text string) string {
	var spaced strings.Builder
	var previous rune
	for _, r := range text {
		if !unicode.Is(unicode.Han, r) {
			spaced.WriteRune(r)
			previous = 0
			continue
		}
		if previous != 0 {
			spaced.WriteString(string([]rune{previous, r}))
		}
		spaced.WriteString(string([]rune{' ', r, ' '}))
		previous = r
	}
	return spaced.String()
}
