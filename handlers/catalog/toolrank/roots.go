package toolrank

import "unicode/utf8"

// rootLetters is how many first letters make two words kin, as "finance" and "financial" are though
// their stems differ.
const rootLetters = 5

// rootMark keeps roots apart from words in the index.
const rootMark = "1"

// roots gives the start of each word that is long enough.
func roots(words []string) (found []string) {
	for _, word := range words {
		if len(word) >= rootLetters && utf8.RuneCountInString(word) == len(word) && word[0] > '9' {
			found = append(found, rootMark+word[:rootLetters])
		}
	}
	return found
}
