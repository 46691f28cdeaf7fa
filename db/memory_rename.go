package db

import (
	"database/sql"
	"errors"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// carryMemories moves everybody's memories to the name under which a character is about to be saved. Where another
// character has either name they stay, because the two could not be told apart again.
func (tx *Tx) carryMemories(c *model.Character) error {
	stored, err := one(tx, column[string], `SELECT name FROM characters WHERE namespace = ? AND id = ?`,
		c.Namespace, c.ID)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	from := strings.TrimSpace(stored)
	to := strings.TrimSpace(c.Name)
	if from == "" || to == "" || from == to {
		return nil
	}
	namesakes, err := one(tx, column[int],
		`SELECT count(*) FROM characters WHERE namespace = ? AND id <> ? AND trim(name) IN (?, ?)`,
		c.Namespace, c.ID, from, to)
	if err != nil || namesakes > 0 {
		return err
	}
	moved, err := all(tx, column[int64], `UPDATE memories SET character_name = ?, revision = revision + 1
		WHERE namespace = ? AND user_id IN (SELECT id FROM users UNION ALL SELECT '')
			AND character_name = ? AND character_name <> '' RETURNING seq`, to, c.Namespace, from)
	for i := 0; i < len(moved) && err == nil; i++ {
		_, _, err = tx.reindexNextMemory(moved[i] - 1) // The next after that is the memory itself.
	}
	return err
}
