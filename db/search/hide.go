package search

import "math/bits"

// Hide makes the view as if some passages were deleted, so that no score tells which words they hold.
// The average length of a passage stays as it was. hidden is used up.
func (v *View) Hide(hidden Set) {
	hidden.Subtract(v.Deleted)
	count := 0
	for page, members := range hidden {
		for _, eight := range members {
			count += bits.OnesCount8(eight)
		}
		if members != nil {
			v.Deleted.AddPage(page, members)
		}
	}
	if count > 0 {
		v.Tokens = v.Tokens * (v.Passages - count) / v.Passages
		v.Passages -= count
	}
}
