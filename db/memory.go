package db

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

var memories = newTable("memories", model.Kind("memory"), "namespace", func(m *model.Memory) []cell {
	return []cell{
		stored("title", &m.Title), stored("content", &m.Content), stored("target_id", &m.TargetID),
		stored("character_name", &m.CharacterName), stored("type", &m.Type), stored("priority", &m.Priority),
		stored("expire_days", &m.ExpireDays), stored("expires_at", &m.ExpiresAt),
		stored("replaced_by", &m.ReplacedBy),
	}
}).personal()

// memoriesMatching repeats the condition of each partial index, without which it is not used.
func (c *conditions) memoriesMatching(filter model.MemoryFilter, now model.Time) *conditions {
	if filter.TargetID != "" {
		// A target has fewer memories than a character, so its index is the one offered.
		c.and("target_id = ? AND target_id <> ''", filter.TargetID).equal("character_name", filter.CharacterName)
	} else if filter.CharacterName != "" {
		c.and("character_name = ? AND character_name <> ''", filter.CharacterName)
	}
	if !filter.WithExpired {
		c.and("(expires_at = 0 OR expires_at > ?)", int64(now))
	}
	return c.equal("type", string(filter.Type))
}

// Memories returns a page of a namespace's memories, and their number.
func (tx *Tx) Memories(
	namespace string, filter model.MemoryFilter, listing model.Listing,
) ([]model.Memory, int, error) {
	now := model.Now()
	match := matching("title", listing).memoriesMatching(filter, now)
	if listing.Text != "" || filter != (model.MemoryFilter{}) {
		return memories.list(tx, namespace, match, listing)
	}
	return memories.listMost(tx, namespace, match, new(conditions).and("expires_at > 0 AND expires_at <= ?",
		int64(now)), listing)
}

// PinnedMemories lists, newest first, the unexpired memories of high priority that have exactly
// one target, and either a character's name or none.
func (tx *Tx) PinnedMemories(namespace, targetID, characterName string, limit int) ([]model.Memory, error) {
	var pinned []model.Memory
	newest := model.Listing{Window: model.Window{Limit: limit, MaxBytes: recalledBytes}, Newest: true}
	// A query for each name, since only then does the index give the order.
	for _, name := range slices.Compact([]string{"", characterName}) {
		match := new(conditions).and("priority = 'high' AND target_id = ? AND character_name = ?", targetID, name)
		match.memoriesMatching(model.MemoryFilter{}, model.Now())
		found, _, err := memories.window(tx, namespace, match, newest)
		if err != nil {
			return nil, err
		}
		pinned = append(pinned, found...)
	}
	slices.SortFunc(pinned, func(a, b model.Memory) int {
		return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), cmp.Compare(b.Seq, a.Seq))
	})
	return pinned[:min(len(pinned), limit)], nil
}

// Memory finds one memory, expired or not.
func (tx *Tx) Memory(namespace, id string) (model.Memory, error) {
	return memories.get(tx, namespace, id)
}

// SaveMemory creates or replaces a memory.
func (tx *Tx) SaveMemory(m *model.Memory) error {
	return tx.SaveAnalyzedMemory(m, search.Analyze(m.Title, m.Content))
}

// SaveAnalyzedMemory is SaveMemory for a caller that analysed the title and content before its write.
func (tx *Tx) SaveAnalyzedMemory(m *model.Memory, text search.Text) error {
	if err := memories.locate(tx, m.Namespace, &m.Record); err != nil {
		return err
	}
	m.TargetID = strings.TrimSpace(m.TargetID)
	m.CharacterName = strings.TrimSpace(m.CharacterName)
	m.Type = cmp.Or(m.Type, model.LongTerm)
	m.Priority = cmp.Or(m.Priority, "normal")
	switch {
	case m.ReplacedBy != "": // It stays hidden, whatever its type.
	case m.Type != model.ShortTerm || m.ExpireDays <= 0:
		m.ExpiresAt = 0
	case m.ExpiresAt == 0:
		m.ExpiresAt = m.CreatedAt.AddDays(m.ExpireDays)
	}
	if err := memories.put(tx, m.Namespace, m); err != nil {
		return err
	}
	return tx.indexRecord(Memories, &m.Record, memoryAttributes(m, tx.ownerOf(&m.Record)), text)
}

// DeleteMemory removes a memory.
func (tx *Tx) DeleteMemory(m *model.Memory) error {
	if err := tx.Unindex(Memories, m.Namespace, m.ID); err != nil {
		return err
	}
	return memories.removeRecord(tx, &m.Record)
}
