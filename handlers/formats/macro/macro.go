// Package macro expands the macros of character cards and lorebooks, such as {{char}} and {{random:a,b}}.
package macro

import (
	"hash/fnv"
	"io"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Values are what the macros stand for.
type Values struct {
	Character, User string
	Language        Language
	Now             time.Time
	// Chat settles {{pick}}, and with Turn {{random}} and {{roll}}, so that one turn always reads the same.
	Chat, Turn string
	// Card is nil where its fields are not filled in.
	Card *Card
}

// Quoted returns the values for filling a regular expression.
func (v Values) Quoted() Values {
	v.Character = regexp.QuoteMeta(v.Character)
	v.User = regexp.QuoteMeta(v.User)
	v.Card = nil
	return v
}

var (
	// The forms are {{trim}} with the line ends around it, a macro that may hold others, a comment that holds a
	// stray brace, and the angled names of older cards.
	anyMacro = regexp.MustCompile(`(?is)[\r\n]*\{\{trim\}\}[\r\n]*|\{\{(?:[^{}]|\{\{[^{}]*\}\})*\}\}|` +
		`\{\{//.*?\}\}|<(?:bot|char|user)>`)
	nameAndArgument = regexp.MustCompile(`(?s)^\s*(//|\w*)\s*(?:::?)?(.*)$`)
)

// Fill replaces the macros in one pass, so that a name which looks like one stays as it is. So does an unknown macro.
func (v Values) Fill(text string) string {
	if !strings.ContainsAny(text, "{<") {
		return text
	}
	e := expansion{v, randomFor(v.Chat, text), randomFor(v.Chat, v.Turn, text)}
	return e.fill(text)
}

func randomFor(seeds ...string) *rand.Rand {
	hash := fnv.New64a()
	for _, seed := range seeds {
		_, _ = io.WriteString(hash, seed) // A hash takes every write.
	}
	return rand.New(rand.NewPCG(hash.Sum64(), 0))
}

// expansion is the filling of one text.
type expansion struct {
	Values
	perChat, perTurn *rand.Rand
}

func (e *expansion) fill(text string) string { return anyMacro.ReplaceAllStringFunc(text, e.expand) }

func (e *expansion) expand(found string) string {
	inner := strings.Trim(found, "<>\r\n")
	inner = strings.TrimSuffix(strings.TrimPrefix(inner, "{{"), "}}")
	parts := nameAndArgument.FindStringSubmatch(inner)
	text, known := e.value(strings.ToLower(parts[1]), parts[2])
	if !known {
		return "{{" + e.fill(inner) + "}}"
	}
	return text
}

func (e *expansion) value(name, argument string) (text string, known bool) {
	switch name {
	case "//", "comment", "hidden_key":
		return "", true
	case "random":
		return e.fill(choose(e.perTurn, argument)), argument != ""
	case "pick":
		return e.fill(choose(e.perChat, argument)), argument != ""
	case "roll":
		return roll(e.perTurn, argument)
	case "description", "personality", "scenario":
		if argument != "" {
			return "", false
		}
		return e.cardField(name)
	case "time_utc":
		hours, err := strconv.Atoi(strings.TrimSpace(argument))
		return e.Now.UTC().Add(time.Duration(hours) * time.Hour).Format(e.Language.time), err == nil
	}
	text, known = e.constant(name)
	return text, known && argument == ""
}

// constant is the value of a macro that takes no argument.
func (v Values) constant(name string) (text string, known bool) {
	switch name {
	case "char", "bot":
		return v.Character, true
	case "user":
		return v.User, true
	case "trim", "noop", "original": // The last asks for a host's own prompt.
		return "", true
	case "newline":
		return "\n", true
	case "time":
		return v.Now.Format(v.Language.time), true
	case "date":
		return v.Now.Format(v.Language.date), true
	case "weekday":
		return v.Language.weekdays[v.Now.Weekday()], true
	case "isotime":
		return v.Now.Format("15:04"), true
	case "isodate":
		return v.Now.Format(time.DateOnly), true
	default:
		return "", false
	}
}
