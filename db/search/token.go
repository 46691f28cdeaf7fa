// Package search turns text into terms, terms into posting lists, and lists into a BM25 ranking.
// It stores nothing: package db keeps its blocks in plain tables.
package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxWordBytes cuts runs such as base64, which would otherwise be one enormous term.
const maxWordBytes = 64

// token is a folded word, or one character of a script that does not separate its words.
type token struct {
	text string
	// start and end are its bytes in the original text.
	start, end int
	character  bool
	// pair is the character before and this one, when nothing stands between them.
	pair string
}

var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func isCommonHan(r rune) bool { return 0x4E00 <= r && r <= 0x9FFF }

func isWordPart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// StandsAlone holds for emoji, and for letters of the scripts that are written without spaces.
func StandsAlone(r rune) bool {
	if r < 0x0E00 {
		return false
	}
	return isCommonHan(r) || r == 'ー' || unicode.In(r, unspaced...) && !unicode.IsPunct(r) ||
		r >= 0x2600 && r != utf8.RuneError && unicode.Is(unicode.So, r)
}

func tokenize(text string) []token {
	tokens := make([]token, 0, len(text)/5+1)
	var word []byte
	var wordStart, wordEnd int
	endWord := func() {
		if len(word) > 0 {
			tokens = append(tokens, token{text: reuse(text[wordStart:wordEnd], word), start: wordStart, end: wordEnd})
			word = word[:0]
		}
	}
	joined := false
	for f := range fold(text) {
		alone := StandsAlone(f.letter)
		switch {
		case alone:
			endWord()
			var buffer [2 * utf8.UTFMax]byte
			next := token{
				text: reuse(text[f.start:f.end], utf8.AppendRune(buffer[:0], f.letter)), start: f.start, end: f.end,
				character: true,
			}
			if joined {
				last := &tokens[len(tokens)-1]
				next.pair = reuse(text[last.start:f.end], append(append(buffer[:0], last.text...), next.text...))
			}
			tokens = append(tokens, next)
		case isWordPart(f.letter):
			if len(word) == 0 {
				wordStart = f.start
			}
			wordEnd = f.end
			if len(word) < maxWordBytes {
				word = utf8.AppendRune(word, f.letter)
			}
		default:
			endWord()
		}
		joined = alone
	}
	endWord()
	return tokens
}

// reuse saves an allocation for the many tokens that folding leaves as they were.
func reuse(original string, folded []byte) string {
	if original == string(folded) {
		return original
	}
	return string(folded)
}

// folded is a character without case, accent or width, and the bytes it came from.
type folded struct {
	letter     rune
	start, end int
}

func fold(text string) iter.Seq[folded] {
	return func(yield func(folded) bool) {
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			if r < utf8.RuneSelf || isCommonHan(r) {
				if !yield(folded{unicode.ToLower(r), at, at + size}) {
					return
				}
			} else {
				size = max(size, norm.NFKC.NextBoundaryInString(text[at:], true))
				for _, r := range foldCluster(text[at : at+size]) {
					if !yield(folded{r, at, at + size}) {
						return
					}
				}
			}
			at += size
		}
	}
}

var (
	caseFolder = cases.Fold()
	// plainLetters are the accented letters that Unicode does not decompose.
	plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe")
	// ignorable marks are those that people leave out when they type. A kana's voicing is not one.
	ignorable = &unicode.RangeTable{R16: []unicode.Range16{
		{Lo: 0x00AD, Hi: 0x00AD, Stride: 1}, // soft hyphen
		{Lo: 0x0300, Hi: 0x036F, Stride: 1}, // accents
		{Lo: 0x05B0, Hi: 0x05BD, Stride: 1}, // Hebrew points
		{Lo: 0x064B, Hi: 0x0652, Stride: 1}, // Arabic vowels
		{Lo: 0x200C, Hi: 0x200D, Stride: 1}, // joiners
	}}
)

func foldCluster(cluster string) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.In(r, ignorable, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, norm.NFKD.String(cluster))
	return norm.NFC.String(plainLetters.Replace(caseFolder.String(bare)))
}
