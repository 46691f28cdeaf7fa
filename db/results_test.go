package db

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"testing"

	"github.com/catflap/catflap/db/model"
)

func TestStoredResultsAreBoundedInSizeAndTime(t *testing.T) {
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	store, err := Open(ctx, Location{Dir: t.TempDir()})
	must(err)
	defer store.Close()
	results := store.Results(slog.Default())
	if results.mayHoldAny() {
		t.Error("there is a file before there is a result")
	}
	must(os.WriteFile(results.path(), []byte(rand.Text()+rand.Text()), 0o600)) // A damaged one is replaced.
	results.limits = resultLimits{ownerCount: 5, ownerBytes: 10_000, allBytes: 15_000}

	keep := func(owner model.Principal, count, size int) {
		for i := range count {
			body := make([]byte, size)
			_, _ = rand.Read(body)
			key := model.ResultKey{ID: fmt.Sprint(i), Owner: owner}
			must(results.Keep(ctx, model.StoredResult{ResultKey: key, Body: body}))
		}
	}
	wantKept := func(owner model.Principal, want string) {
		t.Helper()
		kept := ""
		for i := range 10 {
			_, err := results.Find(ctx, model.ResultKey{ID: fmt.Sprint(i), Owner: owner}, func(int) error { return nil })
			if model.CodeOf(err) != model.NotFound {
				must(err)
				kept += fmt.Sprint(i)
			}
		}
		if kept != want {
			t.Errorf("%s has %q, want %q", owner, kept, want)
		}
	}
	keep("modest", 8, 10)
	wantKept("modest", "34567")
	keep("large", 8, 3000)
	wantKept("large", "567")
	keep("also large", 3, 3000)
	wantKept("large", "7")
	wantKept("modest", "34567")

	must(results.write(ctx, func(tx *Tx) error {
		return tx.exec(`UPDATE call_results SET stored_at = stored_at - ?`, model.ResultLifetime.Milliseconds())
	}))
	wantKept("modest", "")
	must(results.write(ctx, results.sweep))
	must(results.write(ctx, func(tx *Tx) error {
		left, err := one(tx, column[int], `SELECT count(*) FROM call_results`)
		if left != 0 {
			t.Errorf("%d expired results are left", left)
		}
		return err
	}))
}
