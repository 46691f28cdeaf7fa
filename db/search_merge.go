package db

import (
	"bytes"
	"database/sql"
	"errors"
	"slices"

	"github.com/catflap/catflap/db/search"
)

// Tests lower these, to reach deep merges with little text.
var (
	// maxBacklog is the pending bytes at which they become a segment. Every search reads them all.
	maxBacklog = 128 << 10
	// stepBlocks is the most blocks that one step of a merge takes from each segment.
	stepBlocks = 16
)

const (
	// pendingRowCost is what reading a row costs beyond its bytes.
	pendingRowCost = 100
	// mergeEffort is the bytes merged for each byte flushed. Each byte is merged once for each level,
	// so this keeps up with any index that fits on a disk, and no write waits for a whole large merge.
	mergeEffort = 10
)

// maxBacklog is lower for memories, since each that is added searches for similar ones.
func (c Corpus) maxBacklog() int {
	if c == Memories {
		return maxBacklog / 4
	}
	return maxBacklog
}

// mergeWidth is how many segments of a level become one of the next. Wide merges make writes cheaper,
// and narrow ones leave fewer segments to search.
func mergeWidth(level int) int {
	if level < 2 {
		return 8
	}
	return 4
}

// afterEveryTerm is no part of any UTF-8 text.
var afterEveryTerm = []byte{0xff}

type segment struct{ id, level, firstPassage int }

// flushPending turns an index's pending texts into a segment, and does a share of the merging.
func (tx *Tx) flushPending(name string, backlog int) error {
	index, err := tx.openIndex(name)
	if err != nil || len(index.pending) == 0 {
		return err
	}
	labels := tx.newLabeller(name, index.firstPending/search.PageSize)
	for i, p := range index.pending {
		if err := labels.add(index.firstPending+i, p.tags); err != nil {
			return err
		}
		if err := tx.exec(`INSERT INTO search_passages (index_name, passage, id, start_byte, end_byte, tokens)
			VALUES (?, ?, ?, ?, ?, ?)`, name, index.firstPending+i, p.ID, p.Start, p.End, p.Tokens); err != nil {
			return err
		}
	}
	if err := labels.store(); err != nil {
		return err
	}
	if err := tx.exec(`INSERT INTO search_indexes (name, next_passage, passages, tokens) VALUES (?, ?, ?, ?)
		ON CONFLICT (name) DO UPDATE SET next_passage = excluded.next_passage, passages = excluded.passages,
			tokens = excluded.tokens`,
		name, index.firstPending+len(index.pending), index.Passages, index.Tokens); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM search_pending WHERE index_name = ?`, name); err != nil {
		return err
	}
	if err := index.extendSegment(0, index.firstPending, search.Merge(index.Runs, nil)); err != nil {
		return err
	}
	for budget := backlog * mergeEffort; budget > 0; {
		inputs, err := index.dueForMerge()
		if len(inputs) == 0 {
			return err
		}
		moved, err := index.mergeStep(inputs)
		if err != nil {
			return err
		}
		budget -= moved
	}
	return nil
}

// extendSegment adds blocks to a segment, which it creates if need be.
func (x *openedIndex) extendSegment(level, firstPassage int, blocks []search.Block) error {
	id, err := one(x.tx, column[int], `INSERT INTO search_segments (id, index_name, level, first_passage)
		VALUES ((SELECT coalesce(max(id), 0) + 1 FROM search_segments), ?, ?, ?)
		ON CONFLICT (index_name, level, first_passage) DO UPDATE SET level = excluded.level RETURNING id`, x.name,
		level, firstPassage)
	for i := 0; i < len(blocks) && err == nil; i++ {
		err = x.tx.insertBlock(id, blocks[i])
	}
	return err
}

func (tx *Tx) insertBlock(segment int, block search.Block) error {
	first, last := block.Bounds()
	return tx.exec(`INSERT INTO search_blocks (segment, first_term, last_term, postings) VALUES (?, ?, ?, ?)`,
		segment, first, last, []byte(block))
}

// dueForMerge is the oldest segments of the lowest level that has enough. Going by the lowest
// means that a segment is never merged while it is still being written.
func (x *openedIndex) dueForMerge() ([]segment, error) {
	segments, err := all(x.tx, func(s *segment) []any { return []any{&s.id, &s.level, &s.firstPassage} },
		`SELECT id, level, first_passage FROM search_segments WHERE index_name = ? ORDER BY level, first_passage`,
		x.name)
	for i := 0; i < len(segments) && err == nil; i++ {
		end := i + mergeWidth(segments[i].level)
		if end <= len(segments) && segments[end-1].level == segments[i].level {
			return segments[i:end], nil
		}
	}
	return nil, err
}

// mergeStep moves the first terms of the inputs to a segment of the next level, and returns their bytes.
// Every posting is in exactly one segment after each step, so a merge needs no state and can stop anywhere.
func (x *openedIndex) mergeStep(inputs []segment) (moved int, err error) {
	last := afterEveryTerm
	for _, input := range inputs {
		reach, err := one(x.tx, column[[]byte], `SELECT last_term FROM search_blocks WHERE segment = ?
			ORDER BY last_term LIMIT 1 OFFSET ?`, input.id, stepBlocks-1)
		if err == nil {
			last = slices.MinFunc([][]byte{last, reach}, bytes.Compare)
		} else if !errors.Is(err, sql.ErrNoRows) {
			return 0, err
		}
	}
	var runs []search.Run
	for _, input := range inputs {
		blocks, err := all(x.tx, column[[]byte], `DELETE FROM search_blocks WHERE segment = ? AND first_term <= ?
			AND last_term <= coalesce((SELECT last_term FROM search_blocks WHERE segment = ? AND last_term >= ?
				ORDER BY last_term LIMIT 1), ?)
			RETURNING postings`, input.id, last, input.id, last, last)
		for i := 0; i < len(blocks) && err == nil; i++ {
			head, tail := search.Block(blocks[i]).Split(last)
			runs = append(runs, search.Run{Block: head})
			moved += len(head)
			if len(tail) > 0 {
				err = x.tx.insertBlock(input.id, tail)
			}
		}
		if err == nil && bytes.Equal(last, afterEveryTerm) {
			err = x.tx.exec(`DELETE FROM search_segments WHERE id = ?`, input.id)
		}
		if err != nil {
			return 0, err
		}
	}
	return moved, x.extendSegment(inputs[0].level+1, inputs[0].firstPassage, search.Merge(runs, x.Deleted))
}
