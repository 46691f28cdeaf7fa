package db

import (
	"database/sql"
	"errors"
	"slices"

	"github.com/catflap/catflap/db/search"
)

// staleVectors is how many vectors of deleted passages stay in memory, beyond as many as there are live ones.
const staleVectors = 1024

// vectorBuild is how far an index's vectors are made.
type vectorBuild struct {
	id, space string
	// next is the first passage without a vector, and passages counts those of the index.
	next, passages int
}

// vectorBuild is zero for an index that has none.
func (tx *Tx) vectorBuild(index string) (vectorBuild, error) {
	build, err := one(tx, func(b *vectorBuild) []any { return []any{&b.id, &b.space, &b.next, &b.passages} },
		`SELECT b.id, b.space, b.next_passage, x.passages
		FROM search_builds b JOIN search_indexes x ON x.name = b.index_name WHERE b.index_name = ?`, index)
	if errors.Is(err, sql.ErrNoRows) {
		return build, nil
	}
	return build, err
}

// fuse adds a query's meaning, if it has one, to its keyword scores. Vectors are numbered as passages
// are, so the set that admits keywords admits them too. admitted is used up.
func (x *openedIndex) fuse(
	corpus Corpus, keywords *search.Keywords, meaning *search.Meaning, admitted search.Set,
) error {
	if meaning == nil {
		return nil
	}
	build, err := x.tx.vectorBuild(x.name)
	if err != nil || build.space != meaning.Space {
		return err
	}
	vectors, err := meaning.Cache.Get(x.name, func(held *search.Vectors) error {
		return x.readVectors(held, build, meaning.Vector.Dimensions())
	})
	if err != nil {
		return err
	}
	admitted.Subtract(x.Deleted)
	holders, err := x.Holders(keywords, meaning.Text, admitted)
	if err != nil {
		return err
	}
	near := vectors.Near(meaning.Vector, admitted, build.next)
	// A memory is a single fact. Documents and messages were measured to gain nothing by this.
	if corpus == Memories && !meaning.FloorGiven {
		meaning.DiscountVague(near, &vectors)
	}
	meaning.DropChanceMatches(keywords, near, build.next)
	x.alike = meaning.Fuse(keywords, near, func(passage int) bool { return passage >= build.next })
	keywords.RaiseLiterals(holders)
	return nil
}

// readVectors reads those that were made since the last search.
func (x *openedIndex) readVectors(held *search.Vectors, build vectorBuild, dimensions int) error {
	if held.Build != build.id || held.Len() > 2*build.passages+staleVectors {
		*held = search.Vectors{Build: build.id}
	}
	first := held.Next
	if first >= build.next {
		return nil
	}
	held.Next = build.next
	var passage int
	var stored sql.RawBytes
	return x.tx.each([]any{&passage, &stored}, func() error {
		vector := search.Vector(stored)
		if vector.Dimensions() == dimensions {
			held.Add(passage, slices.Clone(vector))
		}
		return nil
	}, `SELECT passage, vector FROM search_vectors WHERE index_name = ? AND passage >= ? AND passage < ?
		ORDER BY passage`, x.name, first, build.next)
}

// locateFused is locate, and also says whether meaning found the passage.
func (x *openedIndex) locateFused(passage int) (search.Hit, error) {
	hit, err := x.locate(passage)
	hit.Alike = x.alike.Has(passage)
	return hit, err
}
