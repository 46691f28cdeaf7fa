package db

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
)

func sessionSummaryCells(s *model.SessionSummary) []cell {
	return []cell{
		stored("name", &s.Name), stored("type", &s.Type), stored("mode", &s.Mode),
		stored("user_name", &s.UserName), stored("character_id", optional{&s.CharacterID}),
		stored("archived", &s.Archived), stored("tags", asJSON(&s.Tags)),
		computed("message_count", &s.MessageCount), computed("last_message_at", &s.LastMessageAt),
	}
}

const (
	followedName = `coalesce(nullif(sender_name, ''),
		(SELECT c.name FROM characters c WHERE c.namespace = sessions.namespace AND c.id = character_id), '')`
	// activeAt is spelled as in the index sessions_by_activity. A union can be ordered only by what it selects.
	activeAt = `CASE WHEN last_message_at = 0 THEN created_at ELSE last_message_at END AS active_at`
)

func listedSessionCells(s *model.SessionSummary) []cell {
	return append(sessionSummaryCells(s), computed(followedName, &s.SenderName), computed(activeAt, new(model.Time)))
}

var (
	sessionSummaries = newTable("sessions", model.Kind("session"), "namespace", listedSessionCells).personal()
	sessions         = newTable("sessions", model.Kind("session"), "namespace", func(s *model.Session) []cell {
		return append(sessionSummaryCells(&s.SessionSummary), stored("sender_name", &s.SenderName),
			stored("system_prompt", &s.SystemPrompt), stored("scenario", &s.Scenario))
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
	s, err := sessions.get(tx, namespace, id)
	if err != nil {
		return s, err
	}
	card, err := tx.followedCard(&s)
	s.Follow(&card)
	return s, err
}

// followedCard reads the part of its card that a chat follows, which is empty when it has no character.
func (tx *Tx) followedCard(s *model.Session) (model.Character, error) {
	if s.CharacterID == "" {
		return model.Character{}, nil
	}
	card, err := one(tx, func(c *model.Character) []any { return []any{&c.Name, &c.SystemPrompt, &c.Scenario} },
		`SELECT name, system_prompt, scenario FROM characters WHERE namespace = ? AND id = ?`,
		s.Namespace, s.CharacterID)
	return card, orMissing(err, characters.kind, s.CharacterID)
}

// SaveSession creates or replaces a chat. Its messages stay.
func (tx *Tx) SaveSession(s *model.Session) error {
	card, err := tx.followedCard(s)
	if err != nil {
		return model.Within("character_id", err)
	}
	s.Type = cmp.Or(s.Type, "web")
	s.Mode = cmp.Or(s.Mode, model.ModeCharacter)
	*s = s.Own(&card)
	err = sessions.save(tx, s.Namespace, s)
	s.Follow(&card)
	return err
}

// DeleteSession removes a chat with its messages.
func (tx *Tx) DeleteSession(s *model.Session) error {
	if err := tx.ClearMessages(s); err != nil {
		return err
	}
	return sessions.removeRecord(tx, &s.Record)
}
