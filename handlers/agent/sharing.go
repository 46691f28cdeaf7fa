package agent

import "github.com/catflap/catflap/db"

// Sharing lets a person give a memory or a chat to the namespace.
type Sharing struct {
	Shared bool `json:"shared,omitzero" doc:"Let everyone here read it, for good. Otherwise a signed-in person's is private."`
}

// creator is the transaction in which a new record gets the owner that was asked for.
func (s Sharing) creator(tx *db.Tx) *db.Tx {
	if s.Shared {
		return tx.As("")
	}
	return tx
}
