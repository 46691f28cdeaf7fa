package main

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
)

// ledger is what clients were told. Every text starts with a word of its own, by which it is followed.
type ledger struct {
	mu sync.Mutex
	// stored says whether a word must be in the database or must not. One whose write got no answer is left out.
	stored map[string]bool
	// searches has the tool that finds each word, and unsearched the words that are new since the last check.
	searches   map[string]string
	unsearched []string
	audited    []string
	imports    [][]string
}

func (l *ledger) newText(search string, words int) (word, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	word = fmt.Sprintf("w%07d", len(l.searches))
	l.searches[word] = search
	l.unsearched = append(l.unsearched, word)
	text = word
	for range words {
		text += fmt.Sprintf(" 猫 f%d", rand.IntN(5000))
	}
	return word, text
}

func (l *ledger) note(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

// crashRun is one data folder on its way through many kills.
type crashRun struct {
	*installation
	ledger
	*crashTally
	server          *process
	session, backup string
}

type crashTally struct{ writes, imports, importsCut, backups, backupsCut atomic.Int64 }

// write makes a change that stores one word and removes another; either may be empty. It returns ""
// when the server is gone.
func (c *crashRun) write(tool, arguments, idField, adds, removes string) (id string) {
	c.note(func() { delete(c.stored, removes) })
	result, err := c.server.tryState(c.t.Context(), tool, `{"confirm":true,`+arguments+`}`)
	if err != nil {
		return ""
	}
	id = result.Get(idField).Str
	if id == "" {
		c.t.Errorf("%s answered %s", tool, result.Raw)
	}
	c.note(func() {
		c.stored[adds] = true
		c.stored[removes] = false
		delete(c.stored, "")
		c.audited = append(c.audited, tool+" "+id)
	})
	c.writes.Add(1)
	return id
}

// writeSome takes a message or a memory through part of its life.
func (c *crashRun) writeSome() {
	kind := "memory"
	add := "web_add_memory"
	search := "web_search_memories"
	owner := `"title":"t",`
	if rand.IntN(2) == 0 {
		kind = "message"
		add = "web_send_message"
		search = "web_search_messages"
		owner = `"session_id":"` + c.session + `",`
	}
	first, text := c.newText(search, 40)
	id := c.write(add, owner+`"content":"`+text+`"`, kind+"_id", first, "")
	if id == "" || rand.IntN(2) == 0 {
		return
	}
	ref := `"` + kind + `_id":"` + id + `"`
	second, text := c.newText(search, 40)
	if c.write("web_update_"+kind, owner+ref+`,"content":"`+text+`"`, kind+"_id", second, first) == "" ||
		rand.IntN(2) == 0 {
		return
	}
	if kind == "message" {
		ref = owner + ref
	}
	c.write("web_delete_"+kind, ref, kind+"_id", "", second)
}

// runUntil kills a command when ctx ends, and reports whether it had finished.
func (i *installation) runUntil(ctx context.Context, args ...string) bool {
	var output strings.Builder
	command := i.command(args...)
	command.Stderr = &output
	if err := command.Start(); err != nil {
		i.t.Error(err)
		return false
	}
	defer context.AfterFunc(ctx, func() { _ = command.Process.Kill() })()
	err := command.Wait()
	if err != nil && command.ProcessState.Exited() {
		i.t.Errorf("catflap %s: %v\n%s", args[0], err, &output)
	}
	return err == nil
}

func (c *crashRun) importSome(ctx context.Context) {
	folder := c.t.TempDir()
	var words []string
	for range 12 {
		word, text := c.newText("web_search_knowledge", 200)
		words = append(words, word)
		if os.WriteFile(filepath.Join(folder, word+".txt"), []byte(text), 0o600) != nil {
			c.t.Error("cannot write a document")
		}
	}
	c.note(func() { c.ledger.imports = append(c.ledger.imports, words) })
	if !c.runUntil(ctx, "import", folder) {
		c.importsCut.Add(1)
		return
	}
	c.crashTally.imports.Add(1)
	c.note(func() { c.stored[words[0]] = true })
}

func (c *crashRun) backUp(ctx context.Context) {
	if c.runUntil(ctx, "backup", c.backup) {
		c.backups.Add(1)
	} else {
		c.backupsCut.Add(1)
	}
}

// workThenKill kills the server, an import and a backup, all at work, at a random moment within span.
func (c *crashRun) workThenKill(span time.Duration) {
	ctx, kill := context.WithCancel(c.t.Context())
	var workers sync.WaitGroup
	download := func() { _, _ = c.server.send(ctx, http.MethodGet, "/rnacos/backup?token=a-backup-token", nil) }
	before := c.writes.Load()
	for _, work := range []func(){
		c.writeSome, c.writeSome, c.writeSome, c.writeSome, download, func() {
			c.importSome(ctx)
		}, func() { c.backUp(ctx) },
	} {
		workers.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
				work()
			}
		})
	}
	defer workers.Wait()
	defer kill()
	waitUntil(c.t, "writes are acknowledged", func() bool { return c.writes.Load() > before })
	time.Sleep(rand.N(span))
	apptest.Check(c.t, c.server.Process.Kill())
	kill()
	<-c.server.exited
}

