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

const maxHistory = 500

// prompt is what a model is told: the built context, and the end of the chat.
type prompt struct {
	asked    agent.BuildContext
	material *agent.Material
	history  []model.Turn
	// hasOlder is set when the chat goes back further than history.
	hasOlder bool
	// limit, unless zero, is the tokens that are left after the endpoint refused more.
	limit int
	// context, sentTurns and sentTokens are what fit chose for the latest request.
	context               agent.Context
	sentTurns, sentTokens int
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
	p := &prompt{asked: agent.BuildContext{SessionID: session.ID, Before: before}}
	p.material, err = p.asked.Understanding(subject).Gather(tx, namespace)
	if err != nil {
		return nil, err
	}
	filter := model.MessageFilter{Window: model.PageAt(0, maxHistory), Before: before}
	p.history, p.hasOlder, err = tx.TurnPage(&session, filter)
	p.history = withoutEarlierTries(p.history)
	// An imported tool message has no call that it could answer.
	p.history = slices.DeleteFunc(
		p.history,
		func(turn model.Turn) bool { return turn.Role == model.FromTool || isEmpty(&turn) },
	)
	return p, err
}

// messages is the request for the next step of a reply, once the prompt has been fitted.
func (p *prompt) messages(reply *model.Turn, modelName string, withTools bool) (list []chatmodel.Message) {
	list = joined(list, chatmodel.Message{Role: model.FromSystem, Content: p.context.Prompt})
	for _, turn := range p.history[len(p.history)-p.sentTurns:] {
		list = joined(list, messagesOf(&turn, modelName, withTools)...)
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
