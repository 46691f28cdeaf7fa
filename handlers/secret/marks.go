package secret

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// marks is a text in which some bytes are secret. All are marked before any is replaced, so that
// hiding one secret cannot uncover the rest of another that it overlaps.
type marks struct {
	text   string
	secret []bool
}

func newMarks(text string) marks { return marks{text, make([]bool, len(text))} }

// revealMarks fills the masks of some texts with the hidden secrets, in order, and marks those.
func revealMarks(masked, hidden []string) []marks {
	all := make([]marks, len(masked))
	for i, text := range masked {
		count := min(strings.Count(text, model.Masked), len(hidden))
		all[i] = newMarks(unmask(text, hidden[:count]))
		at := 0
		for j, before := range strings.SplitN(text, model.Masked, count+1)[:count] {
			at += len(before)
			all[i].set(at, at+len(hidden[j]), true)
			at += len(hidden[j])
		}
		hidden = hidden[count:]
	}
	return all
}

// set says whether text[from:to] is secret.
func (m marks) set(from, to int, secret bool) {
	for i := from; i < to; i++ {
		m.secret[i] = secret
	}
}

// markAll marks every occurrence of the pieces.
func (m marks) markAll(pieces []string) {
	for _, piece := range pieces {
		for from := 0; piece != ""; from += len(piece) {
			at := strings.Index(m.text[from:], piece)
			if at < 0 {
				break
			}
			from += at
			m.set(from, from+len(piece), true)
		}
	}
}

// markGroups marks the groups of a regular expression's match in text[offset:], and returns where they end.
func (m marks) markGroups(offset int, match []int) (end int) {
	for i := 2; i < len(match); i += 2 {
		m.set(offset+match[i], offset+match[i+1], true) // A group that did not match is empty.
		end = max(end, offset+match[i+1])
	}
	return end
}

// mask puts a mask in the place of each marked run, and returns those runs.
func (m marks) mask() (masked string, hidden []string) {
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

// unmask fills the masks of a text with the hidden secrets, in order.
func unmask(masked string, hidden []string) string {
	var text strings.Builder
	for _, secret := range hidden {
		before, after, _ := strings.Cut(masked, model.Masked)
		text.WriteString(before + secret)
		masked = after
	}
	return text.String() + masked
}

// unmaskAll is unmask for several texts that share one list of secrets.
func unmaskAll(masked, hidden []string) []string {
	texts := slices.Clone(masked)
	for i, marks := range revealMarks(masked, hidden) {
		texts[i] = marks.text
	}
	return texts
}
