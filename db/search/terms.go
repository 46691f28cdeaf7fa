package search

// Stem is the form in which the index keeps a word.
func Stem(word string) string { return stem(word) }

// IsFiller reports whether a folded word says nothing about a subject.
func IsFiller(word string) bool { return fillers[word] }

// Words splits text into folded words, also at the humps of camelCase. A script without spaces gives
// its pairs of characters.
func Words(text string) (words []string) {
	for _, t := range tokenize(camelHump.ReplaceAllString(text, "$1$3 $2$4")) {
		if !t.character {
			words = append(words, t.text)
		} else if t.pair != "" {
			words = append(words, t.pair)
		}
	}
	return words
}
