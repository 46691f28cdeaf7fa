package main

import (
	"encoding/json"
	"hash/crc64"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	dimensions = 384
	// synonymMark before a word makes one that means the same to the stand-in, and that no document has.
	synonymMark = "qq"
)

var wordSeeds = crc64.MakeTable(crc64.ISO)

type vector [dimensions]float32

func (v *vector) dot(other *vector) (sum float32) {
	for i, value := range v {
		sum += value * other[i]
	}
	return sum
}

// embedder stands in for an embedding model: it adds up a random direction for each distinct word. Such vectors
// spread evenly, so their nearest are harder to find than a real model's, which cluster.
type embedder struct {
	directions sync.Map
	// busy is the nanoseconds that it has spent on requests.
	busy atomic.Int64
}

func (e *embedder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	defer func() { e.busy.Add(int64(time.Since(start))) }()
	var request struct{ Input []string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	type embedding struct {
		Index  int     `json:"index"`
		Vector *vector `json:"embedding"`
	}
	data := make([]embedding, len(request.Input))
	for i, text := range request.Input {
		data[i] = embedding{i, e.embed(text)}
	}
	_ = json.NewEncoder(w).Encode(map[string][]embedding{"data": data}) // Catflap reports a broken reply.
}

// embed passes over a title, which in generated documents is only a number.
func (e *embedder) embed(text string) *vector {
	words := strings.Fields(strings.ReplaceAll(text[strings.LastIndexByte(text, ':')+1:], ".", " "))
	slices.Sort(words)
	sum := new(vector)
	for _, word := range slices.Compact(words) {
		for i, value := range e.direction(strings.TrimPrefix(word, synonymMark)) {
			sum[i] += value
		}
	}
	length := float32(math.Sqrt(float64(sum.dot(sum))))
	for i := range sum {
		sum[i] /= length
	}
	return sum
}

func (e *embedder) direction(word string) *vector {
	known, found := e.directions.Load(word)
	if found {
		return known.(*vector)
	}
	random := rand.New(rand.NewPCG(crc64.Checksum([]byte(word), wordSeeds), 0))
	direction := new(vector)
	for i := range direction {
		direction[i] = float32(random.NormFloat64())
	}
	e.directions.Store(word, direction)
	return direction
}
