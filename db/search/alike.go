package search

import (
	"cmp"
	"crypto/sha256"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Subject is the set of terms that say what a text is about.
type Subject map[string]bool

// SubjectOf reads the start of a text. Where words are not parted by spaces, its terms are pairs of characters.
func SubjectOf(text string) Subject {
	const readBytes = 2000
	subject := Subject{}
	for _, t := range tokenize(text[:min(len(text), readBytes)]) {
		switch {
		case fillers[t.text]:
		case !t.character:
			subject[stem(t.text)] = true
		case t.pair != "":
			subject[t.pair] = true
		}
	}
	return subject
}

// likeTerms is how many terms find the texts like another, and likeTitleTerms the title's part of them.
const likeTerms, likeTitleTerms = 6, 2

// Like is a query for the texts that may resemble one. Each term costs a read, so it has only a few.
func Like(title, body string) Query {
	var q Query
	for _, term := range SubjectOf(title).rarest(likeTitleTerms) {
		q.add(term, "", 1)
	}
	if q.Empty() {
		q = Parse(title) // It may be one character.
	}
	for _, term := range SubjectOf(body).rarest(max(likeTerms-len(q.clauses), likeTerms/2)) {
		q.add(term, "", 1)
	}
	return q
}

// rarest goes by length, since long words are rare ones. A hash chooses among equals, such as pairs of characters.
func (s Subject) rarest(count int) []string {
	terms := slices.SortedFunc(maps.Keys(s), func(a, b string) int {
		longer := utf8.RuneCountInString(b) - utf8.RuneCountInString(a)
		if longer != 0 {
			return longer
		}
		return cmp.Compare(crc32.ChecksumIEEE([]byte(a)), crc32.ChecksumIEEE([]byte(b)))
	})
	return terms[:min(len(terms), count)]
}

// Resembles reports whether two texts are likely to be about the same thing: they share a third of the shorter
// one's terms, and a sixth of the longer one's.
func (s Subject) Resembles(other Subject) bool {
	common := 0
	for term := range s {
		if other[term] {
			common++
		}
	}
	return common > 0 && 3*common >= min(len(s), len(other)) && 6*common >= max(len(s), len(other))
}

// Statement is equal for two texts that say the same.
type Statement [sha256.Size]byte

// StatementOf sets aside case, spacing, a last full stop, and the words of the title that the body has too. It keeps
// all else, since "C" is not "C++", and the same body under the titles "Ann" and "Bob" is two facts.
func StatementOf(title, body string) Statement {
	words := strings.Fields(strings.TrimRight(strings.ToLower(body), ".。!！ \t\r\n"))
	added := map[string]bool{}
	for word := range strings.FieldsSeq(strings.ToLower(title)) {
		added[word] = true
	}
	for _, word := range words {
		delete(added, word)
	}
	heading := strings.Join(slices.Sorted(maps.Keys(added)), " ")
	return sha256.Sum256([]byte(heading + "\n" + strings.Join(words, " ")))
}
