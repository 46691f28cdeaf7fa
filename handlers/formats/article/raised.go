package article

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// raisedAfter marks a superscript that would otherwise join the number before it, and turn 10³ into 103.
func raisedAfter(before, raised string) string {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(raised)
	if unicode.IsDigit(last) && (unicode.IsDigit(first) || strings.ContainsRune("+-−–", first)) {
		return "^" + raised
	}
	return raised
}
