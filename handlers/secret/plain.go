package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// Plain lists what its author declares to be no secret: the names of headers, variables, query parameters and
// flags, and literal pieces of a URL or of a command's arguments.
type Plain []string

// Has reports whether a header or a variable is declared plain.
func (p Plain) Has(name string) bool {
	return slices.ContainsFunc(p, func(entry string) bool { return strings.EqualFold(entry, name) })
}

// Matching returns the entries that name one of the values, or something in one of the texts.
func (p Plain) Matching(values map[string]string, texts ...string) (matching Plain) {
	for _, entry := range p {
		found := slices.ContainsFunc(texts, func(text string) bool { return len(plainSpans(text, entry)) > 0 })
		for name := range values {
			found = found || strings.EqualFold(name, entry)
		}
		if found && !slices.Contains(matching, entry) {
			matching = append(matching, entry)
		}
	}
	return matching
}

// check refuses an entry that matches nothing, and one that would uncover a stored secret.
func (p Plain) check(field string, values map[string]string, texts ...string) error {
	for name, value := range values {
		if p.Has(name) && HasMask(value) {
			return plainMasked(field + "." + name)
		}
	}
	matching := p.Matching(values, texts...)
	for i, entry := range p {
		if !slices.Contains(matching, entry) {
			return PlainNotFound(i)
		}
	}
	return nil
}

func plainMasked(field string) error {
	return model.Invalid(field, "secret.plain_masked", "is stored as a secret; to declare it plain, enter it again")
}

// PlainNotFound blames the entry at an index without quoting it, since it may be a secret after all.
func PlainNotFound(index int) error {
	return model.Invalid("plain", "secret.plain_not_found",
		"entry %d names no header, variable or parameter, and is no piece of the URL or the arguments; "+
			"enter a masked piece again", index+1)
}

// masked returns the values as they are shown.
func (p Plain) masked(values map[string]string) map[string]string {
	if values == nil {
		return nil
	}
	shown := make(map[string]string, len(values))
	for name, value := range values {
		shown[name] = model.Masked
		if p.Has(name) {
			shown[name] = value
		}
	}
	return shown
}

var plainValue = regexp.MustCompile(`^=[^&#;\s]*`)

// plainSpans finds an entry as a whole word, together with the value that it names.
func plainSpans(text, entry string) (spans [][2]int) {
	for from := 0; entry != ""; from += len(entry) {
		at := strings.Index(text[from:], entry)
		if at < 0 {
			break
		}
		from += at
		end := from + len(entry)
		if isWholeWord(text, from, end) {
			spans = append(spans, [2]int{from, end + len(plainValue.FindString(text[end:]))})
		}
	}
	return spans
}

// unmarkPlain clears the marks of what is declared plain. A mask stays one, since it stands for a stored secret.
func (m marks) unmarkPlain(plain Plain) {
	for _, entry := range plain {
		for _, span := range plainSpans(m.text, entry) {
			m.set(span[0], span[1], false)
		}
	}
	m.markAll([]string{model.Masked})
}
