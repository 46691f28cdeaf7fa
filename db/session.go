package db

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
)

func sessionSummaryCells(s *model.SessionSummary) []cell {
	return []cell{
		stored("name", &s.Name), stored("type", &s.Type), stored("mode", &s.Mode),
		stored("sender_name", &s.SenderName), stored("user_name", &s.UserName), stored("character_id",
			optional{&s.CharacterID}),
		stored("archived", &s.Archived), stored("tags", asJSON(&s.Tags)),
		computed("message_count", &s.MessageCount), computed("last_message_at", &s.LastMessageAt),
	}
}

var (
	sessionSummaries = newTable("sessions", model.Kind("session"), "namespace", sessionSummaryCells).personal()
	sessions         = newTable("sessions", model.Kind("session"), "namespace", func(s *model.Session) []cell {
		return append(sessionSummaryCells(&s.SessionSummary), stored("system_prompt", &s.SystemPrompt),
			stored("scenario", &s.Scenario))
	}).personal()
)

// Sessions returns a page of a namespace's chats, and their number.
func (tx *Tx) Sessions(
	namespace string, filter model.SessionFilter, listing model.Listing,
) ([]model.SessionSummary, int, error) {
	match := matching("name", listing).equal("character_id", filter.CharacterID).tagged(filter.Tag)
	// A literal, because a parameter would keep the partial index from being used.
	const archived, current = "archived = 1", "archived = 0"
	switch {
	case filter.Archived == nil:
	case *filter.Archived:
		match.and(archived)
	case match.sql == "":
		return sessionSummaries.listMost(tx, namespace, match.and(current), new(conditions).and(archived), listing)
	default:
		match.and(current)
	}
	return sessionSummaries.list(tx, namespace, match, listing)
}

// Session finds one chat.
func (tx *Tx) Session(namespace, id string) (model.Session, error) {
	return sessions.get(tx, namespace, id)
}

// SaveSession creates or replaces a chat. Its messages stay.
func (tx *Tx) SaveSession(s *model.Session) error {
	if s.CharacterID != "" {
		if _, err := tx.characterSeq(s.Namespace, s.CharacterID); err != nil {
			return model.Within("character_id", err)
		}
	}
	s.Type = cmp.Or(s.Type, "web")
	s.Mode = cmp.Or(s.Mode, model.ModeCharacter)
	return sessions.save(tx, s.Namespace, s)
}

// DeleteSession removes a chat with its messages.
func (tx *Tx) DeleteSession(s *model.Session) error {
	if err := tx.ClearMessages(s); err != nil {
		return err
	}
	return sessions.removeRecord(tx, &s.Record)
}
