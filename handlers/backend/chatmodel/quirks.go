package chatmodel

import (
	"slices"
	"sync"
)

// Quirks are the changes after which a model took a request, so that the next has them from the start.
// A nil Quirks keeps none.
type Quirks struct {
	mu      sync.Mutex
	changes []change
}

func (q *Quirks) applyTo(body *requestBody) {
	if q == nil {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, c := range q.changes {
		body.apply(c)
	}
}

func (q *Quirks) learnFrom(accepted *requestBody) {
	if q == nil {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, c := range accepted.changes {
		if !slices.Contains(q.changes, c) {
			q.changes = append(q.changes, c)
		}
	}
}
