package chat

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/meaning"
)

const (
	// historyBudget is in bytes, which follow tokens more closely than characters do across languages.
	historyBudget = 100_000
	maxHistory    = 200
	excerptLength = 240
)

// prompt is what a model is told: the built context, and the end of the chat.
type prompt struct {
	asked   agent.BuildContext
	context agent.Context
	history []model.Turn
	budget  int
	// sentTurns and sentBytes are the history in the latest request.
	sentTurns, sentBytes int
}

// readPrompt reads the chat as it was before a reply, and before the tries that it replaces.
func readPrompt(
	tx *db.Tx, namespace string, ref agent.MessageRef, replaces []string, subject meaning.Query,
) (*prompt, error) {
	session, err := tx.Session(namespace, ref.SessionID)
	if err != nil {
		return nil, err
	}
	before := ref.MessageID
	for _, id := range slices.Backward(replaces) {
		if _, err := tx.Message(&session, id); err == nil {
			before = id
		} else if model.CodeOf(err) != model.NotFound {
			return nil, err
		}
	}
	p := &prompt{asked: agent.BuildContext{SessionID: session.ID, Before: before}, budget: historyBudget}
	p.context, err = p.asked.Understanding(subject).Build(tx, namespace)
	if err != nil {
		return nil, err
	}
	p.history, _, err = tx.TurnPage(&session, model.MessageFilter{Window: model.PageAt(0, maxHistory), Before: before})
	p.history = withoutEarlierTries(p.history)
	// An imported tool message has no call that it could answer.
	p.history = slices.DeleteFunc(
		p.history,
		func(turn model.Turn) bool { return turn.Role == model.FromTool || isEmpty(&turn) },
	)
	return p, err
}

func (p *prompt) sources() (sources []model.Source) {
	for _, piece := range p.context.Pieces {
		sources = append(sources, model.Source{
			Kind: string(piece.Kind), ID: piece.ID, BookID: piece.BookID, Title: piece.Title,
			Cause: string(piece.Cause), Matched: piece.Matched, Excerpt: model.Preview(piece.Text, excerptLength),
		})
	}
	return sources
}

// shorten halves the history, and reports false when only the last message was left.
func (p *prompt) shorten() bool {
	p.budget = p.sentBytes / 2
	return p.sentTurns > 1
}

// messages is the request for the next step of a reply.
func (p *prompt) messages(reply *model.Turn, modelName string, withTools bool) (list []chatmodel.Message) {
	var kept [][]chatmodel.Message
	p.sentBytes = 0
	for _, turn := range slices.Backward(p.history) {
		messages := messagesOf(&turn, modelName, withTools)
		size := sizeOf(messages)
		if len(kept) > 0 && p.sentBytes+size > p.budget {
			break
		}
		kept = append(kept, messages)
		p.sentBytes += size
	}
	p.sentTurns = len(kept)
	list = joined(list, chatmodel.Message{Role: model.FromSystem, Content: p.context.Prompt})
	for _, messages := range slices.Backward(kept) {
		list = joined(list, messages...)
	}
	// As the person's words, because many chat templates take a system message only at the start.
	list = joined(list, chatmodel.Message{Role: model.FromUser, Content: p.context.PostHistoryInstructions})
	return joined(list, messagesOf(reply, modelName, withTools)...)
}

// joined appends messages. It drops empty ones and merges neighbours of one role, as chat templates demand.
func joined(list []chatmodel.Message, more ...chatmodel.Message) []chatmodel.Message {
	for _, m := range more {
		last := len(list) - 1
		switch {
		case m.Role == model.FromTool:
			list = append(list, m)
		case m.Content == "" && len(m.Calls) == 0:
		case last >= 0 && list[last].Role == m.Role:
			m.Content = list[last].Content + "\n\n" + m.Content
			list[last] = m
		default:
			list = append(list, m)
		}
	}
	return list
}

func sizeOf(messages []chatmodel.Message) (size int) {
	for _, m := range messages {
		size += len(m.Content) + len(m.Reasoning)
		for _, call := range m.Calls {
			size += len(call.Function.Arguments)
		}
	}
	return max(size, 1)
}

// understand finds the meaning of what a reply answers.
func (w *writer) understand(ctx context.Context) (meaning.Query, error) {
	return w.meaning.UnderstandLazily(ctx, w.namespace, func() (subject string, err error) {
		err = w.store.ReadFor(ctx, w.principal, func(tx *db.Tx) error {
			p, err := readPrompt(tx, w.namespace, w.ref, w.turn.Reply.Replaces, meaning.Query{})
			if err == nil {
				subject, err = p.asked.Subject(tx, w.namespace)
			}
			return err
		})
		return subject, err
	})
}