func setOf(values []string) map[string]bool {
	set := map[string]bool{}
	for _, value := range values {
		set[value] = true
	}
	return set
}

// restartAndCheck leaves the recovery to Catflap, and only then looks.
func (c *crashRun) restartAndCheck() {
	t := c.t
	c.server = c.serve()
	checkSound(t, c.database())
	if _, err := os.Stat(c.backup); err == nil {
		checkSound(t, c.backup)
	}
	var words, trail map[string]bool
	withSQLite(t, c.database(), func(raw *sql.DB) {
		words = setOf(selectAll(t, raw, `SELECT substr(content, 1, 8) FROM
			(SELECT content FROM memories UNION ALL SELECT content FROM messages UNION ALL SELECT content FROM documents)`))
		trail = setOf(selectAll(t, raw,
			`SELECT operation || ' ' || substr(subject, 1, instr(subject || ' ', ' ') - 1) FROM audit_entries`))
		// Writes that got no answer, too, have both their row and their audit row or neither.
		odd := selectAll(t, raw,
			`SELECT (SELECT count(*) FROM memories) + (SELECT count(*) FROM messages) + (SELECT count(*) FROM documents)
			- coalesce(sum(CASE WHEN operation IN ('web_add_memory', 'web_send_message') THEN 1 WHEN operation LIKE 'web_delete_%' THEN -1
				WHEN operation LIKE '%import%' THEN CAST(subject AS INTEGER) END), 0) FROM audit_entries`)
		if odd[0] != "0" {
			t.Fatalf("the tables and the audit trail differ by %s rows", odd[0])
		}
	})
	for word, want := range c.stored {
		if words[word] != want {
			t.Fatalf("%s: stored is %v, and the client was told %v", word, words[word], want)
		}
	}
	for _, entry := range c.audited {
		if !trail[entry] {
			t.Fatalf("no audit row for %s", entry)
		}
	}
	for _, batch := range c.ledger.imports {
		if slices.ContainsFunc(batch, func(word string) bool { return words[word] != words[batch[0]] }) {
			t.Fatalf("the import of %v is there in part", batch)
		}
	}
	for _, word := range c.unsearched {
		found := c.server.state(t, c.searches[word], `{"query":"`+word+`"}`)
		hits := found.Get("results")
		if words[word] != strings.Contains(hits.Raw, word) || words[word] != (len(hits.Array()) > 0) {
			t.Fatalf("%s: stored is %v, and a search gives %s", word, words[word], found.Raw)
		}
	}
	c.unsearched = nil
	left, _ := filepath.Glob(filepath.Join(c.dir, ".snapshot-*"))
	if len(left) > 0 {
		t.Fatalf("a restart left %v", left)
	}
}

func TestReliabilityKillsDuringWrites(t *testing.T) {
	t.Parallel()
	// A new folder now and then keeps the checks, which read everything, from taking over.
	folders := sized(1, 8)
	rounds := sized(5, 25)
	tally := new(crashTally)
	for range folders {
		c := &crashRun{
			installation: install(t, tokenVariable), crashTally: tally, backup: filepath.Join(t.TempDir(), "backup.db"),
			ledger: ledger{stored: map[string]bool{}, searches: map[string]string{}},
		}
		c.apply(stateServer)
		c.restartAndCheck()
		c.session = c.server.state(t, "web_create_session", `{"confirm":true}`).Get("session_id").Str
		start := time.Now()
		c.importSome(t.Context())
		span := 4 * time.Since(start)
		for round := 1; round <= rounds && !t.Failed(); round++ {
			c.workThenKill(span)
			if round == rounds {
				c.unsearched = slices.Collect(maps.Keys(c.searches))
			}
			c.restartAndCheck()
		}
		c.server.stop(os.Kill)
	}
	t.Logf("%d kills; %d acknowledged writes; imports: %d finished, %d killed; backups: %d finished, %d killed",
		folders*rounds,
		tally.writes.Load(), tally.imports.Load(), tally.importsCut.Load(), tally.backups.Load(),
		tally.backupsCut.Load())
}
