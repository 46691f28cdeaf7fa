package search

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// Names reports whether the query holds a word of a name.
func (q Query) Names(name string) bool {
	for term := range SubjectOf(name) {
		_, found := slices.BinarySearchFunc(q.clauses, []byte(term), func(c clause, term []byte) int {
			return bytes.Compare(c.first, term)
		})
		if found {
			return true
		}
	}
	return false
}

// IsOneWord reports whether the query only looks a word up. A pair of characters counts as a word.
func (q Query) IsOneWord() bool {
	words := 0
	for _, c := range q.clauses {
		if !c.isPrefix() && utf8.RuneCount(c.first) > 1 {
			words++
		}
	}
	return words <= 1
}
