package openapi

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxName is the longest name of a tool or an argument that the model APIs accept.
const maxName = 64

var (
	unsafeInName = regexp.MustCompile(`_*[^A-Za-z0-9_-]+_*`)
	safeArgument = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	safePrefix   = regexp.MustCompile(`^[A-Za-z0-9_.-]{0,32}$`)
)

// comparisons spells out the signs that alone tell Day< from Day>.
var comparisons = strings.NewReplacer("<=", " lte ", ">=", " gte ", "!=", " not ", "<", " lt ", ">", " gt ", "!", " not ")

// argumentName is a parameter's name in the characters that an argument may have.
func argumentName(onWire string) string {
	if safeArgument.MatchString(onWire) {
		return onWire
	}
	return safeName(comparisons.Replace(onWire))
}

func safeName(text string) string {
	safe := unsafeInName.ReplaceAllString(text, "_")
	if safe != text {
		text = strings.Trim(safe, "_")
	}
	return shorten(text)
}

// shorten ends a long name in a digest of all of it, so that names stay distinct and never depend on their neighbours.
func shorten(name string) string {
	if len(name) <= maxName {
		return name
	}
	return withDigest(name, name)
}

func withDigest(name, of string) string {
	digest := sha256.Sum256([]byte(of))
	return fmt.Sprintf("%s_%x", name[:min(len(name), maxName-9)], digest[:4])
}

// toolNames names every operation, chosen or not, so that a name does not change with the choice.
func (d *Document) toolNames(prefix string) []string {
	names := make([]string, len(d.operations))
	uses := map[string]int{}
	for i, o := range d.operations {
		names[i] = safeName(o.fields["operationId"].String())
		if letters(names[i]) == "" {
			names[i] = safeName(strings.ToLower(o.method) + "/" + o.path)
		}
		names[i] = shorten(prefix + names[i])
		uses[names[i]]++
	}
	taken := namer{}
	for i, o := range d.operations {
		// None of them keeps the plain name: which came first may change with the next version of the document.
		if uses[names[i]] > 1 {
			names[i] = withDigest(names[i], o.label())
		}
		names[i] = taken.unique(names[i], "")
	}
	return names
}

// pattern chooses operations: tag:GLOB by tag, [METHOD ]/GLOB by path, and any other by name.
type pattern struct {
	text    string
	glob    *regexp.Regexp
	matched bool
}

func compilePatterns(list []string) []*pattern {
	var patterns []*pattern
	for _, text := range list {
		text = strings.TrimSpace(text)
		if text != "" {
			expression := strings.NewReplacer(`\*`, ".*", `\?`,
				".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(text, "?")))
			patterns = append(patterns, &pattern{text: text, glob: regexp.MustCompile("(?is)^" + expression + "$")})
		}
	}
	return patterns
}

func anyMatches(patterns []*pattern, o *operation, name string) (matches bool) {
	for _, p := range patterns {
		subjects := []string{name, o.fields["operationId"].String(), o.path, o.label()}
		if !strings.Contains(p.text, "/") {
			subjects = subjects[:2] // Otherwise get* would match the label of every GET operation.
		}
		for _, tag := range o.tags {
			// A glob meant for names must not choose a tag by chance.
			if strings.HasPrefix(p.text, "tag:") {
				subjects = append(subjects, "tag:"+tag)
			} else if !strings.ContainsAny(p.text, "*?") {
				subjects = append(subjects, tag)
			}
		}
		if slices.ContainsFunc(subjects, p.glob.MatchString) {
			p.matched = true
			matches = true
		}
	}
	return matches
}
