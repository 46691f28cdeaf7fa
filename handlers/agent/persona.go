package agent

import (
	"cmp"
	"strings"
)

// persona returns the parts of the card, and apart from them its examples, which matter least.
func (t *turn) persona() (parts, examples []Piece) {
	card := &t.card
	session := &t.session
	var identity, rules string
	if card.ID != "" {
		identity = "You are {{char}}, talking with {{user}}. Stay in character."
	}
	for _, rule := range card.Rules {
		rules += "- " + rule + "\n"
	}
	for _, field := range []struct {
		name, title, onCard, onSession string
		place                          place
	}{
		{"system_prompt", "", cmp.Or(card.SystemPrompt, identity), session.SystemPrompt, placePersona},
		{"description", "About " + t.cast.Character, card.Description, "", placePersona},
		{"basic_info", "Basic information", card.BasicInfo, "", placePersona},
		{"personality", "Personality", card.Personality, "", placePersona},
		{"scenario", "Scenario", card.Scenario, session.Scenario, placePersona},
		{"rules", "Rules", rules, "", placePersona},
		{"response_format", "Response format", card.ResponseFormat, "", placePersona},
		{"post_history_instructions", "", card.PostHistoryInstructions, "", placeAfterHistory},
		{"example_dialogue", "Example dialogue", card.ExampleDialogue, "", placeExamples},
	} {
		piece := Piece{
			Kind: KindPersona, ID: field.name, Title: field.title, Why: Why{
				Cause: CausePersona, Reason: "it is on the character's card",
			},
			Text: strings.TrimSpace(t.cast.Fill(cmp.Or(field.onSession, field.onCard))), place: field.place,
		}
		if field.onSession != "" && field.onSession != field.onCard {
			piece.Reason = "it is set for this session"
		} else if field.onCard == identity {
			piece.Reason = "the card has no system prompt of its own"
		}
		switch {
		case piece.Text == "":
		case field.place == placeExamples:
			examples = append(examples, piece)
		default:
			parts = append(parts, piece)
		}
	}
	return parts, examples
}
