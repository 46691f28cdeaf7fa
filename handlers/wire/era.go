package wire

// Era groups the revisions that connect in the same way. The zero Era is neither of them.
type Era int

const (
	// HandshakeEra is the revisions before 2026-07-28, which start with initialize and may keep a session.
	HandshakeEra Era = iota + 1
	// StatelessEra is the later ones, in which each request states its revision and capabilities.
	StatelessEra
)

// Other returns the era that e is not.
func (e Era) Other() Era {
	if e == HandshakeEra {
		return StatelessEra
	}
	return HandshakeEra
}
