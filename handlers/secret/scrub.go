package secret

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

const (
	// MinScrubbed spares values such as "1" or "v2" in a message: hiding every such run of text would
	// garble it, and the gaps would spell the value anyway.
	MinScrubbed = 4
	// MinEchoed keeps a short password, which may well be an ordinary word or number, from changing a result.
	MinEchoed = 16
)

// Scrubber hides known secrets in text. It lists every form in which a backend may echo them.
// The zero value hides nothing.
type Scrubber []string

// NewScrubber prepares to hide secrets as they are, and as a URL or JSON would spell them.
func NewScrubber(secrets []string) Scrubber {
	var spellings Scrubber
	for _, secret := range secrets {
		quoted, _ := jsontext.AppendQuote(nil, secret)
		inJSON := string(quoted[1 : len(quoted)-1])
		decoded, _ := url.PathUnescape(secret)
		spellings = append(spellings, secret, decoded, EscapeURL(secret), url.QueryEscape(secret),
			inJSON, strings.ReplaceAll(inJSON, "/", `\/`))
	}
	slices.Sort(spellings)
	return slices.DeleteFunc(slices.Compact(spellings), func(spelling string) bool { return spelling == "" })
}

// Replace masks the secrets in text.
func (s Scrubber) Replace(text string) string {
	marks := newMarks(text)
	marks.markAll(s)
	masked, _ := marks.mask()
	return masked
}

// ReplaceBytes is Replace for a body. One that holds no secret is returned as it is, without a copy.
func (s Scrubber) ReplaceBytes(body []byte) []byte {
	for _, spelling := range s {
		if bytes.Contains(body, []byte(spelling)) {
			return []byte(s.Replace(string(body)))
		}
	}
	return body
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
