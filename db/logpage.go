package db

import (
	"math"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

func (c *conditions) origin(filter model.LogFilter) *conditions {
	return c.equal("server", filter.Server).equal("actor", filter.Actor).equal("door", string(filter.Door)).
		equal("user_id", filter.User)
}

// without leaves out built-in operations, but not a server's tool that has the name of one.
func (c *conditions) without(column string, operations []string) *conditions {
	if len(operations) == 0 {
		return c
	}
	for _, name := range operations {
		c.args = append(c.args, name)
	}
	return c.and("(server <> '' OR " + column + " NOT IN (?" + strings.Repeat(", ?", len(operations)-1) + "))")
}

func (c *conditions) during(period model.Period) *conditions {
	if period.Since != 0 {
		c.and("at >= ?", int64(period.Since))
	}
	if period.Until != 0 {
		c.and("at < ?", int64(period.Until))
	}
	return c
}

// logQuery pages by id through the rows of a log that match.
type logQuery struct {
	table string
	// A row matches if it meets one of these, and none meets two.
	matches []*conditions
	// No matching id is at or outside these.
	above, below int64
}

func newLogQuery(table string, match *conditions) logQuery {
	return logQuery{table: table, matches: []*conditions{match}, below: math.MaxInt64}
}

func (q logQuery) idsSQL(match *conditions, order string) string {
	return "SELECT id FROM " + q.table + " WHERE " + match.sql + " AND id > ? AND id < ? ORDER BY id " + order +
		" LIMIT ?"
}

func (q logQuery) ids(tx *Tx, above, below int64, order string, limit int) (ids []int64, err error) {
	for _, match := range q.matches {
		more, err := all(tx, column[int64], q.idsSQL(match, order),
			slices.Concat(match.args, []any{max(above, q.above), min(below, q.below), limit})...)
		if err != nil {
			return nil, err
		}
		ids = append(ids, more...)
	}
	slices.Sort(ids)
	if order == "DESC" {
		slices.Reverse(ids)
	}
	return ids[:min(len(ids), limit)], nil
}

// page returns the ids of one page, newest first.
func (q logQuery) page(tx *Tx, cursor model.Cursor) (ids []int64, around model.Neighbours, err error) {
	below := q.below
	order := "DESC"
	if cursor.Before != 0 {
		below = cursor.Before
	}
	forwards := cursor.After != 0
	if forwards {
		order = "ASC"
	}
	ids, err = q.ids(tx, cursor.After, below, order, cursor.Limit+1)
	if err != nil || len(ids) == 0 {
		return nil, around, err
	}
	more := len(ids) > cursor.Limit
	ids = ids[:min(len(ids), cursor.Limit)]
	if forwards {
		slices.Reverse(ids)
	}
	newest := ids[0]
	oldest := ids[len(ids)-1]

	var beyond []int64
	hasOlder := more
	hasNewer := false
	if forwards {
		beyond, err = q.ids(tx, 0, oldest, "DESC", 1)
		hasOlder = len(beyond) > 0
		hasNewer = more
	} else if cursor.Before != 0 {
		beyond, err = q.ids(tx, newest, q.below, "ASC", 1)
		hasNewer = len(beyond) > 0
	}
	if hasOlder {
		around.Older = oldest
	}
	if hasNewer {
		around.Newer = newest
	}
	return ids, around, err
}

// logPage reads one page of a log. byID selects the row whose id is its one argument.
func logPage[T any](
	tx *Tx, q logQuery, cursor model.Cursor, into fields[T], byID string,
) ([]T, model.Neighbours, error) {
	ids, around, err := q.page(tx, cursor)
	rows := make([]T, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		rows[i], err = one(tx, into, byID, ids[i])
	}
	return rows, around, err
}
