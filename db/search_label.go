package db

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// labeller gathers the tags of passages that come in ascending order, and stores them a page at a time.
type labeller struct {
	tx   *Tx
	name string
	page int
	// members and expiring number the passages from the start of the page.
	members          map[label]*search.Set
	expiring         search.Set
	times            search.Expiries
	earliest, latest model.Time
}

func (tx *Tx) newLabeller(name string, page int) *labeller {
	return &labeller{tx: tx, name: name, page: page, members: map[label]*search.Set{}, earliest: math.MaxInt64}
}

func (l *labeller) add(passage int, t tags) error {
	page := passage / search.PageSize
	if page != l.page {
		if err := l.store(); err != nil {
			return err
		}
		*l = *l.tx.newLabeller(l.name, page)
	}
	at := passage % search.PageSize
	for held := range t.eachLabel {
		if l.members[held] == nil {
			l.members[held] = new(search.Set)
		}
		l.members[held].Add(at)
	}
	if t.expiresAt != 0 {
		l.expiring.Add(at)
		l.times = l.times.With(at, int64(t.expiresAt))
		l.earliest = min(l.earliest, t.expiresAt)
		l.latest = max(l.latest, t.expiresAt)
	}
	return nil
}

// store adds what was gathered to what the page already has.
func (l *labeller) store() error {
	for held, members := range l.members {
		err := l.tx.readPages(members, `SELECT 0, members FROM search_labels
			WHERE index_name = ? AND label = ? AND page = ?`, l.name, held[:], l.page)
		if err != nil {
			return err
		}
		err = l.tx.exec(`INSERT INTO search_labels (index_name, label, page, members) VALUES (?, ?, ?, ?)
			ON CONFLICT (index_name, label, page) DO UPDATE SET members = excluded.members`,
			l.name, held[:], l.page, members.Pack(0))
		if err != nil {
			return err
		}
	}
	if len(l.times) == 0 {
		return nil
	}
	return l.storeExpiries()
}

func (l *labeller) storeExpiries() error {
	var earliest, latest model.Time
	var members, times sql.RawBytes
	err := l.tx.each([]any{&earliest, &latest, &members, &times}, func() error {
		l.earliest = min(l.earliest, earliest)
		l.latest = max(l.latest, latest)
		l.expiring.AddPage(0, members)
		l.times = append(l.times, times...)
		return nil
	}, `SELECT earliest, latest, members, times FROM search_expiries WHERE index_name = ? AND page = ?`, l.name, l.page)
	if err != nil {
		return err
	}
	return l.tx.exec(`INSERT INTO search_expiries (index_name, page, earliest, latest, members, times)
		VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (index_name, page) DO UPDATE SET earliest = excluded.earliest,
			latest = excluded.latest, members = excluded.members, times = excluded.times`,
		l.name, l.page, int64(l.earliest), int64(l.latest), l.expiring.Pack(0), []byte(l.times))
}

// labelOldIndexes gives labels to the indexes that a migration found without them.
func (s *Store) labelOldIndexes(ctx context.Context) error {
	names, err := Get(ctx, s, func(tx *Tx) ([]string, error) {
		return all(tx, column[string], `SELECT index_name FROM search_unlabelled`)
	})
	for i := 0; i < len(names) && err == nil; i++ {
		err = s.Write(ctx, func(tx *Tx) error { return tx.labelOldIndex(names[i]) })
	}
	return err
}

func (tx *Tx) labelOldIndex(name string) error {
	due, err := tx.change(`DELETE FROM search_unlabelled WHERE index_name = ?`, name)
	if err != nil || due == 0 {
		return err // Another process has done it.
	}
	if err := tx.flushPending(name, 0); err != nil {
		return err
	}
	passages, err := one(tx, column[int], `SELECT next_passage FROM search_indexes WHERE name = ?`, name)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	for page := 0; page*search.PageSize < passages; page++ {
		labels := tx.newLabeller(name, page)
		if err := labels.gatherFromRows(); err != nil {
			return err
		}
		if err := labels.store(); err != nil {
			return err
		}
	}
	return nil
}

// gatherFromRows takes the attributes of the page's passages from their memories or messages.
func (l *labeller) gatherFromRows() error {
	const onPage = `p.index_name = ? AND p.passage >= ? AND p.passage < ?`
	first := l.page * search.PageSize
	var passage int
	namespace, ofMemories := strings.CutPrefix(l.name, Memories.indexName(""))
	if ofMemories {
		var m model.Memory
		return l.tx.each([]any{&passage, &m.TargetID, &m.CharacterName, &m.Type, &m.ExpiresAt},
			func() error { return l.add(passage, memoryAttributes(&m, shared).tags()) },
			`SELECT passage, target_id, character_name, type, expires_at FROM search_passages p CROSS JOIN memories m
			WHERE m.namespace = ? AND m.id = p.id AND `+onPage, namespace, l.name, first, first+search.PageSize)
	}
	var sessionID string
	return l.tx.each([]any{&passage, optional{&sessionID}},
		func() error { return l.add(passage, messageAttributes(sessionID, shared).tags()) },
		`SELECT passage, (SELECT s.id FROM messages m JOIN sessions s ON s.seq = m.session_seq
			WHERE m.seq = CAST(p.id AS BIGINT)) FROM search_passages p WHERE `+onPage,
		l.name, first, first+search.PageSize)
}
