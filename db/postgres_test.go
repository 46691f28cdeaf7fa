package db

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/pgtest"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%+v", err)
	}
}

func onFile(t *testing.T, path string, fn func(*Tx) error) {
	t.Helper()
	file, err := openMigrated(t.Context(), path, mainTables)
	succeed(t, err)
	user := soleUser{conn{pool: file}}
	succeed(t, user.run(t.Context(), fn))
	succeed(t, user.close())
}

// fillEveryTable gives each column of row n the same value for its type, which satisfies every foreign key.
func fillEveryTable(tx *Tx) error {
	tables, err := tx.tablesParentsFirst()
	for _, table := range tables {
		values, _ := all(tx, column[string],
			`SELECT CASE WHEN NOT "notnull" AND NOT pk THEN 'iif(n % 2, NULL, ' || v || ')' ELSE v END FROM (
			SELECT *, CASE type WHEN 'INTEGER' THEN '((n - 2) << 54)' WHEN 'REAL' THEN 'n / 7.0'
				WHEN 'BLOB' THEN 'zeroblob(n - 1)'
			ELSE 'n || '' 猫?\'' || char(39, 13, 10, 128008)' END AS v FROM pragma_table_info(?))`, table)
		if err := tx.exec(`WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 300)
			INSERT INTO ` + table + ` SELECT ` + strings.Join(values, ", ") + ` FROM numbers`); err != nil {
			return fmt.Errorf("%s: %w", table, err)
		}
	}
	return err
}

func dump(t *testing.T, path string) (lines []string) {
	onFile(t, path, func(tx *Tx) error {
		tables, err := tx.tablesParentsFirst()
		for _, table := range tables {
			quoted, _ := all(tx, column[string], `SELECT 'quote(' || name || ')' FROM pragma_table_info(?)`, table)
			rows, err := all(tx, column[string], `SELECT concat_ws(' ', ?, `+strings.Join(quoted,
				", ")+`) FROM `+table+` ORDER BY 1`, table)
			if len(rows) < 300 {
				t.Errorf("%s has %d rows (%v)", table, len(rows), err)
			}
			lines = append(lines, rows...)
		}
		return err
	})
	return lines
}

func TestPostgres(t *testing.T) {
	server := pgtest.Start(t)
	t.Setenv(KeyVariable, strings.Repeat("5a", keySize))
	open := func(t *testing.T, url string) *Store {
		store, err := Open(t.Context(), Location{Dir: t.TempDir(), URL: url})
		if err != nil {
			t.Error(err)
			return nil
		}
		t.Cleanup(func() { _ = store.Close() })
		return store
	}

	t.Run("every row of every table comes back equal", func(t *testing.T) {
		dir := t.TempDir()
		before := filepath.Join(dir, "before.db")
		after := filepath.Join(dir, "after.db")
		onFile(t, before, fillEveryTable)
		engine, err := newPostgres(Location{Dir: dir, URL: server.NewDatabase(t)})
		succeed(t, err)
		for range 2 { // The second time replaces what is there.
			succeed(t, engine.replace(t.Context(), before))
		}
		succeed(t, os.WriteFile(after, nil, 0o600))
		succeed(t, engine.snapshot(t.Context(), after))
		succeed(t, checkIsBackup(after))
		want := dump(t, before)
		got := dump(t, after)
		if !slices.Equal(want, got) {
			t.Errorf("%d rows went in and %d came out, not all equal", len(want), len(got))
		}
	})

	t.Run("nodes that start together migrate once and take turns to write", func(t *testing.T) {
		url := server.NewDatabase(t)
		stores := make([]*Store, 3)
		var nodes sync.WaitGroup
		for n := range stores {
			nodes.Go(func() {
				stores[n] = open(t, url)
				if stores[n] == nil {
					return
				}
				for range 30 {
					if err := stores[n].Write(t.Context(), func(tx *Tx) error {
						marks, _ := tx.Setting("marks")
						return tx.SetSetting("marks", marks+"x")
					}); err != nil {
						t.Error(err)
					}
				}
			})
		}
		nodes.Wait()
		if t.Failed() {
			return
		}
		marks, err := Get(t.Context(), stores[0], func(tx *Tx) (string, error) { return tx.Setting("marks") })
		if len(marks) != 90 {
			t.Errorf("90 writes left %d marks (%v)", len(marks), err)
		}

		<-stores[1].Changes() // Each node is told once that it has begun to listen.
		succeed(t, stores[0].Write(t.Context(), (*Tx).tickCatalog))
		<-stores[1].Changes()
	})

	t.Run("text that it cannot store is refused by name", func(t *testing.T) {
		err := open(t, server.NewDatabase(t)).Write(t.Context(), func(tx *Tx) error {
			return tx.SetSetting("a", "b\x00c")
		})
		if model.CodeOf(err) != model.InvalidInput || !strings.Contains(err.Error(), "NUL") {
			t.Errorf("got %v", err)
		}
	})
}

func TestDatabaseURLErrorsHideThePassword(t *testing.T) {
	for _, url := range []string{
		"mysql://u:hunter2@host/db", "postgres://u:hun/ter2@host/db", "postgres://u:hunter2@host/db?sslmode=maybe",
	} {
		_, err := Open(t.Context(), Location{Dir: t.TempDir(), URL: url})
		if err == nil || !strings.Contains(err.Error(), "--database") || strings.Contains(err.Error(), "ter2") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}
