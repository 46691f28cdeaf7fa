package db

import (
	"errors"

	"github.com/catflap/catflap/db/search"
)

// Index makes a text findable, in place of any that had its id.
func (tx *Tx) Index(corpus Corpus, namespace, id string, attributes Attributes, text search.Text) error {
	if err := tx.Unindex(corpus, namespace, id); err != nil {
		return err
	}
	return tx.IndexNew(corpus, namespace, id, attributes, text)
}

// IndexNew is Index for an id that was just made. It usually writes one row.
func (tx *Tx) IndexNew(corpus Corpus, namespace, id string, attributes Attributes, text search.Text) error {
	name := corpus.indexName(namespace)
	analyzed := text.Encode()
	tagged := attributes.tags()
	backlog, err := one(tx, column[int], `SELECT coalesce(max(backlog), 0) FROM search_pending WHERE index_name = ?`,
		name)
	if err != nil {
		return err
	}
	backlog += len(analyzed) + pendingRowCost
	err = tx.exec(`INSERT INTO search_pending (index_name, backlog, id, analyzed, labels, expires_at)
		VALUES (?, ?, ?, ?, ?, ?)`, name, backlog, id, analyzed, tagged.labels, int64(tagged.expiresAt))
	if err != nil || backlog < corpus.maxBacklog() {
		return err
	}
	return tx.flushPending(name, backlog)
}

// Unindex takes texts out of every later search. An id that is not indexed is passed over.
func (tx *Tx) Unindex(corpus Corpus, namespace string, ids ...string) error {
	gone := removal{tx: tx, name: corpus.indexName(namespace)}
	for _, id := range ids {
		before := gone.passages
		err := gone.remove(byID, id)
		if err == nil && gone.passages == before {
			err = gone.removePending(id)
		}
		if err != nil {
			return err
		}
	}
	return gone.finish()
}

// UnindexWhere takes every text that has a value, which must not be empty, out of every later search.
func (tx *Tx) UnindexWhere(corpus Corpus, namespace string, field Field, value string) error {
	index, err := tx.openIndex(corpus.indexName(namespace))
	if err != nil {
		return err
	}
	doomed := labelOf(field, value)
	var members search.Set
	if err := index.addLabelled(&members, doomed); err != nil {
		return err
	}
	err = tx.exec(`DELETE FROM search_labels WHERE index_name = ? AND label = ?`, index.name, doomed[:])
	if err != nil {
		return err
	}
	gone := removal{tx: tx, name: index.name}
	for passage := range members.All() {
		if passage < index.firstPending {
			err = gone.remove(byPassage, passage)
		} else {
			err = gone.removePending(index.pending[passage-index.firstPending].ID)
		}
		if err != nil {
			return err
		}
	}
	return gone.finish()
}

// removal gathers deleted passages, so that the bitmap and the totals are written once.
type removal struct {
	tx               *Tx
	name             string
	deleted          search.Set
	passages, tokens int
}

const (
	// Without the hint, SQLite would walk all of the index's passages in the primary key.
	byID      = `INDEXED BY search_passages_by_id WHERE index_name = ? AND id = ?`
	byPassage = `WHERE index_name = ? AND passage = ?`
)

func (r *removal) remove(match string, value any) error {
	var passage, tokens int
	return r.tx.each([]any{&passage, &tokens}, func() error {
		r.deleted.Add(passage)
		r.passages++
		r.tokens += tokens
		return nil
	}, `DELETE FROM search_passages `+match+` RETURNING passage, tokens`, r.name, value)
}

// removePending scans the index's pending rows, of which there are at most a few hundred.
func (r *removal) removePending(id string) error {
	return r.tx.exec(`DELETE FROM search_pending WHERE index_name = ? AND id = ?`, r.name, id)
}

func (r *removal) finish() error {
	if r.passages == 0 {
		return nil
	}
	left, err := one(r.tx, column[int], `UPDATE search_indexes SET passages = passages - ?, tokens = tokens - ?
		WHERE name = ? RETURNING passages`, r.passages, r.tokens, r.name)
	if err != nil {
		return err
	}
	if left == 0 {
		return errors.Join(
			r.tx.exec(`DELETE FROM search_segments WHERE index_name = ?`, r.name),
			r.tx.exec(`DELETE FROM search_deleted WHERE index_name = ?`, r.name),
			r.tx.exec(`DELETE FROM search_labels WHERE index_name = ?`, r.name),
			r.tx.exec(`DELETE FROM search_expiries WHERE index_name = ?`, r.name),
			r.tx.exec(`DELETE FROM search_indexes WHERE name = ?`, r.name))
	}
	for page, bits := range r.deleted {
		if bits == nil {
			continue
		}
		err := r.tx.readPages(&r.deleted, `SELECT page, bits FROM search_deleted WHERE index_name = ? AND page = ?`,
			r.name, page)
		if err != nil {
			return err
		}
		if err := r.tx.exec(`INSERT INTO search_deleted (index_name, page, bits) VALUES (?, ?, ?)
			ON CONFLICT (index_name, page) DO UPDATE SET bits = excluded.bits`, r.name, page, bits); err != nil {
			return err
		}
	}
	return nil
}
