// Package meaningtest has a stand-in for an embeddings endpoint.
package meaningtest

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// synonyms are all that the stand-in model knows of meaning.
var synonyms = map[string]string{
	"automobile": "car", "puppy": "dog", "physician": "doctor", "meteorology": "weather",
}

// Endpoint is a stand-in embedding model, which adds up a random direction for each word.
type Endpoint struct {
	*httptest.Server
	BaseURL string

	mu        sync.Mutex
	sent      []string
	intercept func(w http.ResponseWriter, r *http.Request, texts []string) (answered bool)
}

// Start runs an Endpoint until the test ends.
func Start(t *testing.T) *Endpoint {
	e := new(Endpoint)
	e.Server = httptest.NewServer(e)
	e.BaseURL = e.URL + "/v1"
	t.Cleanup(e.Close)
	return e
}

func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model string
		Input []string
	}
	if r.URL.Path != "/v1/embeddings" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	e.mu.Lock()
	e.sent = append(e.sent, request.Input...)
	intercept := e.intercept
	e.mu.Unlock()
	if intercept != nil && intercept(w, r, request.Input) {
		return
	}
	var data []map[string]any
	for i, text := range slices.Backward(request.Input) {
		data = append(data, map[string]any{"index": i, "embedding": Embedding(request.Model, text)})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data, "usage": map[string]int{"total_tokens": len(data)}})
}

// Embedding is what a model of some name answers for a text.
func Embedding(model, text string) []float64 {
	sum := make([]float64, 256)
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		word = strings.Trim(word, ".:?0123456789")
		if same, ok := synonyms[word]; ok {
			word = same
		}
		hash := fnv.New64()
		fmt.Fprint(hash, model, word)
		random := rand.New(rand.NewPCG(hash.Sum64(), 0))
		for i := range sum {
			sum[i] += random.NormFloat64()
		}
	}
	return sum
}

// Intercept lets a function answer in the model's place. Nil ends that.
func (e *Endpoint) Intercept(intercept func(http.ResponseWriter, *http.Request, []string) bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.intercept = intercept
}

// TimesSent counts the texts so far that hold a part.
func (e *Endpoint) TimesSent(part string) (times int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, text := range e.sent {
		if strings.Contains(text, part) {
			times++
		}
	}
	return times
}
