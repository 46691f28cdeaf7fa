package search

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// termOrder lists the places of some terms in the order of their bytes, and of their places where those are equal.
// Comparing terms pair by pair took a third of indexing, so each is sorted as one number: its first bytes, then
// its place.
func termOrder[T string | []byte](count int, term func(place uint64) T) []uint64 {
	placeMask := uint64(1)<<bits.Len(uint(count)) - 1
	order := make([]uint64, count)
	for place := range uint64(count) {
		var head [8]byte
		copy(head[:], term(place))
		order[place] = binary.BigEndian.Uint64(head[:])&^placeMask | place
	}
	slices.Sort(order)
	byTerm := func(a, b uint64) int { return bytes.Compare([]byte(term(a)), []byte(term(b))) }
	for rest := order; len(rest) > 0; {
		head := rest[0] &^ placeMask
		tied := 0
		for ; tied < len(rest) && rest[tied]&^placeMask == head; tied++ {
			rest[tied] &= placeMask
		}
		slices.SortStableFunc(rest[:tied], byTerm)
		rest = rest[tied:]
	}
	return order
}
