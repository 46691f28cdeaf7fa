package mcp

import (
	"fmt"

	"github.com/catflap/catflap/handlers/budget"
)

// crowdedShare is the part of its limit that a principal may hold while memory is short.
const crowdedShare = 128

// quota bounds how many of something are held, in all and by each principal. Its owner locks it.
type quota struct {
	what                string
	perPrincipal, total int
	held                map[string]int
	sum                 int
	// crowdedAt, unless zero, is the sum from which memory counts as short.
	crowdedAt int
}

func newQuota(what string, perPrincipal, total int) quota {
	return quota{what: what, perPrincipal: perPrincipal, total: total, held: map[string]int{}}
}

func (q *quota) take(who string) error { return q.takeMany(who, 1) }
func (q *quota) give(who string)       { q.giveMany(who, 1) }

func (q *quota) takeMany(who string, count int) error {
	wanted := q.held[who] + count
	if wanted > q.perPrincipal {
		// Never shown: it goes only to the MCP client, as a JSON-RPC error.
		return fmt.Errorf("this key is at its limit of %d %s; try again when one has ended", q.perPrincipal, q.what)
	}
	// As in a budget.Pool, each leaves as much free as it holds, so a few cannot shut out the rest.
	if wanted > q.total-q.sum-count {
		// Never shown: it goes only to the MCP client, as a JSON-RPC error.
		return fmt.Errorf("the server is near its limit of %d %s, and this key has its share; try again later",
			q.total, q.what)
	}
	if wanted > q.perPrincipal/crowdedShare && q.crowded() {
		// Never shown: it goes only to the MCP client, as a JSON-RPC error.
		return fmt.Errorf("the server is short of memory, and this key has its share of %s; try again later", q.what)
	}
	q.held[who] = wanted
	q.sum += count
	return nil
}

func (q *quota) crowded() bool { return budget.Crowded() || q.crowdedAt > 0 && q.sum >= q.crowdedAt }

func (q *quota) giveMany(who string, count int) {
	q.sum -= count
	q.held[who] -= count
	if q.held[who] == 0 {
		delete(q.held, who)
	}
}
