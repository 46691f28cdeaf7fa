package main

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/migrations"
)

// killAfter kills a command some time after it makes a file in the data folder, which is when the work
// of interest begins. It returns how long the command ran from then, and whether it finished.
func (i *installation) killAfter(file string, delay time.Duration, args ...string) (took time.Duration, finished bool) {
	ctx, kill := context.WithCancel(i.t.Context())
	defer kill()
	done := make(chan bool, 1)
	go func() { done <- i.runUntil(ctx, args...) }()
	for ; len(done) == 0; time.Sleep(500 * time.Microsecond) {
		if _, err := os.Stat(filepath.Join(i.dir, file)); err == nil {
			break
		}
	}
	start := time.Now()
	defer time.AfterFunc(delay, kill).Stop()
	finished = <-done
	return time.Since(start), finished
}

func (i *installation) copy() *installation {
	other := install(i.t, i.env...)
	apptest.Check(i.t, os.CopyFS(other.dir, os.DirFS(i.dir)))
	return other
}

func (i *installation) selectAll(query string) (values []string) {
	i.t.Helper()
	withSQLite(i.t, i.database(), func(raw *sql.DB) { values = selectAll(i.t, raw, query) })
	return values
}

// olderInstallation has only the first migrations, and rows for the later ones to index.
func olderInstallation(t *testing.T, rows int) *installation {
	older := install(t)
	apptest.Check(t, os.MkdirAll(older.dir, 0o700))
	withSQLite(t, older.database(), func(raw *sql.DB) {
		files, err := fs.Sub(migrations.Files, "sqlite")
		apptest.Check(t, err)
		provider, err := goose.NewProvider(goose.DialectSQLite3, raw, files)
		apptest.Check(t, err)
		_, err = provider.UpTo(t.Context(), 2)
		apptest.Check(t, err)
		addAuditRows(t, raw, rows)
	})
	return older
}

func TestReliabilityKillsDuringMigration(t *testing.T) {
	t.Parallel()
	const (
		started = "catflap.db.migrate.lock"
		shape   = `SELECT sql FROM sqlite_schema WHERE sql NOTNULL UNION ALL SELECT unique_key FROM servers
			UNION ALL SELECT count(*) FROM audit_entries WHERE operation = 'filler' ORDER BY 1`
	)
	older := olderInstallation(t, 2000)
	for name, folder := range map[string]func() *installation{"a first start": func() *installation {
		return install(t)
	}, "an upgrade": older.copy} {
		whole := folder()
		span, _ := whole.killAfter(started, time.Hour, "export")
		want := whole.selectAll(shape)
		kills := 0
		for rounds := sized(3, 100); kills < rounds && !t.Failed(); {
			i := folder()
			if took, finished := i.killAfter(started, rand.N(span+1), "export"); finished {
				span = took
				continue
			}
			kills++
			i.run("export")
			i.run("secret-key", "check")
			got := i.selectAll(shape)
			if !slices.Equal(got, want) {
				t.Fatalf("after a kill during %s:\n%v\nwant\n%v", name, got, want)
			}
			checkSound(t, i.database())
			apptest.Check(t, os.RemoveAll(i.dir))
		}
		t.Logf("%d kills during %s", kills, name)
	}
}

func TestReliabilityKillsDuringRestore(t *testing.T) {
	t.Parallel()
	// The two have different secret keys, and credentials under them.
	holding := func(title string) *installation {
		i := install(t, tokenVariable)
		i.apply(exampleServer(t))
		i.apply(stateServer)
		server := i.serve()
		server.state(t, "web_add_memory", fmt.Sprintf(`{"confirm":true,"title":%q,"content":"c"}`, title))
		server.stop(os.Kill) // The memory is then only in the write-ahead log.
		return i
	}
	current := holding("old")
	backup := filepath.Join(t.TempDir(), "backup.db")
	holding("new").run("backup", backup)

	span, _ := current.copy().killAfter(".restore", time.Hour, "restore", backup)
	left := map[string]int{}
	for kills := 0; kills < sized(3, 200) && !t.Failed(); {
		i := current.copy()
		if took, finished := i.killAfter(".restore", rand.N(span+1), "restore", backup); finished {
			span = took
			continue
		}
		kills++
		// The look is taken at a copy, so that the second restore meets the folder as the kill left it.
		killed := i.copy()
		checkSound(t, killed.database())
		holds := strings.Join(killed.selectAll(`SELECT title FROM memories`), ",")
		left[holds]++
		if holds == "old" {
			killed.run("secret-key", "check")
		} else if holds != "new" {
			t.Fatalf("a killed restore left the memories %q", holds)
		}

		i.run("restore", backup)
		i.run("secret-key", "check")
		got := i.selectAll(`SELECT title FROM memories`)
		if !slices.Equal(got, []string{"new"}) {
			t.Fatalf("the second restore left the memories %q", got)
		}
		kept, _ := filepath.Glob(filepath.Join(i.dir, "replaced-*", "secret.key"))
		if !slices.ContainsFunc(kept, func(key string) bool {
			aside := &installation{t: t, dir: filepath.Dir(key)}
			return slices.Equal(aside.selectAll(`SELECT title FROM memories`), []string{"old"})
		}) {
			t.Fatalf("the replaced database is not beside any of %v", kept)
		}
		apptest.Check(t, os.RemoveAll(i.dir))
		apptest.Check(t, os.RemoveAll(killed.dir))
	}
	t.Logf("kills that left the old database: %d; the new one: %d", left["old"], left["new"])
}
