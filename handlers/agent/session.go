package agent

import (
	"cmp"
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// SessionRef names a chat.
type SessionRef struct {
	SessionID string `json:"session_id" jsonschema:"required,pattern=^[a-zA-Z0-9_-]{1\\,128}$"`
}

type ListSessions struct {
	CharacterID string `json:"character_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"Only this character's chats."`
	Tag         string `json:"tag,omitzero" jsonschema:"maxLength=200"`
	Archived    *bool  `json:"archived,omitzero" doc:"Only archived chats, or only the others."`
	// ByActivity puts first the chat with the latest message.
	ByActivity bool `json:"-"`
	Paging
}

type SessionList struct {
	Page
	Sessions []model.SessionSummary `json:"sessions"`
}

func (ListSessions) Spec() op.Spec {
	return reads("web_list_sessions", "List chat sessions in creation order, without their messages.")
}

func (in ListSessions) Run(ctx context.Context, _ *Service, r *op.Request) (SessionList, error) {
	return op.Get(ctx, r, func(tx *db.Tx) (SessionList, error) {
		filter := model.SessionFilter{CharacterID: in.CharacterID, Tag: in.Tag, Archived: in.Archived}
		listing := in.listing()
		listing.ByActivity = in.ByActivity
		list, total, err := tx.Sessions(r.Namespace(), filter, listing)
		return SessionList{pageOf(in.Offset, len(list), total), list}, err
	})
}

type GetSession struct{ SessionRef }

type SessionResult struct {
	Session SessionDetail `json:"session"`
	// NextOffset is set when long messages left room for fewer than usual. web_get_messages takes it.
	NextOffset int `json:"next_offset,omitzero"`
}

type SessionDetail struct {
	model.Session
	Messages []model.Message `json:"messages"`
}

func (GetSession) Spec() op.Spec {
	return reads("web_get_session",
		"Get a chat session with its prompt and its last 20 messages. For more, use web_get_messages.")
}

func (in GetSession) Run(ctx context.Context, _ *Service, r *op.Request) (out SessionResult, err error) {
	const shown = 20
	out.Session.Session, err = view(ctx, r, (*db.Tx).Session, in.SessionID, func(tx *db.Tx, s *model.Session) error {
		messages, older, err := tx.MessagePage(s, model.MessageFilter{Window: model.PageAt(0, shown)})
		out.Session.Messages = messages
		if older && len(messages) < shown {
			out.NextOffset = len(messages)
		}
		return err
	})
	return out, err
}

type CreateSession struct {
	Name         string            `json:"name,omitzero" jsonschema:"maxLength=500" doc:"Made up when empty."`
	SessionMode  model.SessionMode `json:"session_mode,omitzero" jsonschema:"enum=character,enum=agent,default=character"`
	SenderName   string            `json:"sender_name,omitzero" jsonschema:"maxLength=500" doc:"Who answers: the character's name."`
	SystemPrompt string            `json:"system_prompt,omitzero"`
	FirstMessage string            `json:"first_message,omitzero" doc:"Becomes the first assistant message."`
	CharacterID  string            `json:"character_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"The fields left empty follow the character's card."`
	Greeting     int               `json:"greeting,omitzero" jsonschema:"minimum=0" doc:"Open with this one of the card's alternate_greetings, counted from 1."`
	UserName     string            `json:"user_name,omitzero" jsonschema:"maxLength=500" doc:"What {{user}} stands for."`
	Scenario     string            `json:"scenario,omitzero"`
	Tags         List              `json:"tags,omitzero" doc:"Comma-separated, or an array."`
	Sharing
	// NamePrefix starts a name that is made up, in the caller's language.
	NamePrefix string `json:"-"`
}

type SessionSaved struct {
	SessionRef
	Name string `json:"name"`
}

func (CreateSession) Spec() op.Spec {
	return writes(op.Adds, "web_create_session", "Start a chat session, optionally with a character.")
}

func (in CreateSession) Run(ctx context.Context, _ *Service, r *op.Request) (SessionSaved, error) {
	var session model.Session
	session.Namespace = r.Namespace()
	session.ID = model.NewID()
	session.Name = in.Name
	if isBlank(in.Name) {
		// The start of an id is a time, shared by its neighbours.
		session.Name = cmp.Or(in.NamePrefix, "Chat") + " " + session.ID[len(session.ID)-8:]
	}
	session.Mode = in.SessionMode
	session.CharacterID = in.CharacterID
	session.UserName = in.UserName
	session.Tags = in.Tags
	session.SenderName = in.SenderName
	session.SystemPrompt = in.SystemPrompt
	session.Scenario = in.Scenario
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		tx = in.creator(tx)
		card, err := cardOrNone(tx, r.Namespace(), in.CharacterID)
		if err != nil {
			return "", err
		}
		greetings := card.Greetings()
		if in.Greeting >= len(greetings) {
			return "", model.Invalid("greeting", "agent.no_such_greeting",
				"should be at most %d, the number of the card's other greetings", len(greetings)-1)
		}
		if err := tx.SaveSession(&session); err != nil {
			return "", err
		}
		greeting := cmp.Or(in.FirstMessage, castOf(&session, &card, "").Fill(greetings[in.Greeting]))
		if greeting == "" {
			return session.ID, nil
		}
		return session.ID, tx.AddMessage(r.Namespace(), session.ID,
			&model.Message{Role: model.FromAssistant, Content: greeting, Sender: session.SenderName})
	})
	return SessionSaved{SessionRef{session.ID}, session.Name}, err
}

