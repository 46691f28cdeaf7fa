package db

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/catflap/catflap/db/model"
)

func openForWrites(t *testing.T, dir string) *Store {
	t.Helper()
	store, err := Open(t.Context(), Location{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func wantSetting(t *testing.T, store *Store, name, want string) {
	t.Helper()
	got, err := Get(t.Context(), store, func(tx *Tx) (string, error) { return tx.Setting(name) })
	if err != nil || got != want {
		t.Errorf("%s is %q (%v), want %q", name, got, err, want)
	}
}

func TestAFailedWriteLeavesItsBatchWhole(t *testing.T) {
	dir := t.TempDir()
	stores := []*Store{openForWrites(t, dir), openForWrites(t, dir)}
	var writers sync.WaitGroup
	for i := range 90 {
		writers.Go(func() {
			name := fmt.Sprint("s", i)
			store := stores[i%2]
			err := store.Write(t.Context(), func(tx *Tx) error {
				err := tx.SetSetting(name, "v")
				switch i % 3 {
				case 1:
					return model.Errorf(model.Conflict, "test.refused", "refused")
				case 2:
					panic("a bug")
				}
				return err
			})
			want := []model.Code{"", model.Conflict, model.SaveFailed}[i%3]
			if model.CodeOf(err) != want {
				t.Errorf("write %d gave %v, want %q", i, err, want)
			}
			wantSetting(t, stores[0], name, []string{"v", "", ""}[i%3])
		})
	}
	writers.Wait()
}

func TestAWithdrawnWriteNeverCommits(t *testing.T) {
	store := openForWrites(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	withdrawn := make(chan error)
	// The running write is cancelled too, and must still be told that it committed.
	err := store.Write(ctx, func(tx *Tx) error {
		go func() { withdrawn <- store.Write(ctx, func(tx *Tx) error { return tx.SetSetting("late", "v") }) }()
		for store.WriteQueue() == 0 {
			runtime.Gosched()
		}
		cancel()
		if err := <-withdrawn; !errors.Is(err, context.Canceled) {
			t.Errorf("the waiting write gave %v", err)
		}
		return tx.SetSetting("running", "v")
	})
	if err != nil {
		t.Fatal(err)
	}
	wantSetting(t, store, "running", "v")
	wantSetting(t, store, "late", "")
}

func TestAFullDiskIsNamedAndSurvived(t *testing.T) {
	store := openForWrites(t, t.TempDir())
	err := store.Write(t.Context(), func(tx *Tx) error {
		if err := tx.exec("PRAGMA max_page_count = 1"); err != nil {
			return err
		}
		return tx.SetSetting("big", strings.Repeat("x", 1<<20))
	})
	if model.CodeOf(err) != model.SaveFailed || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("got %v", err)
	}
	if err := store.Write(t.Context(), func(tx *Tx) error { return tx.SetSetting("small", "v") }); err != nil {
		t.Error(err)
	}
	wantSetting(t, store, "big", "")
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	dir := t.TempDir()
	err := openForWrites(t, dir).Write(t.Context(), func(tx *Tx) error {
		return tx.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), Location{Dir: dir}); err == nil || !strings.Contains(err.Error(),
		"upgrade Catflap") {
		t.Errorf("got %v", err)
	}
}
