package meaning

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db/search"
)

// Tools are few and belong to no table, so each process keeps their vectors in memory.

// missingTools splits the namespace's tools into those that have a vector and those that wait for one.
func (e embedder) missingTools() (known map[string]search.Vector, missing []string) {
	held := *e.tools.Load()
	known = map[string]search.Vector{}
	for _, text := range e.service.ToolTexts(e.Namespace) {
		if vector, ok := held[text]; ok {
			known[text] = vector
		} else {
			missing = append(missing, text)
		}
	}
	slices.Sort(missing)
	return known, slices.Compact(missing)
}

// embedTools does one batch, and forgets the tools that have gone.
func (e embedder) embedTools(ctx context.Context) (progressed bool, err error) {
	known, missing := e.missingTools()
	missing = missing[:min(len(missing), batchSize)]
	vectors, err := e.embedAll(ctx, e.Options.TextPrefix, missing)
	if err != nil {
		return false, err
	}
	for i, text := range missing {
		known[text] = vectors[i]
	}
	e.tools.Store(&known)
	return len(missing) > 0, nil
}

// FuseTools adds a query's meaning to the keyword scores of the tools that keep accepts. A tool is
// numbered by its place in texts.
func (q Query) FuseTools(keywords *search.Keywords, texts []string, keep func(place int) bool) {
	var near []search.Near
	for place, text := range texts {
		if vector, ok := q.tools[text]; ok && keep(place) {
			near = append(near, search.Near{Passage: place, Similarity: q.Meaning.Vector.Similarity(vector)})
		}
	}
	forTools := *q.Meaning
	forTools.Floor = q.toolFloor
	forTools.Fuse(keywords, near, func(place int) bool { return q.tools[texts[place]] == nil })
}
