package agent

import (
	"cmp"
	"regexp"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/macro"
)

// castOf says what a card's macros stand for in a chat.
func castOf(session *model.Session, card *model.Character, userName string) macro.Values {
	character := cmp.Or(card.Nickname, card.Name)
	if session.SenderName != card.Name {
		character = cmp.Or(session.SenderName, character)
	}
	language := macro.LanguageOf(cmp.Or(card.FirstMessage, card.Description, card.Name))
	return macro.Values{
		Character: cmp.Or(character, "Assistant"), User: cmp.Or(userName, session.UserName, language.User),
		Language: language, Now: time.Now(), Chat: session.ID,
		Card: &macro.Card{
			Description: card.Description, Personality: card.Personality,
			Scenario: cmp.Or(session.Scenario, card.Scenario),
		},
	}
}

// decorators are the lines of settings that a V3 lorebook entry may begin with.
var decorators = regexp.MustCompile(`^(?:\s*@@.*)+`)
