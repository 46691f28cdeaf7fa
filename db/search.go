package db

import (
	"database/sql"
	"errors"

	"github.com/catflap/catflap/db/search"
)

// Corpus is a kind of text. Each namespace has an index of each.
type Corpus string

// The corpora.
const (
	Documents Corpus = "documents"
	Memories  Corpus = "memories"
	Messages  Corpus = "messages"
)

func (c Corpus) indexName(namespace string) string { return string(c) + "/" + namespace }

// Search returns the texts that best match a query, best first.
func (tx *Tx) Search(corpus Corpus, namespace string, query search.Query, filter SearchFilter) ([]search.Hit, error) {
	index, scores, err := tx.score(corpus, namespace, query, filter)
	if err != nil {
		return nil, err
	}
	return scores.Hits(filter.Limit, index.locateFused, nil)
}

// score gives every passage that passes the filter its score.
func (tx *Tx) score(
	corpus Corpus, namespace string, query search.Query, filter SearchFilter,
) (index *openedIndex, scores search.Scores, err error) {
	if query.Empty() {
		return nil, nil, nil
	}
	index, err = tx.openIndex(corpus.indexName(namespace))
	if err != nil {
		return nil, nil, err
	}
	admitted, err := index.admitted(filter)
	if err != nil {
		return nil, nil, err
	}
	keywords, err := index.Score(query, admitted)
	if err != nil {
		return nil, nil, err
	}
	err = index.fuse(corpus, keywords, query.Meaning, admitted)
	return index, keywords.Scores, err
}

// openedIndex is an index as one transaction sees it, the pending texts included.
type openedIndex struct {
	search.View
	tx   *Tx
	name string
	// pending are the passages that are not yet in a segment. They are numbered from firstPending.
	pending      []pendingPassage
	firstPending int
	// alike are the passages that a search found by their meaning.
	alike search.Set
}

type pendingPassage struct {
	search.Hit
	tags
}

func (tx *Tx) openIndex(name string) (*openedIndex, error) {
	index := &openedIndex{tx: tx, name: name}
	_, err := one(tx, func(*struct{}) []any { return []any{&index.firstPending, &index.Passages, &index.Tokens} },
		`SELECT next_passage, passages, tokens FROM search_indexes WHERE name = ?`, name)
	if err == nil {
		index.Stored = index.visitBlocks
		err = tx.readPages(&index.Deleted, `SELECT page, bits FROM search_deleted WHERE index_name = ?`, name)
	}
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	var id string
	var analyzed []byte
	var tagged tags
	return index, tx.each([]any{&id, &analyzed, &tagged.labels, &tagged.expiresAt}, func() error {
		text := search.Decode(analyzed)
		index.Add(text, index.firstPending+len(index.pending))
		for _, passage := range text.Passages {
			index.pending = append(index.pending, pendingPassage{search.Hit{ID: id, Passage: passage}, tagged})
		}
		return nil
	}, `SELECT id, analyzed, labels, expires_at FROM search_pending WHERE index_name = ? ORDER BY backlog`, name)
}

// readPages adds to a set the pages that a query selects, each as its number and its passages.
func (tx *Tx) readPages(into *search.Set, query string, args ...any) error {
	var page int
	var bits sql.RawBytes
	return tx.each([]any{&page, &bits}, func() error {
		into.AddPage(page, bits)
		return nil
	}, query, args...)
}

func (x *openedIndex) visitBlocks(first, last []byte, visit func(search.Block)) error {
	var block sql.RawBytes
	return x.tx.each([]any{&block}, func() error {
		visit(search.Block(block))
		return nil
	}, `SELECT b.postings FROM search_segments s CROSS JOIN search_blocks b
		WHERE s.index_name = ? AND b.segment = s.id AND b.first_term <= ? AND b.last_term BETWEEN ?
			AND coalesce((SELECT last_term FROM search_blocks WHERE segment = s.id AND last_term >= ?
				ORDER BY last_term LIMIT 1), ?)`,
		x.name, last, first, last, last)
}

func (x *openedIndex) locate(passage int) (search.Hit, error) {
	if passage >= x.firstPending {
		return x.pending[passage-x.firstPending].Hit, nil
	}
	return one(x.tx, func(h *search.Hit) []any { return []any{&h.ID, &h.Start, &h.End, &h.Tokens} },
		`SELECT id, start_byte, end_byte, tokens FROM search_passages WHERE index_name = ? AND passage = ?`, x.name,
		passage)
}
