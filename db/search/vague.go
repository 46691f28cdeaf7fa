package search

import "slices"

const (
	// typicalSample is how many vectors show what a typical text is like.
	typicalSample = 256
	// vagueShare is how much of its likeness to typical texts a passage loses. It is the half of CSLS, the usual
	// remedy for vectors that are everything's neighbours (Conneau and others, 2018).
	vagueShare = 0.5
)

// DiscountVague lowers the nearest passages that are near most others too, since they would be near any query, and
// raises those that stand apart. None rises by more than a spread, or a store's one odd text would answer everything.
func (m *Meaning) DiscountVague(near []Near, vectors *Vectors) {
	typical := vectors.meanOf(near)
	var usual float32
	for _, value := range typical {
		usual += value * value
	}
	base := m.base(near)
	for i, n := range near {
		if n.Similarity > base {
			likeness := vectors.of(n.Passage).dot(typical)
			near[i].Similarity += min(vagueShare*(usual-likeness), m.Spread)
		}
	}
}

// meanOf averages an even sample of some passages.
func (s *Vectors) meanOf(near []Near) (mean []float32) {
	count := min(len(near), typicalSample)
	for taken := range count {
		v := s.of(near[taken*len(near)/count].Passage)
		if mean == nil {
			mean = make([]float32, v.Dimensions())
		}
		for i := range mean {
			mean[i] += v.at(i) / float32(count)
		}
	}
	return mean
}

func (s *Vectors) of(passage int) Vector {
	place, _ := slices.BinarySearch(s.passages, int32(passage))
	return s.vectors[place]
}

func (v Vector) dot(values []float32) (sum float32) {
	for i, value := range values {
		sum += v.at(i) * value
	}
	return sum
}
