package db

import (
	"context"
	"database/sql"
	"errors"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// reindexedBytes is about how much text one write indexes again. A row counts as at least pendingRowCost.
const reindexedBytes = 1 << 20

// reindexOldTexts analyses again the texts of the corpora that a migration names. After a kill it goes on from
// where it was.
func (s *Store) reindexOldTexts(ctx context.Context) error {
	for {
		due, err := Get(ctx, s, func(tx *Tx) ([]Corpus, error) {
			return all(tx, column[Corpus], `SELECT corpus FROM search_outdated`)
		})
		if err != nil || len(due) == 0 {
			return err
		}
		if err := s.Write(ctx, func(tx *Tx) error { return tx.reindexSome(due[0]) }); err != nil {
			return err
		}
	}
}

func (tx *Tx) reindexSome(corpus Corpus) error {
	seq, err := one(tx, column[int64], `SELECT after_seq FROM search_outdated WHERE corpus = ?`, string(corpus))
	reindexNext := tx.reindexNextDocument
	switch corpus {
	case Messages:
		reindexNext = tx.reindexNextMessage
	case Memories:
		reindexNext = tx.reindexNextMemory
	}
	for done := 0; done < reindexedBytes && err == nil; {
		var size int
		seq, size, err = reindexNext(seq)
		done += size + pendingRowCost
	}
	if errors.Is(err, sql.ErrNoRows) { // The last is done, here or by another process.
		return tx.exec(`DELETE FROM search_outdated WHERE corpus = ?`, string(corpus))
	}
	if err != nil {
		return err
	}
	return tx.exec(`UPDATE search_outdated SET after_seq = ? WHERE corpus = ?`, seq, string(corpus))
}

func (tx *Tx) reindexNextDocument(after int64) (seq int64, size int, err error) {
	d, err := one(tx, func(d *model.Document) []any { return []any{&d.Seq, &d.Namespace, &d.ID, &d.Title, &d.Content} },
		`SELECT seq, namespace, id, title, content FROM documents WHERE seq > ? ORDER BY seq LIMIT 1`, after)
	if err == nil && search.Sections(d.Content)(len(d.Content)).Heading != "" {
		err = tx.Index(Documents, d.Namespace, d.ID, Attributes{}, search.AnalyzeDocument(d.Title, d.Content))
	}
	return d.Seq, len(d.Content), err
}

func (tx *Tx) reindexNextMessage(after int64) (seq int64, size int, err error) {
	var namespace, sessionID, userID string
	m, err := one(tx, func(m *model.Message) []any {
		return []any{&m.Seq, &m.Role, &m.Sender, &m.Content, &namespace, &sessionID, &userID}
	}, `SELECT m.seq, role, sender, content, s.namespace, s.id, s.user_id
		FROM messages m JOIN sessions s ON s.seq = session_seq WHERE m.seq > ? ORDER BY m.seq LIMIT 1`, after)
	if err == nil && m.Role != model.FromSystem && senderName(m.Sender) != "" {
		err = tx.Index(Messages, namespace, indexID(&m), messageAttributes(sessionID, userID), AnalyzeMessage(&m))
	}
	return m.Seq, len(m.Content), err
}

func (tx *Tx) reindexNextMemory(after int64) (seq int64, size int, err error) {
	var userID string
	m, err := one(tx, func(m *model.Memory) []any { return append(memories.fields(m), &m.Namespace, &userID) },
		`SELECT `+memories.columns+`, namespace, user_id FROM memories WHERE seq > ? ORDER BY seq LIMIT 1`, after)
	if err == nil {
		err = tx.Index(Memories, m.Namespace, m.ID, memoryAttributes(&m, userID), search.Analyze(m.Title, m.Content))
	}
	return m.Seq, len(m.Content), err
}
