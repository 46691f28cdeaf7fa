package db

import (
	"context"
	"crypto/rand"
	"strconv"
	"strings"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// An index numbers its passages in the order of writing, and an edit makes new ones. So the passages
// past a build's mark are the queue, and a write has nothing to add to it.

// Corpora are in the order in which their vectors are made.
var Corpora = []Corpus{Memories, Documents, Messages}

// vectorHold is how long other processes leave a batch to the one that took it. After a kill it runs out.
const vectorHold = 20 * time.Second

// VectorBatch is the next passages of an index that need vectors.
type VectorBatch struct {
	Texts []string

	index    string
	build    vectorBuild
	passages []int
}

// VectorCounts says how many of a namespace's passages have a vector of a space, and how many wait for one.
func (tx *Tx) VectorCounts(namespace, space string) (indexed, pending int, err error) {
	for _, corpus := range Corpora {
		index := corpus.indexName(namespace)
		build, err := tx.vectorBuild(index)
		if err != nil {
			return 0, 0, err
		}
		if build.space != space {
			build.next = 0
		}
		var queued, unnumbered int
		_, err = one(tx, func(*struct{}) []any { return []any{&queued, &unnumbered} },
			`SELECT (SELECT count(*) FROM search_passages WHERE index_name = ? AND passage >= ?),
				(SELECT count(*) FROM search_pending WHERE index_name = ?)`, index, build.next, index)
		if err != nil {
			return 0, 0, err
		}
		indexed += max(0, build.passages-queued)
		pending += queued + unnumbered
	}
	return indexed, pending, nil
}

func (tx *Tx) vectorsDue(index, space string) (bool, error) {
	return one(tx, column[bool], `SELECT NOT EXISTS (
			SELECT 1 FROM search_builds WHERE index_name = ? AND space = ? AND held_until > ?
		) AND (EXISTS (SELECT 1 FROM search_pending WHERE index_name = ?) OR EXISTS (
			SELECT 1 FROM search_passages WHERE index_name = ? AND passage >= coalesce(
				(SELECT next_passage FROM search_builds WHERE index_name = ? AND space = ?), 0)))`,
		index, space, int64(model.Now()), index, index, index, space)
}

// TakeVectorBatch returns nil if nothing waits, or another process is at it. End it with
// SaveVectors or ReleaseVectorBatch.
func (s *Store) TakeVectorBatch(
	ctx context.Context, corpus Corpus, setting *model.SearchSetting, limit int,
) (*VectorBatch, error) {
	batch := &VectorBatch{index: corpus.indexName(setting.Namespace)}
	due, err := Get(ctx, s, func(tx *Tx) (bool, error) { return tx.vectorsDue(batch.index, setting.Space()) })
	if err != nil || !due {
		return nil, err
	}
	err = s.writeRoutine(ctx, func(tx *Tx) (err error) {
		batch.build, err = tx.holdBuild(batch.index, setting)
		return err
	})
	if err != nil || batch.build.id == "" {
		return nil, err
	}
	return batch, s.Read(ctx, func(tx *Tx) error { return tx.readBatch(batch, corpus, setting.Namespace, limit) })
}

// holdBuild begins the build again if it is of another space. It returns a zero build if there is nothing to do.
func (tx *Tx) holdBuild(index string, setting *model.SearchSetting) (none vectorBuild, err error) {
	space := setting.Space()
	current, err := tx.SearchSetting(setting.Namespace)
	if err != nil || current == nil || current.Space() != space {
		return none, err
	}
	due, err := tx.vectorsDue(index, space)
	if err != nil || !due {
		return none, err
	}
	backlog, err := one(tx, column[int], `SELECT coalesce(max(backlog), 0) FROM search_pending WHERE index_name = ?`,
		index)
	if err != nil {
		return none, err
	}
	// Only this gives the newest passages their lasting numbers.
	if err := tx.flushPending(index, backlog); err != nil {
		return none, err
	}
	build, err := tx.vectorBuild(index)
	if err != nil {
		return none, err
	}
	if build.space != space {
		build = vectorBuild{id: rand.Text(), space: space}
	}
	return build, tx.exec(`INSERT INTO search_builds (index_name, id, space, next_passage, held_until)
		VALUES (?, ?, ?, ?, ?) ON CONFLICT (index_name) DO UPDATE SET id = excluded.id, space = excluded.space,
			next_passage = excluded.next_passage, held_until = excluded.held_until`,
		index, build.id, space, build.next, int64(model.Now().Add(vectorHold)))
}

func (tx *Tx) readBatch(batch *VectorBatch, corpus Corpus, namespace string, limit int) error {
	type numbered struct {
		number int
		search.Hit
	}
	passages, err := all(tx, func(p *numbered) []any { return []any{&p.number, &p.ID, &p.Start, &p.End} },
		`SELECT passage, id, start_byte, end_byte FROM search_passages WHERE index_name = ? AND passage >= ?
		ORDER BY passage LIMIT ?`, batch.index, batch.build.next, limit)
	var text titledText
	for i, p := range passages {
		if i == 0 || p.ID != passages[i-1].ID {
			text, err = tx.titledText(corpus, namespace, p.ID)
		}
		if err != nil {
			return err
		}
		batch.passages = append(batch.passages, p.number)
		batch.Texts = append(batch.Texts, text.passage(p.Passage))
	}
	return err
}

// titledText is a memory, a document, or a message under its sender's name.
type titledText struct{ title, body string }

func (t titledText) passage(p search.Passage) string {
	body := strings.TrimSpace(p.In(t.body))
	// A title that is only the start of its text adds nothing.
	if strings.HasPrefix(body, strings.TrimRight(t.title, "….")) {
		return strings.Clone(body)
	}
	return t.title + ": " + body
}

func (tx *Tx) titledText(corpus Corpus, namespace, id string) (titledText, error) {
	into := func(t *titledText) []any { return []any{&t.title, &t.body} }
	if corpus != Messages {
		return one(tx, into, `SELECT title, content FROM `+string(corpus)+` WHERE namespace = ? AND id = ?`,
			namespace, id)
	}
	seq, err := strconv.ParseInt(id, 10, 64)
	if err != nil {
		return titledText{}, err
	}
	message, err := one(tx, into, `SELECT sender, content FROM messages WHERE seq = ?`, seq)
	message.title = senderName(message.title)
	return message, err
}

// SaveVectors stores a vector for each text of a batch. It leaves out those whose
// text has gone meanwhile, and all of them if another process was quicker.
func (s *Store) SaveVectors(ctx context.Context, batch *VectorBatch, vectors []search.Vector) error {
	next := batch.build.next
	if len(batch.passages) > 0 {
		next = batch.passages[len(batch.passages)-1] + 1
	}
	return s.writeRoutine(ctx, func(tx *Tx) error {
		moved, err := tx.moveBuild(batch, next)
		for i := 0; moved && i < len(vectors) && err == nil; i++ {
			err = tx.exec(`INSERT INTO search_vectors (index_name, passage, vector)
				SELECT index_name, passage, ? FROM search_passages WHERE index_name = ? AND passage = ?
				ON CONFLICT (index_name, passage) DO UPDATE SET vector = excluded.vector`,
				[]byte(vectors[i]), batch.index, batch.passages[i])
		}
		return err
	})
}

// ReleaseVectorBatch leaves a batch for the next try.
func (s *Store) ReleaseVectorBatch(ctx context.Context, batch *VectorBatch) error {
	return s.writeRoutine(ctx, func(tx *Tx) error {
		_, err := tx.moveBuild(batch, batch.build.next)
		return err
	})
}

func (tx *Tx) moveBuild(batch *VectorBatch, next int) (bool, error) {
	moved, err := tx.change(`UPDATE search_builds SET next_passage = ?, held_until = 0
		WHERE index_name = ? AND id = ? AND next_passage = ?`, next, batch.index, batch.build.id, batch.build.next)
	return moved > 0, err
}
