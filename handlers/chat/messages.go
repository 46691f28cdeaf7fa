package chat

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
)

// messagesOf is a turn as a model is sent it. What an endpoint expects back goes only to the model that wrote it.
func messagesOf(turn *model.Turn, modelName string, withTools bool) (list []chatmodel.Message) {
	final := chatmodel.Message{Role: turn.Role, Content: turn.Content}
	if turn.Reply == nil {
		return append(list, final)
	}
	for _, step := range turn.Reply.Steps {
		said := chatmodel.Message{Role: model.FromAssistant, Content: step.Text}
		isOwn := withTools && step.Model == modelName
		if isOwn {
			said.Opaque = step.Opaque
		}
		if isOwn && step.EchoReasoning {
			said.Reasoning = step.Reasoning
		}
		switch {
		case len(step.Calls) == 0:
			final.Reasoning = said.Reasoning
			final.Opaque = said.Opaque
		case withTools:
			list = append(list, withCalls(said, step.Calls, isOwn)...)
		default:
			list = append(list, said)
		}
	}
	return append(list, final)
}

// withCalls is a message with its calls, and then their results.
func withCalls(said chatmodel.Message, uses []model.ToolUse, isOwn bool) []chatmodel.Message {
	list := []chatmodel.Message{said}
	for _, use := range uses {
		call := chatmodel.NewCall(use.ModelID, use.Tool, use.Arguments)
		if isOwn {
			call.Opaque = use.Opaque
		}
		list[0].Calls = append(list[0].Calls, call)
		list = append(list, chatmodel.Message{Role: model.FromTool, CallID: use.ModelID, Content: outcomeOf(&use)})
	}
	return list
}

func outcomeOf(use *model.ToolUse) string {
	switch use.State {
	case model.UseDone, model.UseFailed:
		return cmp.Or(use.Result, "(no content)")
	case model.UseDeclined:
		return "The person declined this call, so it was not made. Do not try it again unless they ask."
	case model.UseRunning:
		return "The call was interrupted, and may or may not have taken effect."
	default:
		return "The call was not made."
	}
}
