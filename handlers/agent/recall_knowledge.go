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
	enoughWords = 4
	// phraseChars is how near each other words must be to belong together.
	phraseChars = 60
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
func (p *Piece) answers(message string, shared []string, memories []Piece) bool {
	return slices.ContainsFunc(search.Sentences(message), func(sentence string) bool {
		held := wordsIn(sentence, shared)
		return len(held) > 0 && p.answersSentence(sentence, held, memories)
	})
}

func (p *Piece) answersSentence(sentence string, held []string, memories []Piece) bool {
	common := wordCount(held)
	asked := wordCount(search.Shared(sentence, sentence))
	if common >= enoughWords || common > 2 && 3*common >= 2*asked {
		return true
	}
	named := slices.ContainsFunc(held, func(word string) bool { return isName(word, sentence) })
	remembered := slices.ContainsFunc(memories, func(memory Piece) bool {
		return wordCount(wordsIn(sentence, memory.Matched)) >= max(common, 2)
	})
	if remembered && !named {
		// A memory answers at least as well, so only a section on that very subject adds to it.
		return wordCount(search.Shared(sentence, p.Title+"\n"+p.Heading)) > 1
	}
	// Less will do with any two of these: half of the sentence, a name, the passage's own subject.
	half := 2*common >= asked
	about := slices.ContainsFunc(held, p.isAbout)
	return half && (named || about || p.hasPhraseOf(sentence, asked)) || named && about
}

func wordsIn(sentence string, words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.Contains(sentence, word) })
}

// hasPhraseOf reports whether most of a sentence's words stand close together in the passage.
func (p *Piece) hasPhraseOf(sentence string, asked float64) bool {
	whole := search.Hit{Passage: search.Passage{End: len(p.Text)}}
	closest := search.Preview(p.Text, whole, search.Parse(sentence), phraseChars)
	together := wordCount(search.Shared(sentence, closest))
	return together > 1 && 3*together >= 2*asked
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
