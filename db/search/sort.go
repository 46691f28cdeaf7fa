package search

import (
	"encoding/binary"
	"slices"
)

// sortKey stands for a term while sorting. Its head is the first eight bytes, which settle most comparisons.
type sortKey struct {
	head  uint64
	place int
}

// sortTerms orders terms by their bytes, and equal ones by their place. Comparing them pair by pair
// took a fifth of indexing, so heads are sorted by radix.
func sortTerms[T string | []byte](count int, term func(place int) T, compare func(a, b T) int) []sortKey {
	keys, spare := make([]sortKey, count), make([]sortKey, count)
	for place := range keys {
		var head [8]byte
		copy(head[:], term(place))
		keys[place] = sortKey{binary.BigEndian.Uint64(head[:]), place}
	}
	for shift := 0; shift < 64; shift += 8 {
		var next [256]int
		for _, key := range keys {
			next[byte(key.head>>shift)]++
		}
		start := 0
		for digit, size := range &next {
			next[digit], start = start, start+size
		}
		for _, key := range keys {
			digit := byte(key.head >> shift)
			spare[next[digit]] = key
			next[digit]++
		}
		keys, spare = spare, keys
	}
	byTerm := func(a, b sortKey) int { return compare(term(a.place), term(b.place)) }
	for from, to := 0, 1; from < count; to++ {
		if to == count || keys[to].head != keys[from].head {
			slices.SortStableFunc(keys[from:to], byTerm)
			from = to
		}
	}
	return keys
}
