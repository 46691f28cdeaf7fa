package agent

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/catflap/catflap/db/search"
)

const (
	// enoughWords of a sentence make a passage bear on it, however long the sentence is.
	enoughWords = 3
	// topicChars is the most characters that a passage has for each mention of a word that it is about.
	topicChars = 150
)

// nameLike matches what is no everyday word: a name, a code or an identifier.
var nameLike = regexp.MustCompile(`\p{Lu}|\pL\d|\d{3}`)

func (t *turn) passages(limit int) ([]Piece, error) {
	return t.recall(limit, func(query search.Query) (pieces []Piece, err error) {
		found, err := t.tx.SearchDocuments(t.namespace, query, limit+spare, limit)
		for _, document := range found {
			for _, excerpt := range document.Row.Excerpts {
				pieces = append(pieces, Piece{
					Kind: KindKnowledge, ID: document.ID, Title: document.Row.Title, Heading: excerpt.Heading,
					Source: document.Row.Source, Score: excerpt.Score, Text: belowHeadings(excerpt.Text, excerpt.Heading),
					place: placeKnowledge, alike: excerpt.Alike,
				})
			}
		}
		return pieces, err
	})
}

var leadingHeadings = regexp.MustCompile(`^(?:\s*#{1,6}[ \t].*\n)+`)

// belowHeadings leaves out the headings that open a passage, since the prompt gives their path.
func belowHeadings(text, heading string) string {
	if heading != "" {
		text = leadingHeadings.ReplaceAllString(text, "")
	}
	return strings.TrimSpace(text)
}

// answers reports whether a passage has enough in common with one of a message's sentences. Any large library has
// a best match for every message, so its rank alone says little.
func (p *Piece) answers(message string, shared []string) bool {
	return slices.ContainsFunc(search.Sentences(message), func(sentence string) bool {
		held := slices.DeleteFunc(slices.Clone(shared), func(word string) bool { return !strings.Contains(sentence, word) })
		if len(held) == 0 {
			return false
		}
		common := wordCount(held)
		asked := wordCount(search.Shared(sentence, sentence))
		if common > 1 && (common >= enoughWords || 2*common > asked) {
			return true
		}
		// Less will do with any two of these: half of the sentence, a name, the passage's own subject.
		half := 2*common >= asked
		return slices.ContainsFunc(held, func(word string) bool {
			if isName(word, sentence) {
				return half || p.isAbout(word)
			}
			return half && p.isAbout(word)
		})
	})
}

// wordCount leaves out small talk, and takes two characters for a word where words are not parted by spaces.
func wordCount(words []string) (count float64) {
	for _, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		if !search.StandsAlone(first) {
			if !isSmallTalk(word) {
				count++
			}
			continue
		}
		for _, character := range word {
			if !isSmallTalk(string(character)) {
				count += 0.5
			}
		}
	}
	return count
}

// isName sets aside the capital that opens a sentence.
func isName(word, sentence string) bool {
	if strings.HasPrefix(strings.TrimSpace(sentence), word) {
		_, size := utf8.DecodeRuneInString(word)
		word = word[size:]
	}
	return nameLike.MatchString(word)
}

// isAbout tells a passage's subject from a word that it uses in passing.
func (p *Piece) isAbout(word string) bool {
	return len(search.Shared(word, p.Title+"\n"+p.Heading)) > 0 ||
		topicChars*len(search.Parse(word).Spans(p.Text)) >= utf8.RuneCountInString(p.Text)
}
