package db

import (
	"database/sql"
	"errors"
	"slices"

	"github.com/catflap/catflap/db/model"
)

// Turns is Messages with the record of each reply.
func (tx *Tx) Turns(s *model.Session, filter model.MessageFilter) ([]model.Turn, error) {
	messages, err := tx.Messages(s, filter)
	if err != nil || len(messages) == 0 {
		return nil, err
	}
	return tx.withReplies(s, messages...)
}

// TurnPage is Turns, and whether older ones remain. The records of replies count towards the window's bytes.
func (tx *Tx) TurnPage(s *model.Session, filter model.MessageFilter) (turns []model.Turn, older bool, err error) {
	messages, older, err := tx.MessagePage(s, filter)
	if err != nil {
		return nil, false, err
	}
	room := filter.Room()
	for _, message := range slices.Backward(messages) {
		turn := model.Turn{Message: message}
		record := &measuredColumn{scanner: asJSON(&turn.Reply)}
		err := tx.each([]any{record}, func() error { return nil },
			`SELECT record FROM replies WHERE message_seq = ?`, message.Seq)
		if err != nil {
			return nil, false, err
		}
		if !room.Take(len(message.Content) + len(message.Meta) + record.size) {
			older = true
			break
		}
		turns = append(turns, turn)
	}
	slices.Reverse(turns)
	return turns, older, nil
}

// Turn finds one message of a chat, with its record if it is a reply.
func (tx *Tx) Turn(s *model.Session, id string) (model.Turn, error) {
	message, err := tx.Message(s, id)
	if err != nil {
		return model.Turn{}, err
	}
	turns, err := tx.withReplies(s, message)
	return turns[0], err
}

func (tx *Tx) withReplies(s *model.Session, messages ...model.Message) ([]model.Turn, error) {
	var seq int64
	var reply *model.Reply
	replies := map[int64]*model.Reply{}
	err := tx.each([]any{&seq, asJSON(&reply)}, func() error {
		replies[seq] = reply
		reply = nil
		return nil
	}, `SELECT message_seq, record FROM replies WHERE session_seq = ? AND message_seq BETWEEN ? AND ?`,
		s.Seq, messages[0].Seq, messages[len(messages)-1].Seq)
	turns := make([]model.Turn, len(messages))
	for i, message := range messages {
		turns[i] = model.Turn{Message: message, Reply: replies[message.Seq]}
	}
	return turns, err
}

// LatestReply returns a chat's last reply, or a zero Turn when it has none.
func (tx *Tx) LatestReply(s *model.Session) (model.Turn, error) {
	id, err := one(tx, column[string], `SELECT id FROM messages
		WHERE seq = (SELECT max(message_seq) FROM replies WHERE session_seq = ?)`, s.Seq)
	if errors.Is(err, sql.ErrNoRows) {
		return model.Turn{}, nil
	}
	if err != nil {
		return model.Turn{}, err
	}
	return tx.Turn(s, id)
}

// SaveReply stores the record of a turn whose message was read or added.
func (tx *Tx) SaveReply(s *model.Session, turn *model.Turn) error {
	return tx.exec(`INSERT INTO replies (message_seq, session_seq, record) VALUES (?, ?, ?)
		ON CONFLICT (message_seq) DO UPDATE SET record = excluded.record`, turn.Seq, s.Seq, asJSON(turn.Reply))
}

// MessagesAfter counts the messages of a chat that are newer than one, system messages included.
func (tx *Tx) MessagesAfter(s *model.Session, m *model.Message) (int, error) {
	return one(tx, column[int], `SELECT count(*) FROM messages WHERE session_seq = ? AND seq > ?`, s.Seq, m.Seq)
}
