package db

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// Found is a row that a search found.
type Found[T any] struct {
	search.Hit
	Row T
}

// searchRows searches an index, and reads the row of each hit until limit of them are wanted.
func searchRows[T any](tx *Tx, corpus Corpus, namespace, group string, query search.Query, limit int,
	read func(id string) (row T, wanted bool, err error),
) ([]Found[T], error) {
	rows := map[string]T{}
	hits, err := tx.Search(corpus, namespace, query, SearchFilter{Limit: limit, Group: group,
		Keep: func(id string) (bool, error) {
			row, wanted, err := read(id)
			if wanted {
				rows[id] = row
			}
			return wanted, err
		}})
	found := make([]Found[T], len(hits))
	for i, hit := range hits {
		found[i] = Found[T]{hit, rows[hit.ID]}
	}
	return found, err
}

// SearchPreview is the most characters in the preview of a search result.
const SearchPreview = 300

// Excerpt is the part of a document that a search found.
type Excerpt struct {
	Title, Passage, Preview string
	// Offset is the character at which the passage starts.
	Offset int
}

// SearchDocuments finds the documents that best match a query. It holds only one of them in memory at a time.
func (tx *Tx) SearchDocuments(namespace string, query search.Query, limit int) ([]Found[Excerpt], error) {
	hits, err := tx.Search(Documents, namespace, query, SearchFilter{Limit: limit})
	found := make([]Found[Excerpt], len(hits))
	for i, hit := range hits {
		d, err := one(tx, func(d *model.Document) []any { return []any{&d.Title, &d.Content} },
			`SELECT title, content FROM documents WHERE namespace = ? AND id = ?`, namespace, hit.ID)
		if err != nil {
			return nil, err
		}
		found[i] = Found[Excerpt]{hit, Excerpt{
			d.Title, strings.Clone(hit.In(d.Content)), strings.Clone(search.Preview(d.Content, hit, query,
				SearchPreview)),
			utf8.RuneCountInString(d.Content[:hit.Start]),
		}}
	}
	return found, err
}

// targetGroup is a memory's group in the index. The empty target has one too.
func targetGroup(targetID string) string { return "target " + targetID }

// SearchMemories finds the memories that best match a query.
func (tx *Tx) SearchMemories(
	namespace string, query search.Query, filter model.MemoryFilter, limit int,
) ([]Found[model.Memory], error) {
	group := ""
	now := model.Now()
	if filter.TargetID != "" {
		group = targetGroup(filter.TargetID)
	}
	return searchRows(tx, Memories, namespace, group, query, limit, func(id string) (model.Memory, bool, error) {
		m, err := tx.Memory(namespace, id)
		return m, (filter.CharacterName == "" || m.CharacterName == filter.CharacterName) &&
			(filter.Type == "" || m.Type == filter.Type) && (filter.WithExpired || !m.Expired(now)), err
	})
}

// RecallMemories is SearchMemories among those that PinnedMemories chooses from.
func (tx *Tx) RecallMemories(
	namespace, targetID, characterName string, query search.Query, limit int,
) ([]Found[model.Memory], error) {
	now := model.Now()
	return searchRows(tx, Memories, namespace, targetGroup(targetID), query,
		limit, func(id string) (model.Memory, bool, error) {
			m, err := tx.Memory(namespace, id)
			return m, (m.CharacterName == "" || m.CharacterName == characterName) && !m.Expired(now), err
		})
}

// SessionMessage is a message with its chat.
type SessionMessage struct {
	model.Message
	SessionID, SessionName string
}

// indexID is a message's id in the index; its own is unique only in its chat.
func indexID(m *model.Message) string { return strconv.FormatInt(m.Seq, 10) }

// SearchMessages finds the messages that best match a query: in one chat, or in all when sessionID is empty.
func (tx *Tx) SearchMessages(
	namespace, sessionID string, query search.Query, limit int,
) ([]Found[SessionMessage], error) {
	if sessionID != "" {
		if _, err := tx.sessionSeq(namespace, sessionID); err != nil {
			return nil, err
		}
	}
	return searchRows(tx, Messages, namespace, sessionID, query, limit, func(id string) (SessionMessage, bool, error) {
		seq, err := strconv.ParseInt(id, 10, 64)
		if err != nil {
			return SessionMessage{}, false, err
		}
		found, err := one(tx, func(m *SessionMessage) []any {
			return append(messageFields(&m.Message), &m.SessionID, &m.SessionName)
		},
			`SELECT m.seq, m.id, m.created_at, role, sender, source, content, meta, s.id, s.name
			FROM messages m JOIN sessions s ON s.seq = session_seq WHERE m.seq = ?`, seq)
		return found, true, err
	})
}

// indexRecord indexes the text of a record that was just saved.
func (tx *Tx) indexRecord(corpus Corpus, r *model.Record, group string, text search.Text) error {
	if r.Revision == 1 {
		return tx.IndexNew(corpus, r.Namespace, r.ID, group, text)
	}
	return tx.Index(corpus, r.Namespace, r.ID, group, text)
}
