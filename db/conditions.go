package db

import (
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
)

// conditions builds a WHERE clause from the filters that are set.
type conditions struct {
	sql  string
	args []any
}

func where(condition string, args ...any) *conditions { return &conditions{condition, args} }

func (c *conditions) and(condition string, args ...any) *conditions {
	c.sql = c.sql + " AND " + condition
	c.args = append(c.args, args...)
	return c
}

// equal adds "column = value" unless the value is empty.
func (c *conditions) equal(column, value string) *conditions {
	if value == "" {
		return c
	}
	return c.and(column+" = ?", value)
}

// matching starts the conditions for find, count and list. column is where listing.Text is looked for.
func matching(column string, listing model.Listing) *conditions {
	if listing.Text == "" {
		return &conditions{}
	}
	return new(conditions).and(contains(column), escapeLike(listing.Text))
}

// tagged adds that the tags column holds a tag, unless that is empty.
func (c *conditions) tagged(tag string) *conditions {
	if tag == "" {
		return c
	}
	quoted, _ := json.Marshal(tag) // Invalid UTF-8 is in no stored tag, and so matches nothing.
	return c.and(contains("tags"), escapeLike(string(quoted)))
}

// contains is the condition that a column holds some text, whatever the case of its ASCII letters.
// Its one argument is made by escapeLike.
func contains(column string) string { return "(" + column + `) LIKE ? ESCAPE '\'` }

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

func escapeLike(text string) string { return "%" + likeEscaper.Replace(text) + "%" }
