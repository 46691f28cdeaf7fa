package agent

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/formats/macro"
)

// haystack is a text that an entry's keys are looked for in.
type haystack struct{ exact, plain, folded string }

func newHaystack(text string) haystack {
	plain := norm.NFKC.String(text)
	return haystack{text, plain, strings.ToLower(plain)}
}

// partitionKeys separates the keys that occur from those that do not. A blank key is neither.
func (h haystack) partitionKeys(e *model.Entry, keys []string, names macro.Values) (found, missing []string) {
	for _, key := range keys {
		switch {
		case isBlank(key):
		case h.holds(e, key, names):
			found = append(found, key)
		default:
			missing = append(missing, key)
		}
	}
	return found, missing
}

func (h haystack) holds(e *model.Entry, key string, names macro.Values) bool {
	_, _, isPattern := patternOf(e, key)
	if isPattern {
		pattern, err := compileKey(e, names.Quoted().Fill(key))
		return err == nil && pattern.MatchString(h.exact)
	}
	text := h.plain
	key = norm.NFKC.String(strings.TrimSpace(names.Fill(key)))
	if !e.CaseSensitive {
		text = h.folded
		key = strings.ToLower(key)
	}
	for from := 0; key != ""; {
		at := strings.Index(text[from:], key)
		if at < 0 {
			break
		}
		at += from
		if !e.WholeWords || (!splitsWord(text, at) && !splitsWord(text, at+len(key))) {
			return true
		}
		from = at + 1
	}
	return false
}

// splitsWord reports whether a place in a text is inside a word. Scripts that do not part
// their words with spaces have no such places.
func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return inSpacedWord(before) && inSpacedWord(after)
}

func inSpacedWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !search.StandsAlone(r)
}

var (
	slashed       = regexp.MustCompile(`^/((?s:.+))/([dgimsuvy]*)$`)
	unicodeEscape = regexp.MustCompile(`\\\\|\\u([0-9a-fA-F]{4})|\\u\{([0-9a-fA-F]+)\}`)
)

// patternOf reads a key as a regular expression with JavaScript's flags, if it is one.
func patternOf(e *model.Entry, key string) (source, flags string, ok bool) {
	key = strings.TrimSpace(key)
	if strings.HasPrefix(key, "/") {
		parts := slashed.FindStringSubmatch(key)
		if parts != nil {
			return parts[1], parts[2], true
		}
	}
	if !e.CaseSensitive {
		flags = "i"
	}
	return key, flags, e.UseRegex
}

// compileKey returns nil for a key that is plain text.
func compileKey(e *model.Entry, key string) (*regexp.Regexp, error) {
	source, flags, ok := patternOf(e, key)
	if !ok {
		return nil, nil
	}
	source = unicodeEscape.ReplaceAllStringFunc(source, func(escape string) string {
		if escape == `\\` {
			return escape
		}
		return `\x{` + strings.Trim(escape[2:], "{}") + `}`
	})
	for _, flag := range "ims" {
		if strings.ContainsRune(flags, flag) {
			source = "(?" + string(flag) + ")" + source
		}
	}
	return regexp.Compile(source)
}

// UnreadableKey blames the first key of an entry that is a regular expression which cannot be compiled.
func UnreadableKey(e *model.Entry) error {
	for i, keys := range [][]string{e.Keywords, e.SecondaryKeys} {
		for _, key := range keys {
			_, err := compileKey(e, key)
			if problem, ok := errors.AsType[*syntax.Error](err); ok {
				return model.Invalid([]string{"keywords", "secondary_keys"}[i],
					"agent.entry_pattern",
					"%s is not a regular expression that Catflap can read (%s); lookarounds and backreferences are "+
						"not supported, and one with a comma needs an array",
					model.Preview(key, 80), patternProblem(problem.Code))
			}
		}
	}
	return nil
}
