package agent

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// MessageRef names a message.
type MessageRef struct {
	MessageID string `json:"message_id" jsonschema:"required,pattern=^[a-zA-Z0-9_-]{1\\,128}$"`
	SessionRef
}

// subject starts with the message's id, which ascends, so that a batch of writes shares one page of the trail's index.
func (ref MessageRef) subject() string { return ref.MessageID + " in " + ref.SessionID }

type SendMessage struct {
	SessionRef
	Content string            `json:"content" jsonschema:"required,minLength=1"`
	Sender  string            `json:"sender,omitzero" jsonschema:"maxLength=500,default=mcp_user"`
	Role    model.MessageRole `json:"role,omitzero" jsonschema:"enum=user,enum=assistant,enum=system,default=user" doc:"Use assistant to store a reply of your own."`
}

func (SendMessage) Spec() op.Spec {
	return writes(op.Adds, "web_send_message",
		"Append a message to a chat session. It is only stored: no model is asked for a reply.")
}

func (in SendMessage) Run(ctx context.Context, _ *Service, r *op.Request) (MessageRef, error) {
	message := model.Message{Role: in.Role, Content: in.Content, Sender: in.Sender, Source: "mcp"}
	if in.Role != model.FromUser && in.Sender == model.UnnamedSender {
		message.Sender = "" // The default names a user, and would sign a character's reply.
	}
	if r.Caller.Door == model.DoorConsole {
		message.Source = "web"
	}
	analyzed := db.AnalyzeMessage(&message)
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		err := tx.AddAnalyzedMessage(r.Namespace(), in.SessionID, &message, analyzed)
		return MessageRef{message.ID, in.SessionRef}.subject(), err
	})
	return MessageRef{message.ID, in.SessionRef}, err
}

type GetMessages struct {
	SessionRef
	Limit         int    `json:"limit,omitzero" jsonschema:"minimum=1,maximum=10000,default=50"`
	Offset        int    `json:"offset,omitzero" jsonschema:"minimum=0" doc:"How many of the newest messages to skip."`
	Before        string `json:"before,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"Only messages older than the one with this id."`
	IncludeSystem bool   `json:"include_system,omitzero" doc:"Show system messages too. total never counts them."`
}

type MessageList struct {
	Page
	Messages []model.Message `json:"messages"`
}

func (GetMessages) Spec() op.Spec {
	return reads("web_get_messages",
		"Get the last messages of a chat session, oldest first. next_offset leads to older ones.")
}

func (in GetMessages) Run(ctx context.Context, _ *Service, r *op.Request) (out MessageList, err error) {
	filter := model.MessageFilter{
		Window: model.PageAt(in.Offset, in.Limit), Before: in.Before, WithSystem: in.IncludeSystem,
	}
	var older bool
	session, err := view(ctx, r, (*db.Tx).Session, in.SessionID, func(tx *db.Tx, session *model.Session) (err error) {
		out.Messages, older, err = tx.MessagePage(session, filter)
		return err
	})
	if older {
		out.NextOffset = in.Offset + len(out.Messages)
	}
	out.Count = len(out.Messages)
	out.Total = session.MessageCount
	return out, err
}

// change runs fn on the message, as an audited write.
func (ref MessageRef) change(
	ctx context.Context, r *op.Request, fn func(*db.Tx, *model.Session, *model.Message) error,
) (MessageRef, error) {
	return ref, r.Write(ctx, func(tx *db.Tx) (string, error) {
		session, err := tx.Session(r.Namespace(), ref.SessionID)
		if err != nil {
			return "", err
		}
		message, err := tx.Message(&session, ref.MessageID)
		if err != nil {
			return "", err
		}
		return ref.subject(), fn(tx, &session, &message)
	})
}

type UpdateMessage struct {
	MessageRef
	Content string  `json:"content" jsonschema:"required,minLength=1"`
	Seen    op.Seen `json:"-"`
}

func (UpdateMessage) Spec() op.Spec {
	return writes(op.Updates, "web_update_message", "Replace the text of a stored message.")
}

func (in UpdateMessage) Run(ctx context.Context, _ *Service, r *op.Request) (MessageRef, error) {
	return in.change(ctx, r, func(tx *db.Tx, session *model.Session, message *model.Message) error {
		if err := in.Seen.Check("message", op.SeenAs(message.Content)); err != nil {
			return err
		}
		message.Content = in.Content
		return tx.UpdateMessage(session, message)
	})
}

type DeleteMessage struct{ MessageRef }

func (DeleteMessage) Spec() op.Spec {
	return writes(op.Deletes, "web_delete_message", "Delete one message of a chat session, for good.")
}

func (in DeleteMessage) Run(ctx context.Context, _ *Service, r *op.Request) (MessageRef, error) {
	return in.change(ctx, r, (*db.Tx).DeleteMessage)
}
