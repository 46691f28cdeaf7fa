package search

import (
	"cmp"
	"math"
	"slices"
)

// nearest is how many passages gain by meaning. It does not depend on a search's limit, so that pages agree.
const nearest = 100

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
	Cache               *VectorCache
}

// Fuse adds meaning to keyword scores, and returns the passages that meaning would find by itself.
// Similarity is counted in spreads, which mean much the same for any model. near is used up.
func (m *Meaning) Fuse(scores *Scores, near []Near, unembedded func(passage int) bool) (alike Set) {
	slices.SortFunc(near, func(a, b Near) int {
		return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), b.Passage-a.Passage)
	})
	base := min(m.Mean, m.Floor)
	if len(near) > nearest {
		base = max(base, near[nearest].Similarity-m.Spread/100)
		near = near[:nearest]
	}
	if len(near) == 0 || near[0].Similarity <= base {
		return nil
	}
	matches := scores.best(nearest)
	top := float32(1)
	if len(matches) > 0 {
		top = matches[0].score
	}
	weight := float32(math.Sqrt(float64(top))) / m.Spread
	for _, n := range near {
		if n.Similarity <= base {
			break
		}
		if n.Similarity >= m.Floor {
			alike.Add(n.Passage)
		}
		if n.Similarity >= m.Floor || scores.of(n.Passage) > 0 {
			scores.Add(n.Passage, weight*(n.Similarity-base))
		}
	}
	// A text that waits for its vector is taken to be as near as its keywords suggest, or it would sink.
	for _, match := range matches {
		if unembedded(match.passage) {
			scores.Add(match.passage, match.score/top*weight*(near[0].Similarity-base))
		}
	}
	return alike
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
