package wire

import "slices"

// Revision is a version of the Model Context Protocol. Revisions order as strings do.
type Revision string

// The revisions that Catflap speaks.
const (
	Rev20241105 Revision = "2024-11-05"
	Rev20250326 Revision = "2025-03-26"
	Rev20250618 Revision = "2025-06-18"
	Rev20251125 Revision = "2025-11-25"
	Rev20260728 Revision = "2026-07-28"
)

// Revisions lists them, newest first.
var Revisions = []Revision{Rev20260728, Rev20251125, Rev20250618, Rev20250326, Rev20241105}

// Supported reports whether Catflap speaks the revision.
func (r Revision) Supported() bool { return slices.Contains(Revisions, r) }

// Stateless reports whether the revision does without a handshake and sessions.
func (r Revision) Stateless() bool { return r >= Rev20260728 }

// Batches reports whether several messages may share one array.
func (r Revision) Batches() bool { return r <= Rev20250326 }

// Negotiate picks the answer to an initialize that asks for a revision.
func Negotiate(asked Revision) Revision {
	switch {
	case asked == "":
		return Rev20250326
	case asked.Supported() && !asked.Stateless():
		return asked
	default:
		return Rev20251125
	}
}
