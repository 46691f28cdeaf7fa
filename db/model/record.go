package model

import (
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
)

// Record is what every piece of agent data has. Saving one fills in an empty ID and zero times
// and keeps those that are given, and replaces the record that already has its ID.
type Record struct {
	// Seq is the row's key. It is zero until the record is read or saved.
	Seq       int64  `json:"-"`
	Namespace string `json:"-"`
	ID        string `json:"id"`
	// Revision rises with each save.
	Revision  int64 `json:"revision"`
	CreatedAt Time  `json:"created_at"`
	UpdatedAt Time  `json:"updated_at"`
	// Private is set on a memory or a chat that is the reader's own. Saving does not change whose it is.
	Private bool `json:"private,omitzero"`
	// Extra is JSON that an importer keeps for export. Lists leave it nil, and saving nil keeps what is stored.
	Extra jsontext.Value `json:"-"`
}

// Base gives generic code the Record of an entity.
func (r *Record) Base() *Record { return r }

// IDPattern is the form of every id of agent data.
const IDPattern = `^[a-zA-Z0-9_-]{1,128}$`

var idPattern = regexp.MustCompile(IDPattern)

// ValidID reports whether id matches IDPattern.
func ValidID(id string) bool { return idPattern.MatchString(id) }

// Listing selects and orders a page of agent data.
type Listing struct {
	Window
	// Text keeps only the records whose name or title holds it.
	Text string
	// Newest reverses the order, which is otherwise that of creation.
	Newest bool
	// ByActivity is for chats. It puts first the one with the latest message, or if empty the latest start.
	ByActivity bool
}

// Holdings is how much agent data a namespace has.
type Holdings struct {
	Sessions   int `json:"sessions"`
	Characters int `json:"characters"`
	WorldBooks int `json:"world_books"`
	Memories   int `json:"memories"`
	Documents  int `json:"documents"`
	Models     int `json:"models"`
}

// PrivateHoldings is how many memories and chats of their own a person has in a namespace.
type PrivateHoldings struct {
	Namespace string `json:"namespace"`
	Memories  int    `json:"memories"`
	Sessions  int    `json:"sessions"`
}

// Head returns the first limit characters of text.
func Head(text string, limit int) string {
	for at := range text {
		if limit <= 0 {
			return text[:at]
		}
		limit--
	}
	return text
}

// Preview is Head, with "..." when there is more.
func Preview(text string, limit int) string {
	head := Head(text, limit)
	if len(head) < len(text) {
		return head + "..."
	}
	return text
}
