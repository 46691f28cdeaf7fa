package db

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

const (
	// spreadHits is how many of the best matches give a share of their score to the turns around them. The share
	// halves with each turn, for spreadTurns.
	spreadHits  = 50
	spreadTurns = 2
	// namedSender multiplies the score of a message whose sender the query names.
	namedSender = 1.5
)

// MessageExcerpt is the part of a message that a search found, with its chat.
type MessageExcerpt struct {
	ID, Sender, Preview    string
	Role                   model.MessageRole
	Timestamp              model.Time
	SessionID, SessionName string
	// Before and After are the turns around it, oldest first.
	Before, After []MessageExcerpt
}

func messageAttributes(sessionID, userID string) Attributes {
	return Attributes{Values: map[Field]string{fieldSession: sessionID, fieldOwner: userID}}
}

// indexID is a message's id in the index; its own is unique only in its chat.
func indexID(m *model.Message) string { return strconv.FormatInt(m.Seq, 10) }

// AnalyzeMessage prepares a message for the index.
func AnalyzeMessage(m *model.Message) search.Text {
	return search.AnalyzeSigned(senderName(m.Sender), m.Content)
}

func senderName(sender string) string {
	if sender == model.UnnamedSender {
		return ""
	}
	return sender
}

// rankedTurn is a message and its score so far.
type rankedTurn struct {
	search.Hit
	seq    int64
	sender string
}

// SearchMessages finds the messages that best match a query: in one chat, or in all when sessionID is empty. Each
// comes with some turns around it. It holds only one message in memory at a time.
func (tx *Tx) SearchMessages(
	namespace, sessionID string, query search.Query, limit, around int,
) ([]Found[MessageExcerpt], error) {
	filter := SearchFilter{Limit: limit, Where: map[Field][]string{}}
	if sessionID != "" {
		if _, err := sessions.reach(tx, namespace, sessionID); err != nil {
			return nil, err
		}
		filter.Where[fieldSession] = []string{sessionID}
	}
	ranked, err := tx.rankTurns(namespace, query, filter)
	found := make([]Found[MessageExcerpt], min(len(ranked), limit))
	for i := 0; i < len(found) && err == nil; i++ {
		found[i].Hit = ranked[i].Hit
		found[i].Row, err = tx.excerptAmongTurns(ranked[i], query, around)
	}
	return found, err
}

// rankTurns lets a message be found by the turns around it, since an answer seldom repeats the words of its question.
// Those turns are of the same chat, and so of the same owner.
func (tx *Tx) rankTurns(namespace string, query search.Query, filter SearchFilter) ([]*rankedTurn, error) {
	spread := spreadHits
	if query.IsOneWord() {
		spread = 0
	}
	filter.Limit = max(filter.Limit, spread)
	hits, err := tx.Search(Messages, namespace, query, filter)
	if err != nil {
		return nil, err
	}
	turns := map[int64]*rankedTurn{}
	seqs := make([]int64, len(hits))
	for i, hit := range hits {
		seqs[i], err = strconv.ParseInt(hit.ID, 10, 64)
		if err != nil {
			return nil, err
		}
		turns[seqs[i]] = &rankedTurn{Hit: hit, seq: seqs[i]}
	}
	for i, hit := range hits[:min(len(hits), spread)] {
		near, own, err := tx.turnsAround(seqs[i], spreadTurns)
		if err != nil {
			return nil, err
		}
		for place, turn := range near {
			if turns[turn.seq] == nil {
				turns[turn.seq] = &turn
			}
			turns[turn.seq].sender = turn.sender
			if place != own {
				turns[turn.seq].Score += hit.Score / float64(int(1)<<max(place-own, own-place))
			}
		}
	}
	for _, turn := range turns {
		if query.Names(senderName(turn.sender)) {
			turn.Score *= namedSender
		}
	}
	return slices.SortedFunc(maps.Values(turns), func(a, b *rankedTurn) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.seq, a.seq))
	}), nil
}

// turnsAround lists, in order, a message and up to count others on each side of it. own is its place among them.
func (tx *Tx) turnsAround(seq int64, count int) (turns []rankedTurn, own int, err error) {
	const ofItsChat = `SELECT seq, sender FROM messages
		WHERE session_seq = (SELECT session_seq FROM messages WHERE seq = ?) AND role <> 'system'`
	fields := func(t *rankedTurn) []any { return []any{&t.seq, &t.sender} }
	turns, err = all(tx, fields, ofItsChat+` AND seq <= ? ORDER BY seq DESC LIMIT ?`, seq, seq, count+1)
	if err != nil {
		return nil, 0, err
	}
	slices.Reverse(turns)
	later, err := all(tx, fields, ofItsChat+` AND seq > ? ORDER BY seq LIMIT ?`, seq, seq, count)
	return append(turns, later...), len(turns) - 1, err
}

func (tx *Tx) excerptAmongTurns(turn *rankedTurn, query search.Query, around int) (MessageExcerpt, error) {
	excerpt, err := tx.messageExcerpt(turn, query)
	if err != nil || around == 0 {
		return excerpt, err
	}
	near, own, err := tx.turnsAround(turn.seq, around)
	for place := 0; place < len(near) && err == nil; place++ {
		var other MessageExcerpt
		switch {
		case place < own:
			other, err = tx.messageExcerpt(&near[place], query)
			excerpt.Before = append(excerpt.Before, other)
		case place > own:
			other, err = tx.messageExcerpt(&near[place], query)
			excerpt.After = append(excerpt.After, other)
		}
	}
	return excerpt, err
}

func (tx *Tx) messageExcerpt(turn *rankedTurn, query search.Query) (MessageExcerpt, error) {
	var content string
	excerpt, err := one(tx, func(m *MessageExcerpt) []any {
		return []any{&m.ID, &m.Timestamp, &m.Role, &m.Sender, &content, &m.SessionID, &m.SessionName}
	}, `SELECT m.id, m.created_at, role, sender, content, s.id, s.name
		FROM messages m JOIN sessions s ON s.seq = session_seq WHERE m.seq = ?`, turn.seq)
	excerpt.Preview = strings.Clone(search.Preview(content, turn.Hit, query, SearchPreview))
	return excerpt, err
}
