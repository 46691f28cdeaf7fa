package chat

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
)

const (
	// maxSteps is how many answers of a model one reply may take.
	maxSteps = 10
	// A rate limit is waited out up to maxRetries times: for briefWait while another model could
	// answer instead, and otherwise for longWait.
	maxRetries = 2
	briefWait  = 5 * time.Second
	longWait   = time.Minute
)

var errEmpty = model.Problemf("chat.model_empty", "the model's answer was empty")

// work makes the calls that are due and asks a model, in turn, and returns the state that this ends in.
func (w *writer) work(ctx context.Context) (model.ReplyState, error) {
	subject, err := w.understand(ctx)
	if err != nil {
		return "", err
	}
	var p *prompt
	var models []model.AIModel
	err = w.store.ReadFor(ctx, w.principal, func(tx *db.Tx) (err error) {
		models, err = tx.ActiveModels(w.namespace, model.PurposeChat)
		if err == nil {
			p, err = readPrompt(tx, w.namespace, w.ref, w.turn.Reply.Replaces, subject)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	for {
		asking, err := w.useTools(ctx)
		if asking || err != nil {
			return model.ReplyAsking, err
		}
		if len(models) == 0 {
			return "", errNoModel
		}
		answer, err := w.askWithFallback(ctx, &models, p)
		switch {
		case err != nil:
			return model.ReplyFailed, nil //nolint:nilerr // It is among the reply's failures.
		case answer.Finish == chatmodel.FinishLength:
			return model.ReplyTooLong, nil
		case answer.Finish == chatmodel.FinishFiltered:
			return model.ReplyFiltered, nil
		case len(answer.Calls) == 0:
			return model.ReplyDone, nil
		}
		w.change(func(r *model.Reply) {
			step := r.LastStep()
			step.Text = w.turn.Content
			w.turn.Content = ""
			for _, call := range answer.Calls {
				id := model.NewID()
				step.Calls = append(step.Calls, model.ToolUse{
					ID: id, ModelID: cmp.Or(call.ID, id), Tool: w.tools.nameOf(call.Name),
					Arguments: cmp.Or(string(call.Arguments), "{}"), State: model.UseQueued, Opaque: call.Opaque,
				})
			}
		})
		if len(w.turn.Reply.Steps) >= maxSteps {
			return model.ReplyOutOfSteps, nil
		}
	}
}

// askWithFallback asks each model until one begins to answer. Those that fail are dropped from the list.
func (w *writer) askWithFallback(ctx context.Context, models *[]model.AIModel, p *prompt) (*chatmodel.Answer, error) {
	for {
		m := &(*models)[0]
		maxWait := briefWait
		if len(*models) == 1 {
			maxWait = longWait
		}
		answer, err := w.askWithRetries(ctx, m, p, maxWait)
		if err == nil || ctx.Err() != nil {
			return answer, err
		}
		w.noteFailure(m.Name, err)
		if answer.Started() || len(*models) == 1 {
			return answer, err
		}
		*models = (*models)[1:]
		p.limit = 0
	}
}

// askWithRetries asks one model, again after a rate limit, and with a shorter prompt if that did not fit.
func (w *writer) askWithRetries(
	ctx context.Context,
	m *model.AIModel,
	p *prompt,
	maxWait time.Duration,
) (*chatmodel.Answer, error) {
	for retries := 0; ; {
		answer, err := w.ask(ctx, m, p)
		refusal, ok := errors.AsType[*chatmodel.Error](err)
		switch {
		case !ok || answer.Started() || ctx.Err() != nil:
			return answer, err
		case refusal.RetryAfter != nil && *refusal.RetryAfter <= maxWait && retries < maxRetries:
			retries++
			w.change(func(r *model.Reply) { r.RetryAt = model.Now().Add(*refusal.RetryAfter) })
			select {
			case <-time.After(*refusal.RetryAfter):
			case <-ctx.Done():
			}
			w.change(func(r *model.Reply) { r.RetryAt = 0 })
		case !refusal.Overflow() || !p.shorten():
			return answer, err
		}
	}
}

// ask makes one request, which is a step of the reply if anything comes of it.
func (w *writer) ask(ctx context.Context, m *model.AIModel, p *prompt) (*chatmodel.Answer, error) {
	endpoint, err := w.endpoint(m)
	if err != nil {
		return new(chatmodel.Answer), err
	}
	request := chatmodel.RequestFor(m)
	request.Tools = w.tools.offered
	request.Quirks = w.quirks.of(m, len(request.Tools) > 0)
	if err := p.fit(m, &w.turn, request.Tools); err != nil {
		return new(chatmodel.Answer), err
	}
	request.Messages = p.messages(&w.turn, m.Name, len(request.Tools) > 0)
	w.change(func(r *model.Reply) {
		p.describe(r)
		r.Steps = append(r.Steps, model.Step{Model: m.Name})
	})
	answer, err := endpoint.Complete(ctx, request, func(answer *chatmodel.Answer) {
		w.change(func(r *model.Reply) {
			step := r.LastStep()
			w.turn.Content = answer.Text.String()
			step.Reasoning = answer.Reasoning.String()
			step.EchoReasoning = answer.EchoReasoning
		})
	})
	if err == nil && isBlank(answer.Text.String()) && len(answer.Calls) == 0 &&
		answer.Finish != chatmodel.FinishLength && answer.Finish != chatmodel.FinishFiltered {
		err = errEmpty
	}
	w.change(func(r *model.Reply) {
		if answer.Accepted {
			used := usageOf(m, answer)
			step := r.LastStep()
			step.Usage = used.Usage
			step.Opaque = answer.Opaque()
			step.Refused = answer.Refused
			w.unsavedUsage = append(w.unsavedUsage, used)
		}
		if err != nil && !answer.Started() {
			r.Steps = r.Steps[:len(r.Steps)-1]
		}
	})
	return answer, err
}

// usageOf is one request, with the tokens that the endpoint reported, or with unknown ones.
func usageOf(m *model.AIModel, answer *chatmodel.Answer) model.DailyUsage {
	used := model.Usage{Requests: 1, UnknownRequests: 1}
	u := answer.Usage
	if u != nil {
		used = model.Usage{
			Requests:     1,
			InputTokens:  u.Input,
			OutputTokens: u.Output,
			TotalTokens:  u.Input + u.Output,
			Cost:         m.Cost(u.Input, u.Output),
		}
	}
	return model.DailyUsage{Model: m.Model, Day: model.Now().Day(), Usage: used}
}
