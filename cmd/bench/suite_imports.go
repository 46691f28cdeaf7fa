package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// importInput makes files for n records, by their paths, and says how many lines their report must have.
type importInput func(n int, text func(words int) string) (files map[string]string, lines int)

func init() {
	suites["imports"] = func(l *lab) error {
		fmt.Println("| Input | Records | MB | Import s | CPU µs a record | Peak RSS MB | Again s |")
		fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
		for _, work := range []struct {
			name  string
			large int
			input importInput
		}{
			{"Cards with a book", 2_000, importedCards},
			{"Lorebook entries", 20_000, importedLorebook},
			{"Chat messages", 100_000, importedChat},
			{"NekoBot messages and memories", 100_000, importedNekoBot},
			{"Markdown and HTML files", 5_000, importedDocuments},
			{"r-nacos tools", 5_000, importedRNacos},
		} {
			for _, n := range []int{work.large / 10, work.large} {
				if !strings.Contains(work.name, l.only) {
					continue
				}
				if err := l.measureImport(work.name, n, work.input); err != nil {
					return fmt.Errorf("%s: %w", work.name, err)
				}
			}
		}
		return nil
	}
}

func (l *lab) measureImport(name string, n int, input importInput) error {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	files, lines := input(n, func(words int) string {
		var text strings.Builder
		for range words {
			fmt.Fprintf(&text, "w%x %c ", random.IntN(1+random.IntN(20_000)), 0x4e00+random.IntN(2000))
		}
		return text.String()
	})
	dir, size := filepath.Join(l.dir, "imports"), 0
	defer func() { _ = os.RemoveAll(dir) }()
	for path, content := range files {
		path, size = filepath.Join(dir, "in", path), size+len(content)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	var first, again []sample
	for round := range l.rounds {
		data := filepath.Join(dir, fmt.Sprint("data", round))
		created, err := l.runImport(data, filepath.Join(dir, "in"), importCounts{Created: lines})
		if err != nil {
			return err
		}
		unchanged, err := l.runImport(data, filepath.Join(dir, "in"), importCounts{Unchanged: lines})
		if err != nil {
			return err
		}
		first, again = append(first, created), append(again, unchanged)
	}
	m := medians(first)
	fmt.Printf("| %s | %d | %.1f | %.2f | %.0f | %.0f | %.2f |\n",
		name, n, float64(size)/1e6, m.p50, m.cpuMicros/float64(n), m.megabytes, medians(again).p50)
	return nil
}

type importCounts struct{ Created, Changed, Unchanged, Skipped int }

// runImport gives the whole run's CPU time, its peak memory and, as p50, its seconds.
func (l *lab) runImport(data, path string, want importCounts) (s sample, err error) {
	var report, log strings.Builder
	cmd, start := l.command(l.binary, "import", "--json", "--data", data, path), time.Now()
	cmd.Stdout, cmd.Stderr = &report, &log
	if err := cmd.Start(); err != nil {
		return s, err
	}
	ended, watched := make(chan error, 1), &process.Process{Pid: int32(cmd.Process.Pid)}
	go func() { ended <- cmd.Wait() }()
	for running := true; running; {
		select {
		case err = <-ended:
			running = false
		case <-time.After(5 * time.Millisecond):
			if memory, err := watched.MemoryInfo(); err == nil {
				s.megabytes = max(s.megabytes, float64(memory.RSS)/1e6)
			}
		}
	}
	s.p50, s.cpuMicros = time.Since(start).Seconds(), float64((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Microseconds())
	var got importCounts
	if err != nil || json.Unmarshal([]byte(report.String()), &got) != nil || got != want {
		return s, fmt.Errorf("the import gave %+v, not %+v (%v)\n%s", got, want, err, log.String())
	}
	return s, nil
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
			`{"spec":"chara_card_v2","data":{"name":"Card %d","description":%q,"first_mes":%q,"character_book":{"entries":[%s]}}}`,
			i, text(200), text(50), joinEach(4, ",", func(int) string { return fmt.Sprintf(`{"keys":[%q],"content":%q}`, text(1), text(40)) }))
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
		return fmt.Sprintf(`{"name":"A","is_user":%t,"mes":%q,"send_date":"June 19, 2023 2:%02dpm"}`, i%2 == 0, text(20), i%60)
	})}, 1
}

// importedNekoBot has nine messages for each memory.
func importedNekoBot(n int, text func(int) string) (map[string]string, int) {
	return map[string]string{
		"data/sessions.json": "{" + joinEach(n/100, ",", func(i int) string {
			return fmt.Sprintf(`"s%d":{"name":"Chat","messages":[%s]}`, i, joinEach(90, ",", func(j int) string {
				return fmt.Sprintf(`{"id":"%08x-%d","role":"user","content":%q,"timestamp":"2026-06-01T10:00:00.123456"}`, uint32(i*2654435761), j, text(20))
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
		files[fmt.Sprintf("%d/%d.html", i%50, i)] = "<title>" + text(3) + "</title>" + joinEach(10, "", func(int) string { return "<p>" + text(30) })
	}
	return files, n
}

// importedRNacos is an unpacked pair of exports, with 50 tools and one key on each server.
func importedRNacos(n int, text func(int) string) (map[string]string, int) {
	const perServer = 50
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("specs/%d.yaml", i)] = fmt.Sprintf("group: g\nname: t%d\ndescription: %q\ninputSchema: %s\n", i, text(20), toolSchema)
	}
	for s := range n / perServer {
		files[fmt.Sprintf("servers/%d.yaml", s)] = fmt.Sprintf("uniqueKey: s%d\nauthKeys: [key]\ntools:\n%s", s, joinEach(perServer, "\n", func(i int) string {
			return fmt.Sprintf("- {toolGroup: g, toolName: t%d, routeRule: {url: /t, serviceName: api, convertType: NONE, additionHeaders: {X-Token: t}}}", s*perServer+i)
		}))
	}
	return files, n + 2*(n/perServer)
}
