package search

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

const ellipsis = "..."

// In returns the passage's part of the body that was indexed.
func (p Passage) In(body string) string { return body[min(p.Start, len(body)):min(p.End, len(body))] }

// Preview is the part of a hit's body that best shows why it matched: at most limit characters,
// and "..." at each end that was cut.
func Preview(body string, hit Hit, q Query, limit int) string {
	if advance(body, 0, limit) == len(body) {
		return body
	}
	offset := min(hit.Start, len(body))
	from, to := q.densest(hit.In(body), limit)
	from += offset
	to += offset
	spare := max(0, limit-utf8.RuneCountInString(body[from:to]))

	// What follows a match usually says more than what precedes it.
	start := retreat(body, from, spare/2)
	if start > 0 {
		start = opening(body, start, from)
	}
	end := advance(body, start, limit)
	if end == len(body) {
		earlier := retreat(body, end, limit)
		if earlier < start {
			start = opening(body, earlier, start)
		}
	} else if to < end && !strings.ContainsAny(body[end:end+1], " \n") {
		space := strings.LastIndexAny(body[to:end], " \n")
		if space >= 0 && end-to-space < maxWordBytes/2 {
			end = to + space
		}
	}
	preview := strings.TrimSpace(body[start:end])
	if start > 0 {
		preview = ellipsis + preview
	}
	if end < len(body) {
		preview += ellipsis
	}
	return preview
}

// opening is the first start of a sentence, or else of a word, between two places.
func opening(body string, from, to int) int {
	first := to + 1
	for _, stop := range []string{"\n", ". ", "! ", "? ", "。", "！", "？"} {
		at := strings.Index(body[from:to], stop)
		if at >= 0 {
			first = min(first, from+at+len(stop))
		}
	}
	if first <= to {
		return first
	}
	return from + strings.IndexByte(body[from:to], ' ') + 1
}

func advance(text string, at, characters int) int {
	for ; characters > 0 && at < len(text); characters-- {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

func retreat(text string, at, characters int) int {
	for ; characters > 0 && at > 0; characters-- {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	return at
}

// match is a clause found in a text, at bytes start to end, which are characters first to last.
type match struct{ clause, start, end, first, last int }

func (q Query) matches(text string) []match {
	var found []match
	var at, characters int
	var prefixes []int
	for i, c := range q.clauses {
		if c.isPrefix() {
			prefixes = append(prefixes, i)
		}
	}
	for _, t := range tokenize(text) {
		characters += utf8.RuneCountInString(text[at:t.start])
		at = t.start
		here := match{0, t.start, t.end, characters, characters + utf8.RuneCountInString(text[t.start:t.end])}
		root := t.text
		if !t.character && slices.ContainsFunc(q.clauses, func(c clause) bool { return c.first[0] == root[0] }) {
			root = stem(root)
		}
		for _, term := range []string{root, t.pair} {
			i, known := slices.BinarySearchFunc(q.clauses, []byte(term), func(c clause, term []byte) int {
				return bytes.Compare(c.first, term)
			})
			here.clause = i
			if known {
				found = append(found, here)
			}
		}
		for _, here.clause = range prefixes {
			if strings.HasPrefix(t.text, string(q.clauses[here.clause].first)) {
				found = append(found, here)
			}
		}
	}
	return found
}

// densest is the shortest stretch, of at most limit characters, that holds the most of the query.
// A term that is all over the text counts for less, as it says little about where to look.
func (q Query) densest(text string, limit int) (start, end int) {
	found := q.matches(text)
	total := make([]int, len(q.clauses))
	inside := make([]int, len(q.clauses))
	for _, m := range found {
		total[m.clause]++
	}
	worth := func(m match) int { return int(q.clauses[m.clause].weight * float32(100+200/total[m.clause])) }
	var score, best, left int
	for right, m := range found {
		inside[m.clause]++
		if inside[m.clause] == 1 {
			score += worth(m)
		}
		for ; left < right && (m.last-found[left].first > limit || inside[found[left].clause] > 1); left++ {
			inside[found[left].clause]--
			if inside[found[left].clause] == 0 {
				score -= worth(found[left])
			}
		}
		if score > best || score == best && m.end-found[left].start < end-start {
			best = score
			start = found[left].start
			end = m.end
		}
	}
	return start, end
}

// Spans lists, in order, the byte ranges of a text that match the query. Neighbours are joined.
func (q Query) Spans(text string) (spans [][2]int) {
	for _, m := range q.matches(text) {
		last := len(spans) - 1
		if last >= 0 && m.start <= spans[last][1] {
			spans[last][1] = max(spans[last][1], m.end)
		} else {
			spans = append(spans, [2]int{m.start, m.end})
		}
	}
	return spans
}
