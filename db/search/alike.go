package search

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strings"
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