func cardOrNone(tx *db.Tx, namespace, id string) (model.Character, error) {
	if id == "" {
		return model.Character{}, nil
	}
	card, err := tx.Character(namespace, id)
	return card, model.Within("character_id", err)
}

type UpdateSession struct {
	SessionRef
	Name         *string            `json:"name,omitzero" jsonschema:"minLength=1,maxLength=500"`
	Tags         List               `json:"tags,omitzero" doc:"Comma-separated, or an array."`
	Archived     *bool              `json:"archived,omitzero"`
	SessionMode  *model.SessionMode `json:"session_mode,omitzero" jsonschema:"enum=character,enum=agent"`
	SenderName   *string            `json:"sender_name,omitzero" jsonschema:"maxLength=500"`
	UserName     *string            `json:"user_name,omitzero" jsonschema:"maxLength=500"`
	CharacterID  *string            `json:"character_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$"`
	SystemPrompt *string            `json:"system_prompt,omitzero"`
	Scenario     *string            `json:"scenario,omitzero"`
	Sharing
	Edit
}

func (UpdateSession) Spec() op.Spec {
	return writes(op.Updates, "web_update_session", "Rename, tag, archive or otherwise change a chat session."+
		onlyGiven)
}

func (in UpdateSession) Run(ctx context.Context, _ *Service, r *op.Request) (SessionSaved, error) {
	saved, err := change(ctx, r, (*db.Tx).Session, in.SessionID, func(tx *db.Tx, session *model.Session) error {
		before := *session
		op.Assign(&session.Name, in.Name)
		in.Tags.assignTo(&session.Tags)
		op.Assign(&session.Archived, in.Archived)
		op.Assign(&session.Mode, in.SessionMode)
		op.Assign(&session.SenderName, in.SenderName)
		op.Assign(&session.UserName, in.UserName)
		op.Assign(&session.CharacterID, in.CharacterID)
		op.Assign(&session.SystemPrompt, in.SystemPrompt)
		op.Assign(&session.Scenario, in.Scenario)
		if err := in.leaveCard(tx, &before, session); err != nil {
			return err
		}
		if err := filledIfGiven("name", in.Name); err != nil {
			return err
		}
		if err := in.begin(model.Kind("session"), &session.Record); err != nil {
			return err
		}
		if err := tx.SaveSession(session); err != nil || !in.Shared {
			return err
		}
		return tx.ShareSession(session)
	})
	return SessionSaved{in.SessionRef, saved.Name}, err
}

// leaveCard drops what a chat had from its former character, if it is given another.
func (in UpdateSession) leaveCard(tx *db.Tx, before, session *model.Session) error {
	if session.CharacterID == before.CharacterID {
		return nil
	}
	if before.CharacterID == "" && in.SenderName == nil {
		session.SenderName = "" // It may be that of a character who was deleted.
	}
	former, err := cardOrNone(tx, before.Namespace, before.CharacterID)
	*session = session.Own(&former)
	return err
}

type DeleteSession struct{ SessionRef }

func (DeleteSession) Spec() op.Spec {
	return writes(op.Deletes, "web_delete_session",
		"Delete a chat session and all its messages, for good. To hide it instead, archive it with web_update_session.")
}

func (in DeleteSession) Run(ctx context.Context, _ *Service, r *op.Request) (SessionRef, error) {
	_, err := change(ctx, r, (*db.Tx).Session, in.SessionID, (*db.Tx).DeleteSession)
	return in.SessionRef, err
}
