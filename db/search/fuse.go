package search

import (
	"cmp"
	"slices"
)

const (
	// nearest is how many passages gain by meaning. It does not depend on a search's limit, so that pages agree.
	nearest = 100
	// fullSpreads is how many spreads of similarity it is worth to score Keywords.Full.
	fullSpreads = 10
)

// Meaning is a query as an embedding model understands it.
type Meaning struct {
	// Text is the query.
	Text   string
	Vector Vector
	// Space names the model. Only vectors of that space are compared.
	Space string
	// Mean and Spread are those of the model's similarities between unrelated texts. Below Floor, a
	// passage is found only if it also matches a keyword.
	Mean, Spread, Floor float32
	// FloorGiven is set if the administrator chose Floor, as a plain cosine.
	FloorGiven bool
	Cache      *VectorCache
}

// Fuse adds meaning to keyword scores, and returns the passages that meaning would find by itself. Similarity is
// counted in spreads, which mean much the same for any model. Keywords are counted against all that the query asks
// for, and not against their best match, which may be a poor one.
func (m *Meaning) Fuse(k *Keywords, near []Near, unembedded func(passage int) bool) (alike Set) {
	if len(near) == 0 {
		return nil
	}
	base := m.base(near)
	lead := slices.MaxFunc(near, bySimilarity).Similarity - base
	if lead <= 0 {
		return nil
	}
	matches := k.best(nearest)
	highestGain := k.Full / fullSpreads * lead / m.Spread
	for _, n := range near {
		if n.Similarity <= base {
			continue
		}
		// It is squared since most of those that are only a little nearer than the rest are so by chance.
		share := (n.Similarity - base) / lead
		gain := highestGain * share * share
		if n.Similarity >= m.Floor {
			alike.Add(n.Passage)
		}
		if n.Similarity >= m.Floor || k.of(n.Passage) > 0 {
			k.Add(n.Passage, gain)
		}
	}
	// A text that waits for its vector is taken to be as near as its keywords suggest, or it would sink.
	for _, match := range matches {
		if unembedded(match.passage) {
			k.Add(match.passage, match.score/matches[0].score*highestGain)
		}
	}
	return alike
}

func bySimilarity(a, b Near) int { return cmp.Compare(a.Similarity, b.Similarity) }

// base is the similarity above which passages gain.
func (m *Meaning) base(near []Near) float32 {
	unrelated := min(m.Mean, m.Floor)
	if len(near) <= nearest {
		return unrelated
	}
	similarities := make([]float32, len(near))
	for i, n := range near {
		similarities[i] = n.Similarity
	}
	slices.Sort(similarities)
	return max(unrelated, similarities[len(near)-nearest]-m.Spread/100)
}

// Add raises a passage's score.
func (s *Scores) Add(passage int, score float32) {
	pageOf((*[][]float32)(s), passage/PageSize, PageSize)[passage%PageSize] += score
}

func (s Scores) of(passage int) float32 {
	page := passage / PageSize
	if page >= len(s) || s[page] == nil {
		return 0
	}
	return s[page][passage%PageSize]
}

// Best lists the passages that score highest, best first.
func (s Scores) Best(count int) (passages []int) {
	for _, next := range s.best(count) {
		passages = append(passages, next.passage)
	}
	return passages
}
