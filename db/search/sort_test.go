package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTermOrderIsThatOfAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	starts := []string{"", "a", "deploy", "deployment", "青霉", "\xff\xff\xff\xff\xff\xff\xff"}
	for _, count := range []int{0, 1, 2, 255, 256, 257, 5000} {
		terms := make([]string, count)
		want := make([]uint64, count)
		for i := range terms {
			terms[i] = starts[random.IntN(len(starts))] + "\x00abc"[random.IntN(5):]
			want[i] = uint64(i)
		}
		slices.SortStableFunc(want, func(a, b uint64) int { return strings.Compare(terms[a], terms[b]) })
		if !slices.Equal(termOrder(count, func(place uint64) string { return terms[place] }), want) {
			t.Errorf("%d terms are out of order", count)
		}
	}
}
