package search

import (
	"bytes"
	"cmp"
	"iter"
	"math"
	"slices"
	"sync"
)

// BM25's constants: how soon repeats of a term stop counting, and how much length counts against a passage.
const (
	saturation   = 1.2
	lengthEffect = 0.75
)

// Hit is a text that matches, by its best passage.
type Hit struct {
	ID    string
	Score float64
	// Alike is set if the passage is near the query in meaning, whatever its words.
	Alike bool
	Passage
}

// View is one consistent state of an index.
type View struct {
	// Passages and Tokens are totals over the passages that are not deleted.
	Passages, Tokens int
	Deleted          Set
	// Runs are held in memory, and searched term by term.
	Runs []Run
	// Stored, if set, visits the other blocks that may hold a term from first to last.
	Stored func(first, last []byte, visit func(Block)) error
}

// Add puts a text in the view's memory, numbering its passages from base.
func (v *View) Add(text Text, base int) {
	v.Runs = append(v.Runs, Run{text.Terms, base})
	for _, passage := range text.Passages {
		v.Passages++
		v.Tokens += passage.Tokens
	}
}

// reader finds the postings of clauses that come in ascending order, passing over each run only once.
type reader struct {
	*View
	unread   []Run
	postings []posting
}

func (v *View) reader() *reader { return &reader{View: v, unread: slices.Clone(v.Runs)} }

// read returns a clause's postings, which hold until the next read.
func (r *reader) read(c clause) ([]posting, error) {
	r.postings = r.postings[:0]
	for i := range r.unread {
		r.collect(&r.unread[i], c)
	}
	if r.Stored != nil {
		if err := r.Stored(c.first, c.last, func(b Block) { r.collect(&Run{Block: b}, c) }); err != nil {
			return nil, err
		}
	}
	if c.isPrefix() {
		r.postings = strongest(r.postings)
	}
	return r.postings, nil
}

// collect also drops the run's terms that come before the clause.
func (r *reader) collect(run *Run, c clause) {
	for rest := []byte(run.Block); len(rest) > 0; {
		var term, list []byte
		term, rest = cutField(rest)
		list, rest = cutField(rest)
		switch {
		case bytes.Compare(term, c.first) < 0:
			run.Block = rest
		case bytes.Compare(term, c.last) <= 0:
			r.postings = decode(r.postings, list, run.Base, r.Deleted)
		default:
			return
		}
	}
}

// strongest keeps one posting for each passage: the one with the highest count.
func strongest(postings []posting) []posting {
	var places [][]int32
	kept := postings[:0]
	for _, p := range postings {
		place := &pageOf(&places, p.passage/PageSize, PageSize)[p.passage%PageSize]
		if *place == 0 {
			kept = append(kept, p)
			*place = int32(len(kept))
		} else if p.count > kept[*place-1].count {
			kept[*place-1] = p
		}
	}
	return kept
}

// sparePostings spares each search from growing a buffer to the size of its commonest term.
var sparePostings = sync.Pool{New: func() any { return new([]posting) }}

// Scores holds a score for each passage, in pages. Zero is no match.
type Scores [][]float32

// Score ranks the admitted passages by BM25. Nothing is pruned or estimated, and a passage's score
// does not depend on which others are admitted.
func (v *View) Score(q Query, admitted Set) (*Keywords, error) {
	var damping [256]float32
	average := float32(max(v.Tokens, 1)) / float32(max(v.Passages, 1))
	for packed, length := range unpackedLengths {
		damping[packed] = saturation * (1 - lengthEffect + lengthEffect*length/average)
	}
	k := new(Keywords)
	// Whoever looks up one word wants all that has it.
	judged := q.Meaning != nil && !q.IsOneWord()
	r := v.reader()
	spare := sparePostings.Get().(*[]posting)
	r.postings = *spare
	defer func() {
		*spare = r.postings
		sparePostings.Put(spare)
	}()
	for _, c := range q.clauses {
		postings, err := r.read(c)
		if err != nil {
			return nil, err
		}
		matches := float64(len(postings))
		rarity := math.Log(1 + (float64(v.Passages)-matches+0.5)/(matches+0.5))
		weight := c.weight * float32(rarity)
		k.count(q, weight)
		if judged {
			k.hold(c, weight, postings, admitted)
		}
		weight *= saturation + 1
		var page []float32
		current := -1
		for _, p := range postings {
			if !admitted.Has(p.passage) {
				continue
			}
			number := p.passage / PageSize
			if number != current {
				page = pageOf((*[][]float32)(&k.Scores), number, PageSize)
				current = number
			}
			page[uint(p.passage)%PageSize] += weight * float32(p.count) / (float32(p.count) + damping[p.length])
		}
	}
	return k, nil
}

type scored struct {
	passage int
	score   float32
}

// better puts the newer of two equal passages first.
func better(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), b.passage-a.passage) }

// descending yields the matches from best to worst, sorting little more than is asked for.
func (s Scores) descending() iter.Seq[scored] {
	return func(yield func(scored) bool) {
		for done, count := 0, 64; ; done, count = count, count*16 {
			best := s.best(count)
			for _, next := range best[done:] {
				if !yield(next) {
					return
				}
			}
			if len(best) < count {
				return
			}
		}
	}
}

func (s Scores) best(count int) []scored {
	var best []scored
	var floor float32
	for number, page := range slices.Backward(s) {
		for at, score := range slices.Backward(page) {
			if score <= floor {
				continue
			}
			best = append(best, scored{number*PageSize + at, score})
			if len(best) == 2*count {
				slices.SortFunc(best, better)
				best = best[:count]
				floor = best[count-1].score
			}
		}
	}
	slices.SortFunc(best, better)
	return best[:min(len(best), count)]
}

// Hits are the best texts, each once. locate gives a passage's text and place; keep, if set, can refuse a text.
func (s Scores) Hits(
	limit int, locate func(passage int) (Hit, error), keep func(id string) (bool, error),
) ([]Hit, error) {
	var hits []Hit
	seen := map[string]bool{}
	for next := range s.descending() {
		if len(hits) >= limit {
			break
		}
		hit, err := locate(next.passage)
		wanted := !seen[hit.ID]
		if err == nil && wanted && keep != nil {
			wanted, err = keep(hit.ID)
		}
		if err != nil {
			return nil, err
		}
		seen[hit.ID] = true
		if wanted {
			hit.Score = float64(next.score)
			hits = append(hits, hit)
		}
	}
	return hits, nil
}
