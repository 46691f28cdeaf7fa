package op

import (
	"github.com/catflap/catflap/db/model"
)

// Seen is a digest of the value that an edit started from, for things that have no revision number.
// An empty one matches any value.
type Seen string

// SeenAs is the digest of a value.
func SeenAs[T any](value T) Seen { return Seen(model.Digest(value, nil)) }

// Check refuses an edit if the value has changed since. kind names the thing in the error.
func (s Seen) Check(kind string, now Seen) error {
	if s != "" && s != now {
		return ChangedMeanwhile(kind)
	}
	return nil
}

// ChangedMeanwhile refuses an edit that would overwrite a newer one.
func ChangedMeanwhile(kind string) error {
	return model.Errorf(model.Conflict, "op.record_changed",
		"this %s was changed by someone else meanwhile; read it again", model.Kind(kind))
}
