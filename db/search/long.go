package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	// longQuery is the most words or characters in a query that is taken as it comes.
	longQuery = 100
	// questionWeight is what a term counts in a question, where a long text leads up to one.
	questionWeight = 3
)

var sentence = regexp.MustCompile(`(?s).+?(?:[.!?]+(?:\s|$)|[。！？\n]+|$)`)

// Sentences splits a text after each stop and each line.
func Sentences(text string) []string { return sentence.FindAllString(text, -1) }

// bothEnds leaves out the middle of an overlong text: what is asked about a pasted text comes before or after it.
func bothEnds(text string) string {
	if len(text) <= maxQueryBytes {
		return text
	}
	const half = maxQueryBytes/2 - 1
	return text[:half] + "\n" + text[len(text)-half:]
}

// termKind orders the terms of a long query by how much they tell.
type termKind int

const (
	inQuestion termKind = iota
	wordOrPair
	loneCharacter
)

type candidate struct {
	term string
	kind termKind
	// depth is how far it is from the nearer end of the text.
	depth int
}

// parseLong fills a query with the most telling terms first: those of its questions, then words and pairs of
// characters from both ends inwards, then single characters.
func parseLong(text string, tokens []token) Query {
	asked := questionBytes(text)
	var candidates []candidate
	for i, t := range tokens {
		depth := min(i, len(tokens)-1-i)
		single := candidate{t.text, loneCharacter, depth}
		if !t.character {
			single = candidate{stem(t.text), wordOrPair, depth}
		}
		pair := candidate{t.pair, wordOrPair, depth}
		if asked.Has(t.start) {
			single.kind = inQuestion
			pair.kind = inQuestion
		}
		if !fillers[t.text] {
			candidates = append(candidates, single)
		}
		if t.pair != "" && !fillers[t.pair] {
			candidates = append(candidates, pair)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.depth, b.depth))
	})
	var q Query
	for _, c := range candidates {
		weight := float32(1)
		if c.kind == inQuestion {
			weight = questionWeight
		}
		q.add(c.term, "", weight)
	}
	return q
}

// questionBytes marks the sentences that end in a question mark, unless they are much of the text.
func questionBytes(text string) (asked Set) {
	var start, total int
	for _, s := range Sentences(text) {
		end := strings.TrimSpace(s)
		if strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？") {
			total += len(s)
			for at := range len(s) {
				asked.Add(start + at)
			}
		}
		start += len(s)
	}
	if 3*total > len(text) {
		return nil
	}
	return asked
}
