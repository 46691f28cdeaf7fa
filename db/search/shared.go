package search

import "slices"

// Shared lists the words of a query, as it spells them, that a text holds too. Where words are not
// parted by spaces, neighbouring characters that the text also has together count as one word.
func Shared(query, text string) []string {
	held := map[string]bool{}
	for _, t := range tokenize(text) {
		held[t.pair] = t.pair != ""
		if t.character {
			held[t.text] = true
		} else {
			held[stem(t.text)] = true
		}
	}
	var words []token
	query = bothEnds(query)
	for _, t := range tokenize(query) {
		last := len(words) - 1
		switch {
		case fillers[t.text]:
		case held[t.pair] && last >= 0 && words[last].end == t.start:
			words[last].end = t.end
		case t.character && held[t.text], !t.character && held[stem(t.text)]:
			words = append(words, t)
		}
	}
	var shared []string
	for _, t := range words {
		word := query[t.start:t.end]
		if !slices.Contains(shared, word) {
			shared = append(shared, word)
		}
	}
	return shared
}
