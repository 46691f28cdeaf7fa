package search

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxQueryBytes and maxClauses bound the work of one query; a longer one keeps what is most telling.
	maxQueryBytes = 16 << 10
	maxClauses    = 1024
	// shortQuery is the most words in a query whose words also match as prefixes.
	shortQuery     = 3
	shortestPrefix = 2
	prefixWeight   = 0.4
	// repeatWeight is what a term adds each further time that the query says it.
	repeatWeight = 0.5
)

// fillers say nothing about the subject. They count only in a query that has nothing else.
var fillers = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`a an and any are as at be been but by can could did do does for from had has
		have how i if in into is it its me my of on or s should so t than that the their them then there these they this
		those to was we were what when where which who whom why with would you your
		的 了 是 吗 呢 吧 啊 呀 么 什 哪 谁 怎 什么 怎么 哪些 哪个 是什 是谁 の は を が に`) {
		words[word] = true
	}
	return words
}()

// Query is parsed search text. Any of its terms may match, and nothing in it is syntax.
type Query struct {
	// clauses are in the order of their terms.
	clauses []clause
	// Meaning, if set, is matched beside the terms.
	Meaning *Meaning
}

// clause matches the terms from first to last, which are the same unless it is a prefix.
type clause struct {
	first, last []byte
	weight      float32
}

func (c clause) isPrefix() bool { return len(c.last) > len(c.first) }

// Parse reads a word, a phrase or whole sentences.
func Parse(text string) Query {
	text = bothEnds(text)
	tokens := tokenize(text)
	if len(tokens) > longQuery {
		return parseLong(text, tokens)
	}
	telling := slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return fillers[t.text] })
	words := 0
	for _, t := range telling {
		if !t.character {
			words++
		}
	}
	var q Query
	for _, t := range tokens {
		counts := func(term string) bool { return term != "" && (len(telling) == 0 || !fillers[term]) }
		if counts(t.pair) {
			q.add(t.pair, "", 1)
		}
		switch {
		case !counts(t.text):
		case t.character:
			q.add(t.text, "", 1)
		default:
			q.add(stem(t.text), "", 1)
			if words <= shortQuery && len(tokens) <= 4*shortQuery && utf8.RuneCountInString(t.text) >= shortestPrefix {
				q.add(t.text, "\xff", prefixWeight)
			}
		}
	}
	return q
}

func (q *Query) add(term, suffix string, weight float32) {
	next := clause{[]byte(term), []byte(term + suffix), weight}
	at, known := slices.BinarySearchFunc(q.clauses, next, func(a, b clause) int {
		order := bytes.Compare(a.first, b.first)
		if order != 0 {
			return order
		}
		return bytes.Compare(a.last, b.last)
	})
	if known {
		q.clauses[at].weight += repeatWeight * weight
	} else if len(q.clauses) < maxClauses {
		q.clauses = slices.Insert(q.clauses, at, next)
	}
}

// Empty reports whether the query has nothing to look for, as when it is all punctuation.
func (q Query) Empty() bool { return len(q.clauses) == 0 }
