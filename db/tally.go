package db

import "github.com/catflap/catflap/db/model"

// tally keeps the number of a namespace's rows in a table, so that no page has to count them.
func (tx *Tx) tally(namespace, table string, change int64) error {
	return tx.exec(`INSERT INTO row_counts (namespace, table_name, total) VALUES (?, ?, ?)
		ON CONFLICT (namespace, table_name) DO UPDATE SET total = row_counts.total + excluded.total`, namespace, table,
		change)
}

func (tx *Tx) tallied(namespace, table string) (int, error) {
	return one(tx, column[int], `SELECT coalesce(max(total), 0) FROM row_counts WHERE namespace = ? AND table_name = ?`,
		namespace, table)
}

// Holdings counts a namespace's agent data, expired memories included.
func (tx *Tx) Holdings(namespace string) (h model.Holdings, err error) {
	for table, total := range map[string]*int{
		sessions.name: &h.Sessions, characters.name: &h.Characters, worldBooks.name: &h.WorldBooks,
		memories.name: &h.Memories, documents.name: &h.Documents, aiModels.name: &h.Models,
	} {
		*total, err = tx.tallied(namespace, table)
		if err != nil {
			return h, err
		}
	}
	return h, nil
}
