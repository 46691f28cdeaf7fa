package search

import (
	"encoding/binary"
	"math"
	"strings"
)

const (
	// passageTokens is the most words or characters in a passage, before overlap.
	passageTokens = 250
	// overlapTokens are repeated from the passage before, so that no sentence is lost to a boundary.
	overlapTokens = 30
	// titleWeight is how many times a word of the title counts, in every passage.
	titleWeight = 3
	// maxTitleTokens bounds what is repeated in every passage.
	maxTitleTokens = 100
)

// Passage is a part of a text that is ranked by itself.
type Passage struct {
	// Start and End are its bytes in the body.
	Start, End int
	// Tokens is its length for BM25.
	Tokens int
}

// Text is a title and a body, ready to be indexed.
type Text struct {
	Passages []Passage
	// Terms numbers the passages from zero.
	Terms Block
}

// Analyze does all the parsing that indexing needs. Call it before the write, not inside it.
func Analyze(title, body string) Text { return analyze(labelOf(title, titleWeight), body) }

// AnalyzeSigned is Analyze for a text that is also found by its writer's name.
func AnalyzeSigned(writer, body string) Text { return analyze(labelOf(writer, 1), body) }

func analyze(name label, body string) Text {
	a := newAnalyzer(len(body))
	a.add([]label{name}, body, 0)
	return a.text()
}

// label is a title or the like, whose words count in every passage under it.
type label struct {
	tokens []token
	weight int
}

func labelOf(text string, weight int) label {
	tokens := tokenize(text)
	return label{tokens[:min(len(tokens), maxTitleTokens)], weight}
}

type analyzer struct {
	passages []Passage
	terms    termCounter
}

func newAnalyzer(bytes int) *analyzer {
	expected := min(8+bytes/4, 6144)
	return &analyzer{terms: termCounter{places: make(map[string]int, expected), lists: make([]growingList, 0, expected)}}
}

// add divides the body, from a byte on, into passages of equal length.
func (a *analyzer) add(labels []label, body string, start int) {
	tokens := tokenize(body[start:])
	parts := max(1, (len(tokens)+passageTokens-1)/passageTokens)
	for i := range parts {
		from := max(0, i*len(tokens)/parts-overlapTokens)
		to := (i + 1) * len(tokens) / parts
		passage := Passage{Start: start, End: len(body), Tokens: to - from}
		if i > 0 {
			passage.Start = start + tokens[from].start
		}
		if i < parts-1 {
			passage.End = start + max(tokens[to].start, tokens[to-1].end)
		}
		for _, l := range labels {
			passage.Tokens += len(l.tokens)
			a.terms.count(l.tokens, l.weight)
		}
		a.terms.count(tokens[from:to], 1)
		a.terms.endPassage(len(a.passages), packLength(passage.Tokens))
		a.passages = append(a.passages, passage)
	}
}

func (a *analyzer) text() Text { return Text{a.passages, a.terms.block()} }

// termCounter builds the posting lists of one text, a passage at a time.
type termCounter struct {
	places map[string]int
	lists  []growingList
	// open are the places of the terms in the current passage.
	open []int
	// spare gives each list its first bytes, which are all that most need.
	spare []byte
}

type growingList struct {
	term            string
	encoded         []byte
	previous, count int
}

func (c *termCounter) count(tokens []token, weight int) {
	for _, t := range tokens {
		if t.character {
			c.add(t.text, weight)
			if t.pair != "" {
				c.add(t.pair, weight)
			}
			continue
		}
		root := stem(t.text)
		c.add(root, weight)
		// "deploym" begins the word "deployment" but not its stem, so such words are kept whole too.
		if !strings.HasPrefix(root, t.text[:len(t.text)-1]) {
			c.add(t.text, weight)
		}
	}
}

func (c *termCounter) add(term string, weight int) {
	place, known := c.places[term]
	if !known {
		const listBytes = 8
		if len(c.spare) == 0 {
			c.spare = make([]byte, 64*listBytes)
		}
		place = len(c.lists)
		c.places[term] = place
		c.lists = append(c.lists, growingList{term: term, encoded: c.spare[:0:listBytes]})
		c.spare = c.spare[listBytes:]
	}
	if c.lists[place].count == 0 {
		c.open = append(c.open, place)
	}
	c.lists[place].count += weight
}

func (c *termCounter) endPassage(passage int, length uint8) {
	for _, place := range c.open {
		list := &c.lists[place]
		p := posting{passage, uint8(min(list.count, math.MaxUint8)), length}
		list.encoded = appendPosting(list.encoded, list.previous, p)
		list.previous = passage
		list.count = 0
	}
	c.open = c.open[:0]
}

func (c *termCounter) block() Block {
	block := make(Block, 0, 12*len(c.lists))
	for _, place := range termOrder(len(c.lists), func(place uint64) string { return c.lists[place].term }) {
		block = block.with([]byte(c.lists[place].term), c.lists[place].encoded)
	}
	return block
}

// Encode is the text as it is stored.
func (t Text) Encode() []byte {
	data := binary.AppendUvarint(make([]byte, 0, len(t.Terms)+32), uint64(len(t.Passages)))
	for _, p := range t.Passages {
		for _, number := range []int{p.Start, p.End, p.Tokens} {
			data = binary.AppendUvarint(data, uint64(number))
		}
	}
	return append(data, t.Terms...)
}

// Decode reads what Encode wrote. The result shares data's memory.
func Decode(data []byte) Text {
	next := func() int {
		number, size := binary.Uvarint(data)
		data = data[max(size, 0):]
		return int(number)
	}
	count := next()
	passages := make([]Passage, min(count, len(data)))
	for i := range passages {
		passages[i] = Passage{Start: next(), End: next(), Tokens: next()}
	}
	return Text{passages, data}
}
