package secret

import (
	"bytes"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

func isBinary(body []byte) bool {
	if utf8.Valid(body) && bytes.IndexByte(body, 0) < 0 {
		return false
	}
	return !jsontext.Value(body).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// overwrite puts an asterisk on each byte of a secret, so that a file's lengths and offsets stay right.
func (s Scrubber) overwrite(body []byte) []byte {
	text := string(body)
	masked := bytes.Clone(body)
	for _, one := range s {
		// The bytes around a secret are no part of a word, even if they happen to be letters.
		one.wholeWord = one.wholeWord && one.label != ""
		for _, at := range one.find(text, "") {
			copy(masked[at[0]:], bytes.Repeat([]byte{'*'}, at[1]-at[0]))
		}
	}
	return masked
}
