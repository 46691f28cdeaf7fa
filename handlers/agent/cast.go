package agent

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// cast is who {{char}} and {{user}} stand for.
type cast struct{ character, user string }

func castOf(session *model.Session, card *model.Character, userName string) cast {
	character := cmp.Or(card.Nickname, card.Name)
	if session.SenderName != card.Name {
		character = cmp.Or(session.SenderName, character)
	}
	return cast{cmp.Or(character, "Assistant"), cmp.Or(userName, session.UserName, "User")}
}

var (
	// The angled forms are those of older cards. {{original}} asks for a host's own prompt, and {{// …}} is a comment.
	macro = regexp.MustCompile(`(?i)\{\{\s*(?:char|user|original)\s*\}\}|<(?:bot|char|user)>|\{\{//(?s:.*?)\}\}`)
	// decorators are the lines of settings that a V3 lorebook entry may begin with.
	decorators = regexp.MustCompile(`^(?:\s*@@.*)+`)
)

// fill replaces the macros in one pass, so that a name which looks like one stays as it is.
func (c cast) fill(text string) string {
	if !strings.ContainsAny(text, "{<") {
		return text
	}
	return macro.ReplaceAllStringFunc(text, func(found string) string {
		switch strings.ToLower(strings.Trim(found, "{}<> \t\r\n")) {
		case "char", "bot":
			return c.character
		case "user":
			return c.user
		default:
			return ""
		}
	})
}
