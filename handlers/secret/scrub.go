package secret

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

const (
	// MinScrubbed spares values such as "1" or "v2" in a message: hiding every such run of text would
	// garble it, and the gaps would spell the value anyway.
	MinScrubbed = 4
	// MinEchoed is the length from which a secret is masked even inside a longer word.
	MinEchoed = 16
)

// Scrubber hides known secrets in text, in every form in which a backend may echo them: as they are, escaped for
// a URL, JSON or HTML, and in Base64. JSON stays JSON. Scrubbers can be concatenated, and nil hides nothing.
type Scrubber []spelling

// NewScrubber hides secrets wherever they stand, however short. That suits a message. For results, which
// must stay right, see ForRoute, ForEndpoint and ForValue.
func NewScrubber(secrets []string) (s Scrubber) {
	for _, secret := range secrets {
		for _, text := range encodings(secret) {
			s = append(s, newSpelling(text))
		}
	}
	return s
}

// Replace masks the secrets in text.
func (s Scrubber) Replace(text string) string { return s.replace(text, "") }

// ReplaceBytes is Replace for a body. One that holds no secret is returned as it is.
func (s Scrubber) ReplaceBytes(body []byte) []byte {
	if !slices.ContainsFunc(s, func(one spelling) bool { return one.sieve.isIn(body) }) {
		return body
	}
	if isBinary(body) {
		return s.overwrite(body)
	}
	text := string(body)
	masked := s.Replace(text)
	if masked == text {
		return body
	}
	return []byte(masked)
}

// replace masks a text that is the value of a JSON member, or of none.
func (s Scrubber) replace(text, member string) string {
	var places [][]int
	for _, one := range s {
		places = append(places, one.find(text, member)...)
	}
	if len(places) == 0 {
		return text
	}
	masked, isJSON := s.replaceInJSON(text)
	if isJSON {
		return masked
	}
	marks := newMarks(text)
	for _, at := range places {
		marks.set(at[0], at[1], true)
	}
	masked, _ = marks.mask()
	return masked
}

// replaceInJSON masks within strings, and makes a string of a number that is a secret. All else keeps its bytes.
func (s Scrubber) replaceInJSON(text string) (masked string, isJSON bool) {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" || strings.IndexByte(`{["`, trimmed[0]) < 0 {
		return "", false
	}
	decoder := jsontext.NewDecoder(strings.NewReader(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var out []byte
	var member string
	for copied := 0; ; {
		kind := decoder.PeekKind()
		if kind != '"' && kind != '0' {
			if _, err := decoder.ReadToken(); err != nil {
				return string(out) + text[copied:], errors.Is(err, io.EOF)
			}
			continue
		}
		raw, err := decoder.ReadValue()
		if err != nil {
			return "", false
		}
		value := []byte(raw)
		if kind == '"' {
			value, _ = jsontext.AppendUnquote(nil, raw) // Bad UTF-8 is replaced.
		}
		container, count := decoder.StackIndex(decoder.StackDepth())
		if container == '{' && count%2 == 1 {
			member = string(value)
		}
		replaced := s.replaceValue(string(value), member)
		if replaced != string(value) {
			end := int(decoder.InputOffset())
			out, _ = jsontext.AppendQuote(append(out, text[copied:end-len(raw)]...), replaced)
			copied = end
		}
	}
}

// replaceValue keeps MCP's binary content valid Base64, without which a client rejects the whole result.
func (s Scrubber) replaceValue(value, member string) string {
	if member != "blob" && member != "data" {
		return s.replace(value, member)
	}
	decoded, err := base64.StdEncoding.DecodeString(value)
	if err != nil {
		return s.replace(value, member)
	}
	// The second pass takes a secret inside a longer word, whose Base64 would otherwise be masked.
	masked := s.overwrite(s.ReplaceBytes(decoded))
	if bytes.Equal(masked, decoded) {
		return s.replace(value, member)
	}
	return base64.StdEncoding.EncodeToString(masked)
}

// Phrase masks the secrets in a message, in every language.
func (s Scrubber) Phrase(phrase model.Phrase) model.Phrase { return phrase.Rewrite(s.Replace) }

// AtLeast drops the secrets that are shorter than length. It reuses the slice.
func AtLeast(length int, secrets []string) []string {
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < length })
}

// InHeader returns the parts of a header that let a request in: its cookies' values, or its token
// without the scheme. A header such as a version or a tenant's id has none.
func InHeader(name, value string) []string {
	cookies, err := http.ParseCookie(value)
	if err == nil && strings.EqualFold(name, "Cookie") {
		var values []string
		for _, cookie := range cookies {
			values = append(values, cookie.Value)
		}
		return values
	}
	if !IsName(name) {
		return nil
	}
	_, token, _ := strings.Cut(value, " ")
	return []string{cmp.Or(token, value)}
}

// InQuery returns the values of a URL's parameters that are named like secrets, except {{templates}}.
func InQuery(address string) (values []string) {
	_, query, _ := strings.Cut(address, "?")
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if IsParameter(name) && !strings.Contains(value, "{{") {
			values = append(values, value)
		}
	}
	return values
}

// EscapeURL escapes only what a request line cannot carry, so that signed URLs stay as typed.
// Requests are written with it, so a secret may come back in this spelling.
func EscapeURL(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"<>\\^`{|}", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
