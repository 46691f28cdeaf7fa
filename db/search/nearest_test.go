package search

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

// topical makes vectors as a model does: in one cone, around some topics.
func topical(count, dimensions int) []Vector {
	random := rand.New(rand.NewPCG(1, 2))
	around := func(centre []float64) []float64 {
		values := make([]float64, dimensions)
		for i := range values {
			values[i] = centre[i] + random.NormFloat64()
		}
		return values
	}
	cone := around(slices.Repeat([]float64{2}, dimensions))
	topics := make([][]float64, 100)
	for i := range topics {
		topics[i] = around(cone)
	}
	vectors := make([]Vector, count)
	for i := range vectors {
		vectors[i] = NewVector(around(topics[random.IntN(len(topics))]))
	}
	return vectors
}

func topTen(near []Near) []Near {
	slices.SortStableFunc(near, func(a, b Near) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return near[:10]
}

func TestTheShortlistHoldsWhatAnExactScanFinds(t *testing.T) {
	const stored, asked = 12_000, 20
	all := topical(stored+asked, 130)
	var vectors Vectors
	var admitted Set
	for passage, v := range all[:stored] {
		vectors.Add(passage, v)
		if passage%5 != 0 {
			admitted.Add(passage)
		}
	}
	agreed := 0
	for _, query := range all[stored:] {
		var exact []Near
		for passage := range admitted.All() {
			exact = append(exact, Near{passage, query.Similarity(all[passage])})
		}
		near := vectors.Near(query, admitted, stored)
		if len(near) > 2*shortlist || slices.ContainsFunc(near, func(n Near) bool { return n.Passage%5 == 0 }) {
			t.Fatalf("compared %d vectors, or one that is not admitted", len(near))
		}
		near = topTen(near)
		for _, best := range topTen(exact) {
			if slices.Contains(near, best) {
				agreed++
			}
		}
	}
	if agreed < asked*10*98/100 {
		t.Errorf("found %d of %d", agreed, asked*10)
	}
}

func BenchmarkNear(b *testing.B) {
	all := topical(100_001, 384)
	var vectors Vectors
	for passage, v := range all[1:] {
		vectors.Add(passage, v)
	}
	admitted := FullSet(len(all))
	for b.Loop() {
		vectors.Near(all[0], admitted, len(all))
	}
}
