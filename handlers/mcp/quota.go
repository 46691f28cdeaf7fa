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

func (q *quota) take(keyID string) error { return q.takeMany(keyID, 1) }
func (q *quota) give(keyID string)       { q.giveMany(keyID, 1) }

func (q *quota) takeMany(keyID string, count int) error {
	if q.held[keyID]+count > q.perKey {
		// Never shown: it goes only to the MCP client, as a JSON-RPC error.
		return fmt.Errorf("this key is at its limit of %d %s; try again when one has ended", q.perKey, q.what)
	}
	if q.sum+count > q.total {
		// Never shown: it goes only to the MCP client, as a JSON-RPC error.
		return fmt.Errorf("the server is at its limit of %d %s; try again later", q.total, q.what)
	}
	q.held[keyID] += count
	q.sum += count
	return nil
}

func (q *quota) giveMany(keyID string, count int) {
	q.sum -= count
	q.held[keyID] -= count
	if q.held[keyID] == 0 {
		delete(q.held, keyID)
	}
}
