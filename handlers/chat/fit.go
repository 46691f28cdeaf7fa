package chat

import (
	"cmp"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
)

// These are in tokens.
const (
	// assumedRoom is for the context and the history together, when a model states no context size.
	assumedRoom = 32_000
	// usualReply is kept free for a model that has no limit on its replies.
	usualReply = 4000
	// framing is what a chat template puts around a message or a tool.
	framing = 8
	// leastContext is so short that it cannot be why an endpoint finds a prompt too long.
	leastContext = 200
)

// fit chooses as much of the material and the history as a model has room for. The history is sure of a third of
// the room, the context of a quarter, and the last message is never cut.
func (p *prompt) fit(m *model.AIModel, reply *model.Turn, tools []chatmodel.Tool) error {
	withTools := len(tools) > 0
	var turns []int
	whole := 0
	for _, turn := range slices.Backward(p.history) {
		size := messageTokens(messagesOf(&turn, m.Name, withTools))
		turns = append(turns, size)
		whole += size
	}
	free := promptRoom(m)
	if m.ContextSize > 0 {
		free -= toolTokens(tools) + messageTokens(messagesOf(reply, m.Name, withTools))
	}
	room := min(free, cmp.Or(p.limit, free))
	forHistory := min(whole, historyShare(room))
	if len(turns) > 0 {
		forHistory = max(forHistory, turns[0])
	}
	p.context = fitContext(p.material, contextRoom(room, forHistory))
	p.sentTokens = contextTokens(&p.context)
	p.sentTurns = 0
	for _, size := range turns {
		if p.sentTurns > 0 && p.sentTokens+size > room {
			break
		}
		p.sentTurns++
		p.sentTokens += size
	}
	if m.ContextSize > 0 && p.sentTokens > free {
		// Some endpoints would drop the start of the prompt and say nothing.
		if toolTokens(tools) >= promptRoom(m) {
			return model.Problemf("chat.no_room_for_tools", "the server's tools take about %d tokens, too many for "+
				"the model's context size of %d; choose a server with fewer, or raise the size under Models",
				toolTokens(tools), m.ContextSize)
		}
		return model.Problemf("chat.no_room", "the last message, with any tools and their results, does not fit the "+
			"model's context size of %d tokens; shorten it, or raise the size under Models", m.ContextSize)
	}
	return nil
}

// shorten halves the room after an endpoint found a prompt too long. It reports false when nothing more can go.
func (p *prompt) shorten() bool {
	p.limit = min(p.sentTokens, cmp.Or(p.limit, p.sentTokens))/2 + 1
	return p.sentTurns > 1 || contextTokens(&p.context) > leastContext
}

// promptRoom is what a model has left beside its reply.
func promptRoom(m *model.AIModel) int {
	if m.ContextSize == 0 {
		return assumedRoom
	}
	return m.ContextSize - min(cmp.Or(m.MaxTokens, min(usualReply, m.ContextSize/4)), m.ContextSize/2)
}

func historyShare(room int) int { return room / 3 }

func contextRoom(room, forHistory int) int { return max(room-forHistory, room/4) }

// fitContext narrows a budget of characters until what it admits is within some tokens.
func fitContext(material *agent.Material, tokens int) agent.Context {
	context := material.Fit(math.MaxInt32)
	for context.UsedChars > 0 && contextTokens(&context) > tokens {
		context = material.Fit(context.UsedChars * max(tokens, 0) / contextTokens(&context))
	}
	return context
}

func contextTokens(c *agent.Context) int {
	return tokensIn(c.Prompt) + tokensIn(c.PostHistoryInstructions) + 2*framing
}

func messageTokens(messages []chatmodel.Message) (tokens int) {
	for _, m := range messages {
		tokens += framing + tokensIn(m.Content) + tokensIn(m.Reasoning)
		for _, call := range m.Calls {
			tokens += framing + tokensIn(call.Function.Name) + tokensIn(call.Function.Arguments)
		}
	}
	return tokens
}

func toolTokens(tools []chatmodel.Tool) (tokens int) {
	for _, tool := range tools {
		f := &tool.Function
		tokens += framing + tokensIn(f.Name) + tokensIn(f.Description) + tokensIn(string(f.Parameters))
	}
	return tokens
}

// tokensIn is an estimate, because each model has a tokenizer of its own.
func tokensIn(text string) int {
	tenths := 0
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			tenths += 4 * utf8.RuneLen(r)
		case r == ' ' || unicode.IsLetter(r):
			tenths += 3
		default:
			tenths += 10
		}
	}
	return (tenths + 9) / 10
}
