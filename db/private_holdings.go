package db

import (
	"errors"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// sharedAtOnce is how many rows are held in memory while they are being shared.
const sharedAtOnce = 100

// ShareMemory gives a memory to its namespace.
func (tx *Tx) ShareMemory(m *model.Memory) error {
	if !m.Private {
		return nil
	}
	if err := memories.share(tx, &m.Record); err != nil {
		return err
	}
	return tx.Index(Memories, m.Namespace, m.ID, memoryAttributes(m, shared), search.Analyze(m.Title, m.Content))
}

// ShareSession gives a chat, with its messages, to its namespace.
func (tx *Tx) ShareSession(s *model.Session) error {
	if !s.Private {
		return nil
	}
	if err := sessions.share(tx, &s.Record); err != nil {
		return err
	}
	if err := tx.UnindexWhere(Messages, s.Namespace, fieldSession, s.ID); err != nil {
		return err
	}
	filter := model.MessageFilter{Window: model.PageAt(0, sharedAtOnce)}
	for {
		page, err := tx.Messages(s, filter)
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			text := AnalyzeMessage(&page[i])
			err := tx.IndexNew(Messages, s.Namespace, indexID(&page[i]), messageAttributes(s.ID, shared), text)
			if err != nil {
				return err
			}
		}
		filter.Before = page[0].ID
	}
}

// PrivateHoldings counts a person's own memories and chats, in each namespace where they have any.
func (tx *Tx) PrivateHoldings(userID string) ([]model.PrivateHoldings, error) {
	if userID == shared {
		return nil, nil
	}
	ofMemories := memories.tallyName(userID)
	ofSessions := sessions.tallyName(userID)
	return all(tx, func(h *model.PrivateHoldings) []any { return []any{&h.Namespace, &h.Memories, &h.Sessions} },
		`SELECT namespace, max(CASE WHEN table_name = ? THEN total ELSE 0 END),
			max(CASE WHEN table_name = ? THEN total ELSE 0 END)
		FROM row_counts WHERE table_name IN (?, ?) AND total > 0 GROUP BY namespace ORDER BY namespace`,
		ofMemories, ofSessions, ofMemories, ofSessions)
}

// DeletePrivate removes all of a person's own memories and chats, without reading them.
func (tx *Tx) DeletePrivate(userID string) error {
	held, err := tx.PrivateHoldings(userID)
	for i := 0; i < len(held) && err == nil; i++ {
		namespace := held[i].Namespace
		err = errors.Join(
			tx.UnindexWhere(Memories, namespace, fieldOwner, userID),
			tx.UnindexWhere(Messages, namespace, fieldOwner, userID),
			tx.exec(`DELETE FROM memories WHERE namespace = ? AND user_id = ?`, namespace, userID),
			tx.exec(`DELETE FROM sessions WHERE namespace = ? AND user_id = ?`, namespace, userID),
			tx.exec(`DELETE FROM row_counts WHERE namespace = ? AND table_name IN (?, ?)`,
				namespace, memories.tallyName(userID), sessions.tallyName(userID)))
	}
	return err
}

// SharePrivate gives all of a person's own memories and chats to their namespaces.
func (tx *Tx) SharePrivate(userID string) error {
	own := tx.AsOnly(userID)
	held, err := tx.PrivateHoldings(userID)
	for i := 0; i < len(held) && err == nil; i++ {
		err = shareAll(own, memories, held[i].Namespace, own.ShareMemory)
		if err == nil {
			err = shareAll(own, sessions, held[i].Namespace, own.ShareSession)
		}
	}
	return err
}

func shareAll[T any](own *Tx, t *table[T], namespace string, share func(*T) error) error {
	for {
		// A row that has been shared leaves this list, so the first page is always the next.
		rows, _, err := t.window(own, namespace, new(conditions), model.Listing{Window: model.PageAt(0, sharedAtOnce)})
		if err != nil || len(rows) == 0 {
			return err
		}
		for i := range rows {
			if err := share(&rows[i]); err != nil {
				return err
			}
		}
	}
}
