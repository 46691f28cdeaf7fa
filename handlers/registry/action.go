package registry

// Action is what saving or applying does to one thing.
type Action string

const (
	Created   Action = "created"
	Changed   Action = "changed"
	Unchanged Action = "unchanged"
	Revoked   Action = "revoked"
	Skipped   Action = "skipped"
	// Noted is a remark that stands for no change.
	Noted Action = "note"
)
