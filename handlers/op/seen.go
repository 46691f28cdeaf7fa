package op

import (
	"github.com/catflap/catflap/db/model"
)

// Seen is the state that an edit started from, for things that have no revision. Empty is any state.
type Seen string

// SeenAs stands for a value as it is now.
func SeenAs[T any](value T) Seen { return Seen(model.Digest(value, nil)) }

// Check refuses the edit of a kind of thing that is no longer as it was seen.
func (s Seen) Check(kind string, now Seen) error {
	if s != "" && s != now {
		return ChangedMeanwhile(kind)
	}
	return nil
}

// ChangedMeanwhile refuses an edit that would overwrite a newer one.
func ChangedMeanwhile(kind string) error {
	return model.Errorf(model.Conflict, "op.record_changed", "this %s was changed by someone else meanwhile; read it again", kind)
}
