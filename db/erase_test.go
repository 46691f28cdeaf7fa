package db

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/pgtest"
)

var markedWord = regexp.MustCompile(`zq\d{5}x`)

// churn saves, overwrites and deletes memories that each have a word of their own. It returns the
// words that are gone, and the ids of the memories that are left by their words.
func churn(t *testing.T, store *Store, changes int) (gone map[string]bool, left map[string]string) {
	random := rand.New(rand.NewPCG(3, 4))
	gone = map[string]bool{}
	saved := map[string]*model.Memory{}
	change := func(tx *Tx, n int) error {
		id := fmt.Sprint("m", random.IntN(changes/2))
		old := saved[id]
		if old != nil {
			gone[old.Title] = true
			delete(saved, id)
			if random.IntN(2) == 0 {
				return tx.DeleteMemory(old)
			}
		}
		word := fmt.Sprintf("zq%05dx", n)
		repeats := []int{1, 5, 30, 600}[random.IntN(4)]
		memory := &model.Memory{Title: word, TargetID: word, Content: strings.Repeat(word+" cat ", repeats)}
		memory.ID = id
		saved[id] = memory
		return tx.SaveMemory(memory)
	}
	for n := 0; n < changes; n += 100 {
		writeIndex(t, store, func(tx *Tx) (err error) {
			for i := n; i < n+100 && err == nil; i++ {
				err = change(tx, i)
			}
			return err
		})
	}
	left = map[string]string{}
	for id, memory := range saved {
		left[memory.Title] = id
	}
	return gone, left
}

func wordsIn(t *testing.T, among map[string]bool, paths ...string) int {
	t.Helper()
	found := map[string]bool{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		noError(t, err)
		for _, word := range markedWord.FindAll(content, -1) {
			if among[string(word)] {
				found[string(word)] = true
			}
		}
	}
	return len(found)
}

func wantFindable(t *testing.T, store *Store, left map[string]string) {
	t.Helper()
	for word, id := range left {
		hits := searchFor(t, store, Memories, "", word, SearchFilter{Limit: 1})
		if len(hits) != 1 || hits[0].ID != id {
			t.Fatalf("%s finds %v, want %s", word, hits, id)
		}
	}
}

func TestDeletedTextIsInNoLaterBackup(t *testing.T) {
	mergeOften(t)
	for name, url := range map[string]func(*testing.T) string{
		"SQLite":     func(*testing.T) string { return "" },
		"PostgreSQL": func(t *testing.T) string { return pgtest.Start(t).NewDatabase(t) },
	} {
		t.Run(name, func(t *testing.T) {
			store, err := Open(t.Context(), Location{Dir: t.TempDir(), URL: url(t)})
			noError(t, err)
			defer store.Close()
			gone, left := churn(t, store, 400)
			backup := backupOf(t, store)
			found := wordsIn(t, gone, backup)
			if found > 0 || len(gone) < 100 {
				t.Errorf("the backup holds %d of %d deleted words", found, len(gone))
			}
			noError(t, store.Erase(t.Context()))
			wantFindable(t, store, left)

			elsewhere := t.TempDir()
			_, err = Restore(t.Context(), Location{Dir: elsewhere}, backup, Unlock{})
			noError(t, err)
			wantFindable(t, storeIn(t, elsewhere), left)
		})
	}
}

func TestEraseLeavesNoDeletedTextInTheLiveFiles(t *testing.T) {
	mergeOften(t)
	dir := t.TempDir()
	path := filepath.Join(dir, FileName)
	store := storeIn(t, dir)
	// Erasing all the while shows that it loses nothing to the writes and merges between its steps.
	stop := make(chan struct{})
	stopped := make(chan error)
	go func() {
		for {
			select {
			case <-stop:
				close(stopped)
				return
			default:
				if err := store.Erase(t.Context()); err != nil && !errors.Is(err, errBusy) {
					t.Error(err)
				}
			}
		}
	}()
	gone, left := churn(t, store, 2000)
	close(stop)
	<-stopped

	noError(t, store.Erase(t.Context()))
	found := wordsIn(t, gone, path, path+"-wal")
	if found > 0 {
		t.Errorf("the files hold %d of %d deleted words", found, len(gone))
	}
	wantFindable(t, store, left)
	noError(t, checkIntegrity(t.Context(), path, path))
}

func TestLargeDeletionsGiveSpaceBack(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, FileName)
	wantSmall := func(when string) {
		t.Helper()
		info, err := os.Stat(path)
		noError(t, err)
		found := wordsIn(t, map[string]bool{"zq00000x": true}, path)
		if info.Size() > 1<<20 || found > 0 {
			t.Errorf("%s, the file has %d bytes and %d deleted words", when, info.Size(), found)
		}
	}
	large := strings.Repeat("zq00000x ", 1<<19)
	noError(t, storeIn(t, dir).Close())
	// As 0.1.0 left its files.
	old, err := openExisting(path)
	noError(t, err)
	_, err = old.Exec(`PRAGMA auto_vacuum = NONE; VACUUM; INSERT INTO settings VALUES ('large', ?);
		DELETE FROM settings WHERE name = 'large'`, large)
	noError(t, errors.Join(err, old.Close()))

	store := storeIn(t, dir)
	wantSmall("after an upgrade")
	for _, value := range []string{large, ""} {
		writeIndex(t, store, func(tx *Tx) error { return tx.SetSetting("large", value) })
	}
	noError(t, store.Erase(t.Context()))
	wantSmall("after a deletion")
}
