package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// importInput makes files for n records, by their paths, and says how many lines their report must have.
type importInput func(n int, text func(words int) string) (files map[string]string, lines int)

// importWork is an input, and its number of records at the full size.
type importWork struct {
	name  string
	full  int
	input importInput
}

func init() {
	suites["imports"] = func(l *lab) error {
		return l.compareImports(
			importWork{"cards with a book", 2_000, importedCards},
			importWork{"lorebook entries", 20_000, importedLorebook},
			importWork{"chat messages", 100_000, importedChat},
			importWork{"NekoBot messages and memories", 100_000, importedNekoBot},
			importWork{"Markdown and HTML files", 5_000, importedDocuments},
			importWork{"PDF pages", 1_000, importedPDFs},
			importWork{"DOCX files", 2_000, importedDOCX},
			importWork{"CSV rows", 50_000, importedCSV},
			importWork{"source files", 2_000, importedSource},
			importWork{"r-nacos tools", 5_000, importedRNacos},
		)
	}
}

// compareImports imports each input into new data, and then again, when nothing has changed.
func (l *lab) compareImports(works ...importWork) error {
	for _, w := range works {
		if !strings.Contains(w.name, l.only) {
			continue
		}
		var first, again [2]sample
		for i, n := range []int{w.full / 10, w.full} {
			var err error
			first[i], again[i], err = l.importTwice(n, w.input)
			if err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
		}
		l.reportJob(fmt.Sprintf("%d %s", w.full, w.name), linear, first)
		l.reportJob("The same again", linear, again)
	}
	return nil
}

func (l *lab) importTwice(n int, input importInput) (first, again sample, err error) {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	files, lines := input(n, func(words int) string {
		var text strings.Builder
		for range words {
			fmt.Fprintf(&text, "w%x %c ", random.IntN(1+random.IntN(20_000)), 0x4e00+random.IntN(2000))
		}
		return text.String()
	})
	dir := filepath.Join(l.dir, "imports")
	defer func() { _ = os.RemoveAll(dir) }()
	for path, content := range files {
		path = filepath.Join(dir, "in", path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return first, again, err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return first, again, err
		}
	}
	first, err = l.runImport(dir, importCounts{Created: lines})
	if err == nil {
		again, err = l.runImport(dir, importCounts{Unchanged: lines})
	}
	return first, again, err
}

type importCounts struct{ Created, Changed, Unchanged, Skipped int }

func (l *lab) runImport(dir string, want importCounts) (sample, error) {
	s, report, err := l.runJob("import", "--json", "--data", filepath.Join(dir, "data"), filepath.Join(dir, "in"))
	var got importCounts
	if err == nil && (json.Unmarshal([]byte(report), &got) != nil || got != want) {
		err = fmt.Errorf("the import gave %+v, not %+v", got, want)
	}
	return s, err
}

func joinEach(n int, separator string, item func(int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

func importedCards(n int, text func(int) string) (map[string]string, int) {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("%d.json", i)] = fmt.Sprintf(
			`{"spec":"chara_card_v2","data":{"name":"Card %d",`+
				`"description":%q,"first_mes":%q,"character_book":{"entries":[%s]}}}`,
			i, text(200), text(50), joinEach(4, ",", func(int) string {
				return fmt.Sprintf(`{"keys":[%q],"content":%q}`, text(1), text(40))
			}))
	}
	return files, 2 * n
}

func importedLorebook(n int, text func(int) string) (map[string]string, int) {
	return map[string]string{"lore.json": `{"entries":{` + joinEach(n, ",", func(i int) string {
		return fmt.Sprintf(`"%d":{"uid":%[1]d,"key":[%q],"content":%q,"order":100,"depth":4}`, i, text(1), text(40))
	}) + `}}`}, 1
}

func importedChat(n int, text func(int) string) (map[string]string, int) {
	return map[string]string{"chat.jsonl": joinEach(n, "\n", func(i int) string {
		return fmt.Sprintf(`{"name":"A","is_user":%t,"mes":%q,"send_date":"June 19, 2023 2:%02dpm"}`, i%2 == 0,
			text(20), i%60)
	})}, 1
}

// importedNekoBot has nine messages for each memory.
func importedNekoBot(n int, text func(int) string) (map[string]string, int) {
	return map[string]string{
		"data/sessions.json": "{" + joinEach(n/100, ",", func(i int) string {
			return fmt.Sprintf(`"s%d":{"name":"Chat","messages":[%s]}`, i, joinEach(90, ",", func(j int) string {
				return fmt.Sprintf(`{"id":"%08x-%d","role":"user",`+
					`"content":%q,"timestamp":"2026-06-01T10:00:00.123456"}`, uint32(i*2654435761), j, text(20))
			}))
		}) + "}",
		"data/memories.json": "[" + joinEach(n/10, ",", func(i int) string {
			return fmt.Sprintf(`{"id":"m%d","title":%q,"content":%q}`, i, text(2), text(15))
		}) + "]",
	}, n/100 + n/10
}

func importedDocuments(n int, text func(int) string) (map[string]string, int) {
	files := map[string]string{}
	for i := range n / 2 {
		files[fmt.Sprintf("%d/%d.md", i%50, i)] = "# " + text(3) + "\n\n" + text(300)
		files[fmt.Sprintf("%d/%d.html", i%50, i)] = "<title>" + text(3) + "</title>" + joinEach(10,
			"", func(int) string {
				return "<p>" + text(30)
			})
	}
	return files, n
}

// importedRNacos is an unpacked pair of exports, with 50 tools and one key on each server.
func importedRNacos(n int, text func(int) string) (map[string]string, int) {
	const perServer = 50
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("specs/%d.yaml", i)] = fmt.Sprintf("group: g\nname: t%d\ndescription: %q\ninputSchema: %s\n",
			i, text(20), toolSchema)
	}
	for s := range n / perServer {
		files[fmt.Sprintf("servers/%d.yaml", s)] = fmt.Sprintf("uniqueKey: s%d\nauthKeys: [key]\ntools:\n%s", s,
			joinEach(perServer, "\n", func(i int) string {
				return fmt.Sprintf("- {toolGroup: g, toolName: t%d, routeRule: {url: /t, serviceName: api, "+
					"convertType: NONE, additionHeaders: {X-Token: t}}}", s*perServer+i)
			}))
	}
	return files, n + 2*(n/perServer)
}
