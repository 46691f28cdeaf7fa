package search

const (
	// enoughHeld is the part of a query that a passage must hold to be found whatever the model says.
	enoughHeld = 0.5
	// rareWord is the most passages that can hold a word for it to be taken for a name, which a model may not know.
	rareWord = 3
)

// DropChanceMatches forgets the passages that only happen to share a word or a character with the query. The less of
// the query one holds, the nearer to the floor it must be. Passages from firstUnembedded on cannot be judged, and stay.
func (m *Meaning) DropChanceMatches(k *Keywords, near []Near, firstUnembedded int) {
	enough := enoughHeld * k.Full
	for _, n := range near {
		needed := m.Floor - max(0, m.Floor-m.Mean)*k.held.of(n.Passage)/enough
		if n.Similarity >= needed {
			k.sure.Add(n.Passage)
		}
	}
	for number, page := range k.held {
		for at, held := range page {
			passage := number*PageSize + at
			if held > 0 && held < enough && passage < firstUnembedded && !k.sure.Has(passage) {
				k.Scores[number][at] = 0
			}
		}
	}
}
