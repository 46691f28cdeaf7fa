package secret

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

// spelling is one text to hide, however its punctuation is escaped.
type spelling struct {
	// anchor is the longest part that no escaping changes. Most replies lack it, and cost one search.
	anchor  string
	sieve   *sieve
	pattern func() *regexp.Regexp
	// wholeWord spares a longer word or number that happens to hold the text.
	wholeWord bool
	// label, if set, must come just before the text, as a header's name does in a quoted request.
	label string
}

var (
	// namedEscapes are the spellings of a character that do not follow from its number.
	namedEscapes = map[rune]string{
		' ': `|\+`, '\n': `|\\+n`, '\r': `|\\+r`, '\t': `|\\+t`, '/': `|\\+/`, '\\': `|\\+`, '\'': `|\\+'|&apos;`,
		'"': `|\\+"|&quot;`, '&': `|&amp;`, '<': `|&lt;`, '>': `|&gt;`,
	}
	endsInEscape = regexp.MustCompile(`(?:%(?:25)?[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\[nrt])$`)
)

func newSpelling(text string) spelling {
	var s spelling
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) }) {
		if len(run) > len(s.anchor) {
			s.anchor = run
		}
	}
	s.sieve = newSieve(s.anchor)
	s.pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(escapedPattern(text)) })
	return s
}

// escapedPattern matches text with any of its punctuation escaped for a URL, JSON or HTML, once or more.
func escapedPattern(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		if r <= 'z' && isAlphanumeric(byte(r)) {
			pattern.WriteRune(r)
			continue
		}
		pattern.WriteString("(?:(?i:")
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&pattern, "%%(?:25)*%02x", b)
		}
		pattern.WriteString("|")
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&pattern, `\\+u%04x`, unit)
		}
		fmt.Fprintf(&pattern, "|&#0*%d;|&#x0*%x;)%s|%s)", r, r, namedEscapes[r], regexp.QuoteMeta(string(r)))
	}
	return pattern.String()
}

// encodings lists a secret as it is, without its URL escapes, and in Base64.
func encodings(secret string) []string {
	inPath, _ := url.PathUnescape(secret)
	inQuery, _ := url.QueryUnescape(secret)
	var texts []string
	for _, text := range slices.Compact([]string{secret, inPath, inQuery}) {
		texts = append(texts, text)
		if len(text) >= minBare {
			texts = append(texts, inBase64(text)...)
		}
	}
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return text == "" })
}

// inBase64 gives the text encoded alone, and the characters that it alone decides at each of the three
// positions that it may have in a longer text.
func inBase64(text string) (encoded []string) {
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
		encoded = append(encoded, encoding.EncodeToString([]byte(text)))
		for shift := range 3 {
			shifted := encoding.EncodeToString(append(make([]byte, shift), text...))
			encoded = append(encoded, shifted[(shift*8+5)/6:(shift+len(text))*8/6])
		}
	}
	return encoded
}

// find returns the places of the spelling in text. member names the JSON member whose value text is.
func (s spelling) find(text, member string) [][]int {
	if !strings.Contains(text, s.anchor) {
		return nil
	}
	return slices.DeleteFunc(s.pattern().FindAllStringIndex(text, -1), func(at []int) bool {
		if s.wholeWord && !isWholeWord(text, at[0], at[1]) {
			return true
		}
		isValue := at[0] == 0 && endsInLabel(member, s.label)
		return s.label != "" && !isValue && !followsLabel(text[:at[0]], s.label)
	})
}

var labelGap = regexp.MustCompile(`(?i)(?:[\\"']*(?:[:=/]|%3[ad]|%2f)[\s\\"'\[]*|\s)$`)

func followsLabel(before, label string) bool {
	before = before[max(0, len(before)-len(label)-24):]
	gap := labelGap.FindString(before)
	isSentence := strings.TrimSpace(gap) == "" && !isOption(label)
	return gap != "" && !isSentence && endsInLabel(strings.TrimSuffix(before, gap), label)
}

// endsInLabel also takes HTTP_X_PIN for X-Pin, as CGI spells it.
func endsInLabel(text, label string) bool {
	start := len(text) - len(label)
	return start >= 0 && isWholeWord(text, start, len(text)) &&
		strings.EqualFold(strings.ReplaceAll(text[start:], "_", "-"), strings.ReplaceAll(label, "_", "-"))
}

func isWholeWord(text string, from, to int) bool {
	if from == to {
		return true
	}
	continuesBefore := from > 0 && isAlphanumeric(text[from-1]) && isAlphanumeric(text[from]) &&
		!endsInEscape.MatchString(text[max(0, from-6):from])
	return !continuesBefore && (to == len(text) || !isAlphanumeric(text[to]) || !isAlphanumeric(text[to-1]))
}
