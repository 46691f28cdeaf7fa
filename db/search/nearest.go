package search

import (
	"math"
	"math/bits"
	"sync"
)

const (
	// A search compares in full one vector of each shortlistShare, and at least shortlist. Their signs choose which.
	shortlist, shortlistShare = 2000, 16
	// heaviest is the most that a dimension counts when signs are compared.
	heaviest = 7
	// centreSample is how many vectors fix the centre that signs are taken from. Many models put all
	// texts in a narrow cone, where plain signs would all agree.
	centreSample = 1024
)

// Near is a passage's similarity to a query.
type Near struct {
	Passage    int
	Similarity float32
}

// Vectors are an index's vectors in memory. They only grow, so a copy is a view that stays as it is.
type Vectors struct {
	// Build names what they were read from, and Next is the first passage that has not been read.
	Build string
	Next  int

	passages []int32
	vectors  []Vector
	centre   []float32
	// signs has a bit for each dimension of each vector, once there is a centre.
	signs []uint64
}

// Len counts the vectors, those of deleted passages too.
func (s *Vectors) Len() int { return len(s.vectors) }

// Add takes the vector of a passage later than any so far. All must have the same dimensions.
func (s *Vectors) Add(passage int, v Vector) {
	s.passages = append(s.passages, int32(passage))
	s.vectors = append(s.vectors, v)
	if s.centre != nil {
		s.signs = s.appendSigns(s.signs, v)
	} else if len(s.vectors) == centreSample {
		s.fixCentre()
	}
}

func (s *Vectors) fixCentre() {
	s.centre = make([]float32, s.vectors[0].Dimensions())
	for _, v := range s.vectors {
		for i := range s.centre {
			s.centre[i] += v.at(i) / centreSample
		}
	}
	for _, v := range s.vectors {
		s.signs = s.appendSigns(s.signs, v)
	}
}

func (s *Vectors) appendSigns(signs []uint64, v Vector) []uint64 {
	for i, middle := range s.centre {
		if i%64 == 0 {
			signs = append(signs, 0)
		}
		if v.at(i) > middle {
			signs[len(signs)-1] |= 1 << (i % 64)
		}
	}
	return signs
}

// probe is 64 dimensions of a query: their signs, and the three bits of their weights.
type probe struct{ signs, ones, twos, fours uint64 }

// distance adds up the weights of the dimensions whose signs differ.
func (p *probe) distance(signs uint64) int {
	differ := p.signs ^ signs
	return bits.OnesCount64(differ&p.ones) + 2*bits.OnesCount64(differ&p.twos) + 4*bits.OnesCount64(differ&p.fours)
}

// probes weighs each dimension by how far the query is from the centre in it.
func (s *Vectors) probes(query Vector) (probes []probe) {
	for _, signs := range s.appendSigns(nil, query) {
		probes = append(probes, probe{signs: signs})
	}
	offsets := make([]float64, len(s.centre))
	var squares float64
	for i, middle := range s.centre {
		offsets[i] = math.Abs(float64(query.at(i) - middle))
		squares += offsets[i] * offsets[i]
	}
	const deviations = 3 // Few offsets are larger.
	step := deviations * math.Sqrt(squares/float64(len(offsets))) / heaviest
	for i, offset := range offsets {
		weight := min(uint64(math.Round(offset/step)), heaviest)
		p := &probes[i/64]
		p.ones |= (weight & 1) << (i % 64)
		p.twos |= (weight >> 1 & 1) << (i % 64)
		p.fours |= (weight >> 2) << (i % 64)
	}
	return probes
}

// Near compares a query with the admitted passages before end, or with the likeliest of them.
func (s *Vectors) Near(query Vector, admitted Set, end int) []Near {
	const barred = math.MaxInt32
	probes := s.probes(query)
	distances := make([]int32, len(s.passages))
	counts := make([]int, heaviest*len(s.centre)+1)
	for i, passage := range s.passages {
		if int(passage) >= end || !admitted.Has(int(passage)) {
			distances[i] = barred
			continue
		}
		distance := 0
		for word, theirs := range s.signs[i*len(probes):][:len(probes)] {
			distance += probes[word].distance(theirs)
		}
		distances[i] = int32(distance)
		counts[distance]++
	}
	var reach, taken int
	for ; reach < len(counts) && taken < max(shortlist, len(s.passages)/shortlistShare); reach++ {
		taken += counts[reach]
	}
	near := make([]Near, 0, taken)
	for i, distance := range distances {
		if int(distance) < reach {
			near = append(near, Near{int(s.passages[i]), query.Similarity(s.vectors[i])})
		}
	}
	return near
}

// VectorCache keeps the vectors of some indexes between searches. The zero value is ready.
type VectorCache struct{ byIndex sync.Map }

type cachedVectors struct {
	sync.Mutex
	Vectors
}

// Get returns an index's vectors, after update has brought them up to date.
func (c *VectorCache) Get(index string, update func(*Vectors) error) (Vectors, error) {
	entry, _ := c.byIndex.LoadOrStore(index, new(cachedVectors))
	cached := entry.(*cachedVectors)
	cached.Lock()
	defer cached.Unlock()
	err := update(&cached.Vectors)
	if err != nil {
		cached.Vectors = Vectors{}
	}
	return cached.Vectors, err
}
