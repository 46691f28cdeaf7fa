package db

import (
	"cmp"
	"math"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

const messageColumns = `seq, id, created_at, role, sender, source, content, meta`

func messageFields(m *model.Message) []any {
	return []any{&m.Seq, &m.ID, &m.Timestamp, &m.Role, &m.Sender, &m.Source, &m.Content, rawColumn{&m.Meta}}
}

// Messages returns the last messages of a chat, oldest first.
func (tx *Tx) Messages(s *model.Session, filter model.MessageFilter) ([]model.Message, error) {
	list, _, err := tx.lastMessages(s, filter)
	return list, err
}

// MessagePage is Messages, and whether older ones remain.
func (tx *Tx) MessagePage(s *model.Session, filter model.MessageFilter) ([]model.Message, bool, error) {
	wanted := filter.Limit
	filter.Limit++
	list, cut, err := tx.lastMessages(s, filter)
	if len(list) > wanted {
		return list[1:], true, err
	}
	return list, cut, err
}

func (tx *Tx) lastMessages(s *model.Session, filter model.MessageFilter) (list []model.Message, cut bool, err error) {
	below := int64(math.MaxInt64)
	if filter.Before != "" {
		before, err := tx.Message(s, filter.Before)
		if err != nil {
			return nil, false, err
		}
		below = before.Seq
	}
	list, cut, err = windowRows(tx, messageFields, filter.Window, `SELECT `+messageColumns+` FROM messages
		WHERE session_seq = ? AND seq < ? AND (? OR role <> 'system') ORDER BY seq DESC`,
		s.Seq, below, filter.WithSystem)
	slices.Reverse(list)
	return list, cut, err
}

// Message finds one message of a chat.
func (tx *Tx) Message(s *model.Session, id string) (model.Message, error) {
	m, err := one(tx, messageFields, `SELECT `+messageColumns+` FROM messages WHERE id = ? AND session_seq = ?`, id,
		s.Seq)
	return m, orMissing(err, model.Kind("message"), id)
}

// AddMessage appends a message to a chat. It fills in an empty ID and a zero Timestamp; an ID
// that is given must be new to the chat.
func (tx *Tx) AddMessage(namespace, sessionID string, m *model.Message) error {
	return tx.AddAnalyzedMessage(namespace, sessionID, m, AnalyzeMessage(m))
}

// AddAnalyzedMessage is AddMessage for a caller that analysed the content before its write.
func (tx *Tx) AddAnalyzedMessage(namespace, sessionID string, m *model.Message, text search.Text) error {
	session, err := sessions.reach(tx, namespace, sessionID)
	if err != nil {
		return err
	}
	if m.ID == "" {
		m.ID = model.NewID()
	} else if !model.ValidID(m.ID) {
		return model.Invalid("id", "db.pattern", "should match pattern '%s'", model.IDPattern)
	}
	m.Timestamp = cmp.Or(m.Timestamp, model.Now())
	m.Seq, err = tx.insert(`INSERT INTO messages (session_seq, id, created_at, role, sender, source, content, meta)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		session.Seq, m.ID, int64(m.Timestamp), string(m.Role), m.Sender, m.Source, m.Content, rawColumn{&m.Meta})
	if err != nil || m.Role == model.FromSystem {
		return err
	}
	attributes := messageAttributes(sessionID, tx.ownerOf(&session))
	if err := tx.IndexNew(Messages, namespace, indexID(m), attributes, text); err != nil {
		return err
	}
	return tx.exec(`UPDATE sessions SET message_count = message_count + 1, last_message_at = ? WHERE seq = ?`,
		int64(m.Timestamp), session.Seq)
}

// UpdateMessage stores the Content and Meta of a message that was read or added.
func (tx *Tx) UpdateMessage(s *model.Session, m *model.Message) error {
	changed, err := tx.change(`UPDATE messages SET content = ?, meta = ? WHERE seq = ? AND id = ? AND session_seq = ?`,
		m.Content, rawColumn{&m.Meta}, m.Seq, m.ID, s.Seq)
	if err != nil || changed == 0 || m.Role == model.FromSystem {
		return err
	}
	attributes := messageAttributes(s.ID, tx.ownerOf(&s.Record))
	return tx.Index(Messages, s.Namespace, indexID(m), attributes, AnalyzeMessage(m))
}

// DeleteMessage removes a message that was read or added.
func (tx *Tx) DeleteMessage(s *model.Session, m *model.Message) error {
	removed, err := tx.change(`DELETE FROM messages WHERE seq = ? AND id = ? AND session_seq = ?`, m.Seq, m.ID, s.Seq)
	if err != nil || removed == 0 || m.Role == model.FromSystem {
		return err
	}
	if err := tx.Unindex(Messages, s.Namespace, indexID(m)); err != nil {
		return err
	}
	s.MessageCount -= int(removed)
	return tx.exec(`UPDATE sessions SET message_count = message_count - ?, last_message_at = coalesce((
		SELECT created_at FROM messages WHERE session_seq = sessions.seq AND role <> 'system'
			ORDER BY seq DESC LIMIT 1), 0)
		WHERE seq = ?`, removed, s.Seq)
}

// ClearMessages removes every message of a saved chat.
func (tx *Tx) ClearMessages(s *model.Session) error {
	if err := tx.exec(`DELETE FROM messages WHERE session_seq = ?`, s.Seq); err != nil {
		return err
	}
	if err := tx.UnindexWhere(Messages, s.Namespace, fieldSession, s.ID); err != nil {
		return err
	}
	s.MessageCount = 0
	s.LastMessageAt = 0
	return tx.exec(`UPDATE sessions SET message_count = 0, last_message_at = 0 WHERE seq = ?`, s.Seq)
}
