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

func memoryAttributes(m *model.Memory, userID string) Attributes {
	return Attributes{
		Values: map[Field]string{
			fieldTarget: m.TargetID, fieldCharacter: m.CharacterName, fieldType: string(m.Type), fieldOwner: userID,
		},
		ExpiresAt: m.ExpiresAt,
	}
}

// SearchMemories finds a page of the memories that best match a query. cut reports that the window's
// bytes ended the page before its limit did.
func (tx *Tx) SearchMemories(
	namespace string, query search.Query, filter model.MemoryFilter, window model.Window,
) (found []Found[model.Memory], cut bool, err error) {
	narrowed := SearchFilter{Where: map[Field][]string{}}
	exact := memoryAttributes(&model.Memory{
		TargetID: filter.TargetID, CharacterName: filter.CharacterName, Type: filter.Type,
	}, shared)
	for field, value := range exact.Values {
		if value != "" {
			narrowed.Where[field] = []string{value}
		}
	}
	if !filter.WithExpired {
		narrowed.LiveAt = model.Now()
	}
	return tx.foundMemories(namespace, query, narrowed, window)
}

// recalledBytes bounds the memories that are read for a context. It is more than the largest context holds.
const recalledBytes = 4 * model.PageBytes

// RecallMemories is SearchMemories among the unexpired that have one of the targets, and either a
// character's name or none.
func (tx *Tx) RecallMemories(
	namespace string, targetIDs []string, characterName string, query search.Query, limit int,
) ([]Found[model.Memory], error) {
	filter := SearchFilter{
		Where:  map[Field][]string{fieldTarget: targetIDs, fieldCharacter: {"", characterName}},
		LiveAt: model.Now(),
	}
	found, _, err := tx.foundMemories(namespace, query, filter, model.Window{Limit: limit, MaxBytes: recalledBytes})
	return found, err
}

func (tx *Tx) foundMemories(
	namespace string, query search.Query, filter SearchFilter, window model.Window,
) (found []Found[model.Memory], cut bool, err error) {
	filter.Limit = window.Offset + window.Limit
	hits, err := tx.Search(Memories, namespace, query, filter)
	if err != nil {
		return nil, false, err
	}
	room := window.Room()
	for _, hit := range hits[min(window.Offset, len(hits)):] {
		m, err := tx.Memory(namespace, hit.ID)
		if err != nil {
			return nil, false, err
		}
		m.Extra = nil
		if !room.Take(len(m.Title) + len(m.Content)) {
			return found, true, nil
		}
		found = append(found, Found[model.Memory]{hit, m})
	}
	return found, false, nil
}

// MessageExcerpt is the part of a message that a search found, with its chat.
type MessageExcerpt struct {
	ID, Sender, Preview    string
	Role                   model.MessageRole
	Timestamp              model.Time
	SessionID, SessionName string
}

func messageAttributes(sessionID, userID string) Attributes {
	return Attributes{Values: map[Field]string{fieldSession: sessionID, fieldOwner: userID}}
}

// indexID is a message's id in the index; its own is unique only in its chat.
func indexID(m *model.Message) string { return strconv.FormatInt(m.Seq, 10) }

// SearchMessages finds the messages that best match a query: in one chat, or in all when sessionID is
// empty. It holds only one of them in memory at a time.
func (tx *Tx) SearchMessages(
	namespace, sessionID string, query search.Query, limit int,
) ([]Found[MessageExcerpt], error) {
	filter := SearchFilter{Limit: limit, Where: map[Field][]string{}}
	if sessionID != "" {
		if _, err := sessions.reach(tx, namespace, sessionID); err != nil {
			return nil, err
		}
		filter.Where[fieldSession] = []string{sessionID}
	}
	hits, err := tx.Search(Messages, namespace, query, filter)
	found := make([]Found[MessageExcerpt], len(hits))
	for i := 0; i < len(hits) && err == nil; i++ {
		found[i].Hit = hits[i]
		found[i].Row, err = tx.messageExcerpt(hits[i], query)
	}
	return found, err
}

func (tx *Tx) messageExcerpt(hit search.Hit, query search.Query) (MessageExcerpt, error) {
	seq, err := strconv.ParseInt(hit.ID, 10, 64)
	if err != nil {
		return MessageExcerpt{}, err
	}
	var content string
	excerpt, err := one(tx, func(m *MessageExcerpt) []any {
		return []any{&m.ID, &m.Timestamp, &m.Role, &m.Sender, &content, &m.SessionID, &m.SessionName}
	}, `SELECT m.id, m.created_at, role, sender, content, s.id, s.name
		FROM messages m JOIN sessions s ON s.seq = session_seq WHERE m.seq = ?`, seq)
	if err != nil {
		return MessageExcerpt{}, err
	}
	excerpt.Preview = strings.Clone(search.Preview(content, hit, query, SearchPreview))
	return excerpt, nil
}

// indexRecord indexes the text of a record that was just saved.
func (tx *Tx) indexRecord(corpus Corpus, r *model.Record, attributes Attributes, text search.Text) error {
	if r.Revision == 1 {
		return tx.IndexNew(corpus, r.Namespace, r.ID, attributes, text)
	}
	return tx.Index(corpus, r.Namespace, r.ID, attributes, text)
}
