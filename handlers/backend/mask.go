package backend

import (
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

// Marks is a text in which some bytes are secret. All are marked before any is replaced, so that
// hiding one secret cannot uncover the rest of another that it overlaps.
type Marks struct {
	text   string
	secret []bool
}

// NewMarks starts with nothing marked.
func NewMarks(text string) Marks { return Marks{text, make([]bool, len(text))} }

// Set says whether text[from:to] is secret.
func (m Marks) Set(from, to int, secret bool) {
	for i := from; i < to; i++ {
		m.secret[i] = secret
	}
}

// Find marks every occurrence of the pieces.
func (m Marks) Find(pieces ...string) {
	for _, piece := range pieces {
		for from := 0; piece != ""; from += len(piece) {
			at := strings.Index(m.text[from:], piece)
			if at < 0 {
				break
			}
			from += at
			m.Set(from, from+len(piece), true)
		}
	}
}

// Mask puts a mask in the place of each marked run, and returns those runs.
func (m Marks) Mask() (masked string, hidden []string) {
	var text strings.Builder
	for start, end := 0, 0; start < len(m.text); start = end {
		for end < len(m.text) && m.secret[end] == m.secret[start] {
			end++
		}
		if m.secret[start] {
			text.WriteString(model.Masked)
			hidden = append(hidden, m.text[start:end])
		} else {
			text.WriteString(m.text[start:end])
		}
	}
	return text.String(), hidden
}

// Spellings are the forms in which a backend may echo some secrets.
type Spellings []string

// Scrubber prepares to hide secrets in text.
func Scrubber(plain []string) (spellings Spellings) {
	for _, secret := range plain {
		quoted, _ := jsontext.AppendQuote(nil, secret)
		inJSON := string(quoted[1 : len(quoted)-1])
		decoded, _ := url.PathUnescape(secret)
		spellings = append(spellings, secret, decoded, escapeLiteral(secret), url.QueryEscape(secret),
			inJSON, strings.ReplaceAll(inJSON, "/", `\/`))
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

// Replace masks the secrets in text.
func (s Spellings) Replace(text string) string {
	marks := NewMarks(text)
	marks.Find(s...)
	masked, _ := marks.Mask()
	return masked
}
