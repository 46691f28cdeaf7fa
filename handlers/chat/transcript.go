package chat

import (
	"context"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/op"
)

const (
	turnsOnAPage = 50
	// longestWait is short enough for any proxy, and for a shutdown.
	longestWait = 2 * time.Second
)

type GetTranscript struct {
	agent.SessionRef
	Page int    `json:"page,omitzero" jsonschema:"minimum=1,maximum=10000000,default=1" doc:"Pages hold 50 messages, and count back from the newest."`
	Skip int    `json:"skip,omitzero" jsonschema:"minimum=0,maximum=49" doc:"Long messages end a page early; next_skip leads to the rest of it."`
	At   string `json:"at,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"The id of a message, whose page is given instead."`
}

type Transcript struct {
	Session  model.Session `json:"session"`
	Turns    []model.Turn  `json:"messages"`
	Page     int           `json:"page"`
	Skip     int           `json:"skip,omitzero"`
	NextSkip int           `json:"next_skip,omitzero"`
	HasOlder bool          `json:"has_older"`
	// Latest is the chat's last reply, on whichever page.
	Latest model.Turn `json:"latest_reply,omitzero"`
	// Model is the name of the active chat model, if there is one.
	Model string `json:"active_model"`
}

func (GetTranscript) Spec() op.Spec {
	return op.Spec{
		Name: "chat_get_transcript", Scope: model.WebRead, Effect: op.Reads,
		Description: "Get a page of a chat, with each reply's state, calls, usage and sources.",
	}
}

func (in GetTranscript) Run(ctx context.Context, s *Service, r *op.Request) (out Transcript, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		out.Session, err = tx.Session(r.Namespace(), in.SessionID)
		if err != nil {
			return err
		}
		if err := in.readPage(tx, &out); err != nil {
			return err
		}
		out.Latest, err = tx.LatestReply(&out.Session)
		if err != nil {
			return err
		}
		models, err := tx.ActiveModels(r.Namespace(), model.PurposeChat)
		if len(models) > 0 {
			out.Model = models[0].Name
		}
		return err
	})
	s.refresh(&out.Latest)
	for i := range out.Turns {
		if out.Turns[i].ID == out.Latest.ID {
			out.Turns[i] = out.Latest
		} else {
			s.refresh(&out.Turns[i])
		}
	}
	return out, err
}

func (in GetTranscript) readPage(tx *db.Tx, out *Transcript) error {
	if in.At == "" {
		return out.read(tx, in.Page, in.Skip)
	}
	message, err := tx.Message(&out.Session, in.At)
	if err != nil {
		return err
	}
	newer, err := tx.MessagesAfter(&out.Session, &message)
	if err != nil {
		return err
	}
	page := newer/turnsOnAPage + 1
	place := newer % turnsOnAPage
	if err := out.read(tx, page, 0); err != nil || len(out.Turns) > place {
		return err
	}
	return out.read(tx, page, place)
}

func (t *Transcript) read(tx *db.Tx, page, skip int) (err error) {
	window := model.PageAt((page-1)*turnsOnAPage+skip, turnsOnAPage-skip)
	t.Turns, t.HasOlder, err = tx.TurnPage(&t.Session, model.MessageFilter{Window: window, WithSystem: true})
	t.Page = page
	t.Skip = skip
	t.NextSkip = 0
	if t.HasOlder && len(t.Turns) < window.Limit {
		t.NextSkip = skip + len(t.Turns)
	}
	return err
}

type GetTurn struct {
	agent.MessageRef
	After int64 `json:"after,omitzero" jsonschema:"minimum=0" doc:"Wait up to 2 s for a reply that is being written to pass this version."`
}

func (GetTurn) Spec() op.Spec {
	return op.Spec{
		Name:        "chat_get_message",
		Scope:       model.WebRead,
		Effect:      op.Reads,
		Description: "Get one message, or follow a reply as it is written.",
	}
}

func (in GetTurn) Run(ctx context.Context, s *Service, r *op.Request) (Written, error) {
	turn, err := s.watch(ctx, r, in.MessageRef, in.After, time.After(longestWait))
	return Written{Turn: turn}, err
}
