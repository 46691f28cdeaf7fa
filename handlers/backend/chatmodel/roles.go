package chatmodel

import "github.com/catflap/catflap/db/model"

// What is said for a side that said nothing.
var (
	opening  = Message{Role: model.FromUser, Content: "[The chat begins.]"}
	goOn     = Message{Role: model.FromUser, Content: "[Go on.]"}
	brokeOff = Message{Role: model.FromAssistant, Content: "[The reply ended here.]"}
)

// alternating fills the gaps that Gemma's and Mistral's templates refuse: the user speaks first, and not straight after
// a tool. Nor is the last word the assistant's, which endpoints refuse or take as the start of their answer.
func alternating(messages []Message) (filled []Message) {
	previous := model.FromSystem
	for _, m := range messages {
		switch {
		case previous == model.FromSystem && m.Role == model.FromAssistant:
			filled = append(filled, opening)
		case previous == model.FromTool && m.Role == model.FromUser:
			filled = append(filled, brokeOff)
		}
		filled = append(filled, m)
		previous = m.Role
	}
	switch previous {
	case model.FromSystem:
		return append(filled, opening)
	case model.FromAssistant:
		return append(filled, goOn)
	default:
		return filled
	}
}
