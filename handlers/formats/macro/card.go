package macro

// maxRepeated bounds the bytes that a Card gives out, since a short text can name a long field many times.
const maxRepeated = 4 << 20

// Card holds the fields that a text may repeat. It serves one prompt, on one goroutine.
type Card struct {
	Description, Personality, Scenario string

	repeated int
}

// cardField fills a field as it is filled in its own place, but for the fields that it names in turn.
func (v Values) cardField(name string) (text string, known bool) {
	card := v.Card
	if card == nil || card.repeated >= maxRepeated {
		return "", false
	}
	switch name {
	case "description":
		text = card.Description
	case "personality":
		text = card.Personality
	default:
		text = card.Scenario
	}
	v.Card = nil
	filled := v.Fill(text)
	card.repeated += max(len(text), len(filled))
	return filled, true
}
