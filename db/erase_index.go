package db

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/catflap/catflap/db/search"
)

// eraseBlocks is how many blocks one step looks at.
const eraseBlocks = 64

// unerasedIndex is an index that may still hold the terms of deleted passages.
type unerasedIndex struct {
	name                 string
	nextPassage, deleted int
}

// blockKey is a block's place in search_blocks.
type blockKey struct {
	segment  int
	lastTerm []byte
}

// indexes takes deleted passages' terms out of the search indexes, and reports whether any had some.
// A merge drops such terms too, so one that runs between the steps cannot carry any past them.
func (e eraser) indexes(ctx context.Context) (changed bool, err error) {
	var due []unerasedIndex
	err = e.read(ctx, func(tx *Tx) error {
		due, err = all(tx, func(x *unerasedIndex) []any { return []any{&x.name, &x.nextPassage, &x.deleted} },
			`SELECT name, next_passage, next_passage - passages FROM search_indexes
			WHERE next_passage - passages <> erased`)
		return err
	})
	for i := 0; i < len(due) && err == nil; i++ {
		err = e.index(ctx, due[i])
	}
	return len(due) > 0, err
}

func (e eraser) index(ctx context.Context, index unerasedIndex) error {
	var segments []int
	err := e.read(ctx, func(tx *Tx) (err error) {
		segments, err = all(tx, column[int], `SELECT id FROM search_segments WHERE index_name = ?`, index.name)
		return err
	})
	for i := 0; i < len(segments) && err == nil; i++ {
		err = e.segment(ctx, index.name, segments[i])
	}
	if err != nil {
		return err
	}
	return e.write(ctx, func(tx *Tx) error {
		// An index that was emptied meanwhile counts from zero again.
		return tx.exec(`UPDATE search_indexes SET erased = ? WHERE name = ? AND next_passage >= ?`,
			index.deleted, index.name, index.nextPassage)
	})
}

func (e eraser) segment(ctx context.Context, index string, segment int) error {
	at := blockKey{segment, []byte{}}
	for {
		var stale []staleBlock
		var next blockKey
		err := e.read(ctx, func(tx *Tx) (err error) {
			stale, next, err = tx.staleBlocks(index, at)
			return err
		})
		if err == nil && len(stale) > 0 {
			err = e.write(ctx, func(tx *Tx) (err error) {
				stale, next, err = tx.staleBlocks(index, at)
				for i := 0; i < len(stale) && err == nil; i++ {
					err = tx.replaceBlock(stale[i])
				}
				return err
			})
		}
		if err != nil || next.lastTerm == nil {
			return err
		}
		at = next
	}
}

// staleBlock is a block with postings of deleted passages, and what it is without them.
type staleBlock struct {
	blockKey
	kept []search.Block
}

// staleBlocks looks at some blocks after one. The key that it returns has no term at the segment's end.
func (tx *Tx) staleBlocks(index string, after blockKey) (stale []staleBlock, next blockKey, err error) {
	var deleted search.Set
	err = tx.readPages(&deleted, `SELECT page, bits FROM search_deleted WHERE index_name = ?`, index)
	if err != nil {
		return nil, next, err
	}
	var lastTerm []byte
	var block sql.RawBytes
	// The join is for a segment whose id has passed to another index since it was listed.
	err = tx.each([]any{&lastTerm, &block}, func() error {
		next = blockKey{after.segment, lastTerm}
		kept := search.Merge([]search.Run{{Block: search.Block(block)}}, deleted)
		if !bytes.Equal(slices.Concat(kept...), block) {
			stale = append(stale, staleBlock{next, kept})
		}
		return nil
	}, `SELECT b.last_term, b.postings FROM search_segments s CROSS JOIN search_blocks b
		WHERE s.id = ? AND s.index_name = ? AND b.segment = s.id AND b.last_term > ? ORDER BY b.last_term LIMIT ?`,
		after.segment, index, after.lastTerm, eraseBlocks)
	return stale, next, err
}

func (tx *Tx) replaceBlock(stale staleBlock) error {
	err := tx.exec(`DELETE FROM search_blocks WHERE segment = ? AND last_term = ?`, stale.segment, stale.lastTerm)
	for _, block := range stale.kept {
		err = errors.Join(err, tx.insertBlock(stale.segment, block))
	}
	return err
}
