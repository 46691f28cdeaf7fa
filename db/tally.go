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

// Holdings counts a namespace's agent data as the transaction sees it, expired memories included.
func (tx *Tx) Holdings(namespace string) (h model.Holdings, err error) {
	for total, count := range map[*int]func(*Tx, string) (int, error){
		&h.Sessions: sessions.total, &h.Characters: characters.total, &h.WorldBooks: worldBooks.total,
		&h.Memories: memories.total, &h.Documents: documents.total, &h.Models: aiModels.total,
	} {
		*total, err = count(tx, namespace)
		if err != nil {
			return h, err
		}
	}
	return h, nil
}
