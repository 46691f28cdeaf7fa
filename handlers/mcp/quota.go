package mcp

import "fmt"

// quota bounds how many of something are held, in all and by each key. Its owner locks it.
type quota struct {
	what          string
	perKey, total int
	held          map[string]int
	sum           int
}

func newQuota(what string, perKey, total int) quota {
	return quota{what: what, perKey: perKey, total: total, held: map[string]int{}}
}

func (q *quota) take(keyID string) error {
	if q.held[keyID] >= q.perKey {
		return fmt.Errorf("this key is at its limit of %d %s; try again when one has ended", q.perKey, q.what)
	}
	if q.sum >= q.total {
		return fmt.Errorf("the server is at its limit of %d %s; try again later", q.total, q.what)
	}
	q.held[keyID]++
	q.sum++
	return nil
}

func (q *quota) give(keyID string) {
	q.sum--
	if q.held[keyID]--; q.held[keyID] == 0 {
		delete(q.held, keyID)
	}
}
