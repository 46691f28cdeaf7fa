package chat

import (
	"context"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/op"
)

var errNoModel = model.Errorf(model.Conflict, "chat.no_model", "no chat model is enabled; add one under Models")

// Written is a reply as it stands.
type Written struct {
	Turn model.Turn `json:"message,omitzero"`
	// Problem is set in place of Turn when the person's message was stored and no model can answer it.
	Problem string `json:"problem,omitzero"`
}

// ReplyOptions says how a reply is to be written.
type ReplyOptions struct {
	Server string `json:"server,omitzero" jsonschema:"maxLength=200" doc:"For a chat in agent mode: the key of the server whose tools the model may call."`
	// Detach returns at once, while the reply goes on.
	Detach bool `json:"-"`
}

type Reply struct {
	agent.SessionRef
	Content string `json:"content,omitzero" doc:"Your message. Leave it out to have the chat's last one answered."`
	ReplyOptions
}

func (Reply) Spec() op.Spec {
	return personOnlySpec(
		op.Adds,
		"chat_reply",
		"Have the active chat model reply in a chat. Returns when it is done, or asks to approve a call.",
	)
}

func (in Reply) Run(ctx context.Context, s *Service, r *op.Request) (Written, error) {
	return s.begin(
		ctx,
		r,
		in.SessionID,
		in.ReplyOptions,
		func(tx *db.Tx, session *model.Session, last *model.Turn) (replaces []string, err error) {
			if isEmpty(last) {
				if err := tx.DeleteMessage(session, &last.Message); err != nil {
					return nil, err
				}
				replaces = last.Reply.Replaces
				if isBlank(in.Content) && len(replaces) > 0 {
					return replaces, nil
				}
				*last, err = lastTurn(tx, session)
				if err != nil {
					return nil, err
				}
			}
			if !isBlank(in.Content) {
				sender := session.UserName
				if sender == "" {
					sender = strings.TrimPrefix(r.Caller.Actor, "user:")
				}
				return nil, tx.AddMessage(
					r.Namespace(),
					session.ID,
					&model.Message{Role: model.FromUser, Content: in.Content, Sender: sender, Source: "web"},
				)
			} else if last.Role != model.FromUser {
				return nil, model.Invalid("content", "chat.empty", "must not be empty")
			}
			return nil, nil
		},
	)
}

type Regenerate struct {
	agent.MessageRef
	ReplyOptions
}

func (Regenerate) Spec() op.Spec {
	return personOnlySpec(
		op.Updates,
		"chat_regenerate",
		"Have a chat's last reply written anew. The old one stays until the new one is done. "+
			"Approved calls that ran are kept, and it goes on from them.",
	)
}

func (in Regenerate) Run(ctx context.Context, s *Service, r *op.Request) (Written, error) {
	return s.begin(
		ctx,
		r,
		in.SessionID,
		in.ReplyOptions,
		func(tx *db.Tx, session *model.Session, last *model.Turn) (replaces []string, err error) {
			if last.ID != in.MessageID || last.Role != model.FromAssistant {
				return nil, model.Errorf(
					model.Conflict,
					"chat.not_last",
					"only the chat's last reply can be regenerated",
				)
			}
			if last.Reply != nil {
				replaces = slices.Clone(last.Reply.Replaces)
			}
			if isEmpty(last) {
				return replaces, tx.DeleteMessage(session, &last.Message)
			}
			return append(replaces, last.ID), nil
		},
	)
}

// preparation readies a chat for a reply, given its last turn, and returns the ids of the turns to be replaced.
type preparation func(tx *db.Tx, session *model.Session, last *model.Turn) (replaces []string, err error)

func (s *Service) begin(
	ctx context.Context,
	r *op.Request,
	sessionID string,
	options ReplyOptions,
	prepare preparation,
) (Written, error) {
	if err := requirePerson(r); err != nil {
		return Written{}, err
	}
	tools, err := s.openTools(ctx, r.Caller, options.Server)
	if err != nil {
		return Written{}, model.Within("server", err)
	}
	var turn model.Turn
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		session, err := tx.Session(r.Namespace(), sessionID)
		if err != nil {
			return "", err
		} else if options.Server != "" && session.Mode != model.ModeAgent {
			return "", model.Invalid("server", "chat.needs_agent_mode", "is only for a chat in agent mode")
		} else if err := s.closeLatest(tx, &session); err != nil {
			return "", err
		}
		last, err := lastTurn(tx, &session)
		if err != nil {
			return "", err
		}
		replaces, err := prepare(tx, &session, &last)
		if err != nil {
			return "", err
		}
		models, err := tx.ActiveModels(r.Namespace(), model.PurposeChat)
		if err != nil || len(models) == 0 {
			return sessionID, err
		}
		turn = model.Turn{
			Message: model.Message{
				Role:   model.FromAssistant,
				Sender: session.SenderName,
				Source: "web",
				Meta:   cutShort,
			},
			Reply: &model.Reply{
				State:    model.ReplyWriting,
				Version:  1,
				AliveAt:  model.Now(),
				Server:   options.Server,
				Replaces: replaces,
			},
		}
		if slices.Contains(replaces, last.ID) {
			turn.Reply.Steps = standingSteps(last.Reply)
		}
		if err := tx.AddMessage(r.Namespace(), sessionID, &turn.Message); err != nil {
			return "", err
		}
		return turn.ID + " in " + sessionID, tx.SaveReply(&session, &turn)
	})
	if err != nil {
		return Written{}, err
	} else if turn.Reply == nil {
		return Written{Problem: errNoModel.Message}, nil
	}
	return s.launch(ctx, r, sessionID, turn, tools, options.Detach)
}

// closeLatest makes way for a new reply. One that is still waiting for approval is stopped.
func (s *Service) closeLatest(tx *db.Tx, session *model.Session) error {
	latest, err := tx.LatestReply(session)
	if err != nil || !latest.Is(model.ReplyWriting, model.ReplyAsking) {
		return err
	}
	s.refresh(&latest)
	if latest.Is(model.ReplyWriting) {
		return model.Errorf(model.Conflict, "chat.busy", "a reply is still being written; wait for it, or stop it")
	} else if latest.Is(model.ReplyAsking) {
		latest.Reply.State = model.ReplyStopped
	}
	return tx.SaveReply(session, &latest)
}

func lastTurn(tx *db.Tx, session *model.Session) (model.Turn, error) {
	turns, err := tx.Turns(session, model.MessageFilter{Window: model.Window{Limit: 1}})
	if len(turns) == 0 {
		return model.Turn{}, err
	}
	return turns[0], err
}

// isEmpty reports whether a turn is a reply of which nothing came, and so is not worth keeping.
func isEmpty(turn *model.Turn) bool {
	return turn.Reply != nil && turn.Content == "" &&
		!slices.ContainsFunc(turn.Reply.Steps, func(step model.Step) bool { return len(step.Calls) > 0 })
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
