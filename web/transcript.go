package web

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/chat"
)

// Chat is a page of a transcript, with the form below it.
type Chat struct {
	chat.Transcript
	Form *Form
	// Character is zero when the chat has none.
	Character model.CharacterSummary
	// Servers are those whose tools a chat in agent mode can use.
	Servers []Choice
}

// secondsUntil rounds up, so that a wait never reads 0 while it lasts.
func secondsUntil(at model.Time) int { return int(max(0, math.Ceil(time.Until(at.Std()).Seconds()))) }

// TurnPath leads to a message, on whichever page of its chat.
func TurnPath(sessionID, messageID string) string {
	return WithQuery(Path("/chats", sessionID), "at", messageID) + "#turn-" + messageID
}

func turnAction(sessionID, messageID string, action ...string) string {
	return Path(Path("/chats", sessionID, "messages", messageID), action...)
}

func (p Chat) pagePath(page, skip int) string {
	return WithQuery(Path("/chats", p.Session.ID), "page", pageParameter(page, skip))
}

func (p Chat) olderPath() string {
	if p.NextSkip > 0 {
		return p.pagePath(p.Page, p.NextSkip)
	}
	return p.pagePath(p.Page+1, 0)
}

func (p Chat) newerPath() string {
	if p.Skip > 0 {
		return p.pagePath(p.Page, 0)
	}
	return p.pagePath(p.Page-1, 0)
}

func (p Chat) hasNewer() bool { return p.Page > 1 || p.Skip > 0 }

// shown leaves out the tries that the reply under way will replace.
func (p Chat) shown() []model.Turn {
	return slices.DeleteFunc(slices.Clone(p.Turns), func(turn model.Turn) bool {
		return underWay(p.Latest) && slices.Contains(p.Latest.Reply.Replaces, turn.ID)
	})
}

// last is the chat's newest turn that a model would see. It is zero on older pages.
func (p Chat) last() model.Turn {
	for _, turn := range slices.Backward(p.Turns) {
		if !p.hasNewer() && turn.Role != model.FromSystem {
			return turn
		}
	}
	return model.Turn{}
}

// mayAsk reports whether the reader can have a reply written now.
func (p Chat) mayAsk(ctx context.Context) bool {
	return May(ctx, model.WebWrite) && p.Model != "" && !underWay(p.Latest)
}

func (p Chat) speaker(ctx context.Context, turn model.Turn) string {
	if turn.Role == model.FromAssistant {
		return speakerName(ctx, turn.Role, cmp.Or(turn.Sender, p.Character.Name))
	}
	return speakerName(ctx, turn.Role, turn.Sender)
}

func speakerName(ctx context.Context, role model.MessageRole, sender string) string {
	return cmp.Or(strings.TrimSpace(sender), T(ctx, "chat.role."+Msg(role)))
}

func underWay(turn model.Turn) bool { return turn.Is(model.ReplyWriting, model.ReplyAsking) }

// useStatus words a call's state. A call that was still to come, or running, when its reply ended says so.
func useStatus(ctx context.Context, turn model.Turn, use model.ToolUse) (Tone, string) {
	tone := Neutral
	state := string(use.State)
	switch {
	case use.State == model.UseDone:
		tone = Good
	case use.State == model.UseFailed:
		tone = Bad
	case use.State == model.UseDeclined:
	case !underWay(turn) && use.State == model.UseRunning:
		tone = Warn
		state = "unknown"
	case !underWay(turn):
		state = "not_made"
	case use.State == model.UseAsking:
		tone = Warn
	}
	return tone, T(ctx, "chat.use."+Msg(state))
}

// replyFigures names the model, and what it consumed.
func replyFigures(ctx context.Context, reply *model.Reply) string {
	if len(reply.Steps) == 0 {
		return ""
	}
	usage := reply.Usage()
	parts := []string{reply.LastStep().Model}
	if usage.TotalTokens > 0 {
		parts = append(
			parts,
			T(ctx, "chat.tokens", "Input", Number(ctx, usage.InputTokens), "Output", Number(ctx, usage.OutputTokens)),
		)
	}
	if usage.UnknownRequests > 0 {
		parts = append(parts, T(ctx, "chat.tokens_unknown"))
	}
	if usage.Cost > 0 {
		parts = append(parts, T(ctx, "chat.cost", "Cost", spendText(ctx, usage.Cost)))
	}
	return strings.Join(parts, " · ")
}

// sourcePath is empty for a part of the persona.
func sourcePath(source model.Source) string {
	switch agent.PieceKind(source.Kind) {
	case agent.KindLore:
		return WorldBooks.At(source.BookID, "entries", source.ID)
	case agent.KindMemory:
		return Memories.At(source.ID)
	case agent.KindKnowledge:
		return Knowledge.At(source.ID)
	default:
		return ""
	}
}
