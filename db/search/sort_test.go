package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTermsSortAsTheirBytesDo(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(3, 4)), []string{"\x00", "a", "b", "deployme", "猫", "\xff"}
	for count := range 200 {
		terms, want := make([]string, count), make([]int, count)
		for i := range terms {
			for range random.IntN(5) {
				terms[i] += pieces[random.IntN(len(pieces))]
			}
			want[i] = i
		}
		slices.SortStableFunc(want, func(a, b int) int { return strings.Compare(terms[a], terms[b]) })
		got := sortTerms(count, func(place int) string { return terms[place] }, strings.Compare)
		if !slices.EqualFunc(got, want, func(key sortKey, place int) bool { return key.place == place }) {
			t.Fatalf("%q: got %v, want %v", terms, got, want)
		}
	}
}
