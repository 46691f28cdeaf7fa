package search

import (
	"regexp"
	"slices"
	"strings"
)

// A literal is an id, an error code or a name from a program. To a model, ERR_4012 and ERR_4021 mean the same.
var (
	compound = regexp.MustCompile(`[A-Za-z0-9]+(?:[_.:/#-]+[A-Za-z0-9]+)*`)
	codeLike = regexp.MustCompile(`_|[a-z][A-Z]|[A-Z]{5}|\d{3}|[A-Za-z].*\d`)
	year     = regexp.MustCompile(`^(19|20)\d\ds?$`)
)

const (
	maxLiterals = 4
	// rareLiteral is the most passages that can hold a literal for it to pick them out.
	rareLiteral = 20
)

func literals(text string) []string {
	words := compound.FindAllString(text[:min(len(text), maxQueryBytes)], -1)
	words = slices.DeleteFunc(words, func(word string) bool {
		return len(word) < 3 || !codeLike.MatchString(word) || year.MatchString(word)
	})
	return words[:min(len(words), maxLiterals)]
}

// HasMeaning is false for a query that is only literals, which are either there or not.
func HasMeaning(text string) bool {
	for _, literal := range literals(text) {
		text = strings.Replace(text, literal, " ", 1)
	}
	return !Parse(text).Empty()
}

// Holders lists, for each literal of a query, the admitted passages that hold it. None of them is a chance match.
func (v *View) Holders(k *Keywords, query string, admitted Set) (all [][]int, err error) {
	for _, literal := range literals(query) {
		holders, err := v.holdersOf(literal, admitted)
		if err != nil {
			return nil, err
		}
		for _, passage := range holders {
			k.sure.Add(passage)
		}
		all = append(all, holders)
	}
	return all, nil
}

// RaiseLiterals puts the few passages that hold one of a query's literals above all that do not.
func (s *Scores) RaiseLiterals(all [][]int) {
	for _, holders := range all {
		best := s.best(1)
		if len(holders) > rareLiteral || len(best) == 0 {
			continue
		}
		for _, passage := range holders {
			s.Add(passage, best[0].score)
		}
	}
}

// holdersOf lists the admitted passages that have every word of a literal.
func (v *View) holdersOf(literal string, admitted Set) ([]int, error) {
	for _, t := range tokenize(literal) {
		term := []byte(stem(t.text))
		postings, err := v.reader().read(clause{first: term, last: term})
		if err != nil {
			return nil, err
		}
		var holders Set
		for _, p := range postings {
			if admitted.Has(p.passage) {
				holders.Add(p.passage)
			}
		}
		admitted = holders
	}
	return slices.Collect(admitted.All()), nil
}
