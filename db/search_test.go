package db

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/pgtest"
	"github.com/catflap/catflap/db/search"
)

func writeIndex(t *testing.T, store *Store, fn func(*Tx) error) {
	t.Helper()
	if err := store.Write(t.Context(), fn); err != nil {
		t.Fatalf("%+v", err)
	}
}

func searchFor(t *testing.T, store *Store, corpus Corpus, namespace, query string, filter SearchFilter) []search.Hit {
	t.Helper()
	hits, err := Get(t.Context(), store, func(tx *Tx) ([]search.Hit, error) {
		return tx.Search(corpus, namespace, search.Parse(query), filter)
	})
	if err != nil {
		t.Fatal(err)
	}
	return hits
}

func mergeOften(t *testing.T) {
	backlog := maxBacklog
	blocks := stepBlocks
	t.Cleanup(func() {
		maxBacklog = backlog
		stepBlocks = blocks
	})
	maxBacklog = 1500
	stepBlocks = 1
}

func randomWords(random *rand.Rand, count int) string {
	var text strings.Builder
	for range count {
		rank := random.IntN(1 + random.IntN(400))
		if random.IntN(3) == 0 {
			text.WriteRune(rune(0x732b + rank))
		} else {
			fmt.Fprintf(&text, " w%d%s ", rank, []string{"", "able", "ations"}[random.IntN(3)])
		}
	}
	return text.String()
}

// Whatever was flushed, merged, half merged or deleted, the hits are those of a new index of what is left.
// So both engines rank alike.
func TestSearchDoesNotDependOnHistory(t *testing.T) {
	mergeOften(t)
	t.Run("SQLite", func(t *testing.T) { searchAfterRandomChanges(t, openForWrites(t, t.TempDir())) })
	t.Run("PostgreSQL", func(t *testing.T) {
		store, err := Open(t.Context(), Location{Dir: t.TempDir(), URL: pgtest.Start(t).NewDatabase(t)})
		succeed(t, err)
		defer store.Close()
		searchAfterRandomChanges(t, store)
	})
}

func passes(text Attributes, filter SearchFilter) bool {
	for field, values := range filter.Where {
		if !slices.Contains(values, text.Values[field]) {
			return false
		}
	}
	return text.ExpiresAt == 0 || text.ExpiresAt > filter.LiveAt
}

func searchAfterRandomChanges(t *testing.T, store *Store) {
	random := rand.New(rand.NewPCG(1, 2))
	var live []search.Item // newest first
	groups := map[string]string{}
	attributes := map[string]Attributes{}
	names := []string{"", "a", "b"}
	drop := func(gone func(id string) bool) {
		live = slices.DeleteFunc(live, func(item search.Item) bool { return gone(item.ID) })
	}
	change := func(tx *Tx) error {
		id := fmt.Sprint(random.IntN(500))
		group := fmt.Sprint("g", random.IntN(12))
		roll := random.IntN(200)
		switch {
		case roll == 0:
			drop(func(id string) bool { return groups[id] == group })
			return tx.UnindexWhere(Messages, "", fieldSession, group)
		case roll < 25:
			drop(func(other string) bool { return other == id })
			return tx.Unindex(Messages, "", id, "never indexed")
		}
		item := search.Item{
			ID: id, Title: randomWords(random, random.IntN(3)), Body: randomWords(random,
				[]int{0, 8, 20, 40, 500}[random.IntN(5)]),
		}
		drop(func(other string) bool { return other == id })
		live = slices.Insert(live, 0, item)
		groups[id] = group
		attributes[id] = Attributes{
			Values:    map[Field]string{fieldSession: group, fieldCharacter: names[random.IntN(3)]},
			ExpiresAt: model.Time(random.IntN(10)),
		}
		return tx.Index(Messages, "", id, attributes[id], search.Analyze(item.Title, item.Body))
	}
	var halfMerged, deepest int
	for round := range 24 {
		writeIndex(t, store, func(tx *Tx) (err error) {
			// Stops at a merge that is under way, where there is one.
			for step := 0; step < 60 && err == nil; step++ {
				err = change(tx)
				due, _ := (&openedIndex{tx: tx, name: "messages/"}).dueForMerge()
				if due != nil && step > 30 {
					halfMerged += 1
					deepest = max(deepest, due[0].level)
					break
				}
			}
			return err
		})
		fresh := search.NewMemory(live)
		for range 12 {
			query := randomWords(random, 1+random.IntN(6))
			filter := SearchFilter{
				Limit: []int{5, 1000}[random.IntN(2)], LiveAt: model.Time(random.IntN(11)),
				Where: map[Field][]string{fieldCharacter: names[random.IntN(2) : 1+random.IntN(3)]},
			}
			if random.IntN(3) == 0 {
				filter.Where[fieldSession] = []string{"g1", "g2"}
			}
			want := fresh.Search(search.Parse(query), filter.Limit, func(id string) bool {
				return passes(attributes[id], filter)
			})
			got := searchFor(t, store, Messages, "", query, filter)
			if !slices.Equal(got, want) {
				t.Fatalf("round %d, %q in %v:\n got %v\nwant %v", round, query, filter, got, want)
			}
		}
	}
	if halfMerged == 0 || deepest < 1 {
		t.Errorf("searched %d half-done merges, down to level %d", halfMerged, deepest)
	}

	writeIndex(t, store, func(tx *Tx) (err error) {
		for i := 0; i < len(live) && err == nil; i++ {
			err = tx.Unindex(Messages, "", live[i].ID)
		}
		for _, table := range strings.Fields("pending indexes passages deleted segments blocks labels expiries") {
			rows, err := one(tx, column[int], "SELECT count(*) FROM search_"+table)
			if rows != 0 || err != nil {
				t.Errorf("an empty index leaves %d rows in search_%s (%v)", rows, table, err)
			}
		}
		return err
	})
}

func TestSearchKeepsToItsIndexAndItsTransaction(t *testing.T) {
	mergeOften(t)
	store := openForWrites(t, t.TempDir())
	cat := search.Analyze("", "a cat")
	fill := func(tx *Tx, corpus Corpus, namespace, prefix string) (err error) {
		for i := 0; i < 150 && err == nil; i++ {
			err = tx.IndexNew(corpus, namespace, fmt.Sprint(prefix, i), Attributes{}, cat)
		}
		return err
	}
	writeIndex(t, store, func(tx *Tx) error { return fill(tx, Documents, "a", "ours") })
	writeIndex(t, store, func(tx *Tx) error { return fill(tx, Documents, "b", "theirs") })
	writeIndex(t, store, func(tx *Tx) error { return fill(tx, Memories, "a", "memory") })
	writeIndex(t, store, func(tx *Tx) error { return tx.Unindex(Documents, "b", "ours0", "ours149") })
	if store.Write(t.Context(), func(tx *Tx) error {
		return fmt.Errorf("undone after %w", fill(tx, Documents, "a", "undone"))
	}) == nil {
		t.Fatal("the write was not refused")
	}
	hits := searchFor(t, store, Documents, "a", "cats", SearchFilter{Limit: 1000})
	if len(hits) != 150 || slices.ContainsFunc(hits, func(h search.Hit) bool {
		return !strings.HasPrefix(h.ID, "ours")
	}) {
		t.Errorf("got %d hits: %v", len(hits), hits)
	}
	hits = searchFor(t, store, Documents, "a", "cat", SearchFilter{Limit: 2})
	if len(hits) != 2 || hits[0].ID != "ours149" || hits[1].ID != "ours148" {
		t.Errorf("the newest two: %v", hits)
	}
}
