package web

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/language"
)

// knownProblem is a message problem.*, with the pattern that finds its English.
type knownProblem struct {
	id      Msg
	pattern *regexp.Regexp
}

// knownProblems has the longest pattern first, since of those that fit a text it is the most exact.
var knownProblems = sync.OnceValue(func() (known []knownProblem) {
	placeholder := regexp.MustCompile(`\\\{\\\{\\\.(\w+)\\\}\\\}`)
	for id, english := range messages().ids[language.English] {
		if strings.HasPrefix(string(id), "problem.") {
			pattern := placeholder.ReplaceAllString(regexp.QuoteMeta(english), `(?P<$1>.+?)`)
			known = append(known, knownProblem{id, regexp.MustCompile("(?s)^" + pattern + "$")})
		}
	}
	slices.SortFunc(known, func(a, b knownProblem) int {
		return cmp.Or(len(b.pattern.String())-len(a.pattern.String()), cmp.Compare(a.id, b.id))
	})
	return known
})

// maxProblemDepth bounds the work that a backend's own text can cause, by quoting our errors in itself.
const maxProblemDepth = 3

// Problem translates an operation's error text, when it reads like the English of a message problem.*.
// What stands for that message's Kind or Reason is translated in turn, as is what follows "field → ".
func Problem(ctx context.Context, text string) string {
	found := namePattern.FindStringSubmatch(text)
	if found == nil {
		return translated(ctx, text, maxProblemDepth)
	}
	limit, _ := strconv.Atoi(found[2]) // The pattern took only digits.
	if found[1] == "" {
		return T(ctx, "common.name_rule", "Limit", limit)
	}
	return T(ctx, "common.name_rule_with_start", "Limit", limit+1)
}

// namePattern finds a schema's refusal of a name. A program can use the regular expression in it; a person gets words.
var namePattern = regexp.MustCompile(`^should match pattern '\^(\[A-Za-z0-9_\])?\[A-Za-z0-9_\.-\]\{[01],(\d{1,4})\}\$'$`)

func translated(ctx context.Context, text string, depth int) string {
	if depth == 0 || PageOf(ctx).Language.Tag == language.English {
		return text
	}
	for _, problem := range knownProblems() {
		if found := problem.pattern.FindStringSubmatch(text); found != nil {
			var pairs []any
			for i, name := range problem.pattern.SubexpNames() {
				if name == "Kind" || name == "Reason" {
					found[i] = translated(ctx, found[i], depth-1)
				}
				pairs = append(pairs, name, found[i])
			}
			return T(ctx, problem.id, pairs...)
		}
	}
	if field, reason, blamed := strings.Cut(text, " → "); blamed {
		return field + " → " + translated(ctx, reason, depth-1)
	}
	return text
}
