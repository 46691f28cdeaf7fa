package model

// MemoryType says whether a memory can expire.
type MemoryType string

const (
	LongTerm  MemoryType = "long"
	ShortTerm MemoryType = "short"
)

// Memory is something that an agent noted down. An empty TargetID or CharacterName applies to all.
type Memory struct {
	Record
	Title         string     `json:"title"`
	Content       string     `json:"content"`
	TargetID      string     `json:"target_id"`
	CharacterName string     `json:"character_name"`
	Type          MemoryType `json:"type"`
	// ExpireDays is the life of a short memory. Zero is for ever.
	ExpireDays int `json:"expire_days"`
	// ExpiresAt, when zero, is set on saving to ExpireDays after CreatedAt.
	ExpiresAt Time `json:"expires_at,omitzero"`
	// Priority is "low", "normal" or "high". A high one is part of every context that it applies to.
	Priority string `json:"priority"`
	// ReplacedBy is the id of the memory that took this one's place. This one expired at that moment.
	ReplacedBy string `json:"replaced_by,omitzero"`
}

// Expired reports whether the memory is hidden at a time.
func (m *Memory) Expired(at Time) bool { return m.ExpiresAt != 0 && m.ExpiresAt <= at }

// MemoryFilter narrows a list of memories by the fields that are set, each matched exactly.
type MemoryFilter struct {
	TargetID      string
	CharacterName string
	Type          MemoryType
	// WithExpired admits the replaced too.
	WithExpired bool
	// WithGeneral makes a search for a target or a character admit the memories that apply to all.
	WithGeneral bool
	// WithRepeats makes a search give each of the memories that say the same.
	WithRepeats bool
}

// DocumentSummary is a knowledge document as lists show it.
type DocumentSummary struct {
	Record
	Title  string   `json:"title"`
	Source string   `json:"source"`
	Tags   []string `json:"tags"`
	// Size, in characters, and Preview are set on saving.
	Size    int    `json:"size"`
	Preview string `json:"preview"`
}

// Document is a piece of the knowledge base.
type Document struct {
	DocumentSummary
	Content string `json:"content"`
}
