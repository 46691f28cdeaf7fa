package meaning

import (
	"context"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
)

const (
	// queryTimeout is the most that a model can add to a search.
	queryTimeout = 2 * time.Second
	// longestQueryWait is the longest that searches do without a model that has failed.
	longestQueryWait = 15 * time.Second
	// queryEnds is how many characters of each end of a long query count. Small models take 512 tokens.
	queryEnds = 200
)

// keywordsOnly leaves out the reason, which may name an address that the caller is not to see.
var keywordsOnly = model.Phrasef("meaning.keywords_only",
	"the embedding model is not answering, so only keywords were matched")

// Query is what a model made of a search's text.
type Query struct {
	// Meaning is nil if the search is to use keywords alone.
	Meaning *search.Meaning
	// Warning is set if that is because the model failed.
	Warning model.Phrase

	tools     map[string]search.Vector
	toolFloor float32
}

// Understand asks the namespace's model, if it has one, for the meaning of a text. Call it outside any
// transaction. A failure of the model is a warning, never an error.
func (s *Service) Understand(ctx context.Context, namespace, text string) (Query, error) {
	return s.UnderstandLazily(ctx, namespace, func() (string, error) { return text, nil })
}

// UnderstandLazily is Understand for a text that is worth reading only if there is a model.
func (s *Service) UnderstandLazily(ctx context.Context, namespace string, read func() (string, error)) (Query, error) {
	setting, err := s.setting(ctx, namespace)
	if err != nil || setting == nil || !usable(&setting.Model) {
		return Query{}, err
	}
	text, err := read()
	if err != nil || !search.HasMeaning(text) {
		return Query{}, err
	}
	if !setting.Calibrated() && setting.Problem.Text == "" {
		return Query{}, nil // It was chosen a moment ago.
	}
	e := s.embedder(setting)
	vector := e.embedQuery(ctx, text)
	if len(vector) == 0 {
		return Query{Warning: keywordsOnly}, ctx.Err()
	}
	meaning := &search.Meaning{
		Text: text, Vector: vector, Space: e.space, Cache: &e.cache,
		Mean: float32(setting.Calibration.Mean), Spread: float32(setting.Calibration.Spread),
		Floor: float32(floor(setting, floorSpreads)), FloorGiven: setting.Options.MinSimilarity > 0,
	}
	return Query{Meaning: meaning, tools: *e.tools.Load(), toolFloor: float32(floor(setting, toolFloorSpreads))}, nil
}

// embedQuery returns nothing if the model fails, or has just failed.
func (e embedder) embedQuery(ctx context.Context, text string) search.Vector {
	var resting bool
	e.locked(func() { resting = e.queries.holds(&e.Model) })
	if resting || !e.Calibrated() {
		return nil
	}
	vectors, err := e.embed(ctx, queryTimeout, e.Options.QueryPrefix, bothEnds(text))
	if err == nil {
		e.locked(func() { e.queries = outage{} })
		return vectors[0]
	}
	if ctx.Err() != nil {
		return nil
	}
	e.locked(func() {
		// Administrators read the reason, and the query may be private.
		e.queries.extend(&e.Model, model.PhraseOf(chatmodel.WithoutInput(err)), longestQueryWait)
		if mayBlameInput(err) {
			e.queries.until = time.Time{} // One caller's text must not take the model from the others.
		}
	})
	return nil
}

// bothEnds leaves out the middle: what is asked about a pasted text comes before or after it.
func bothEnds(text string) string {
	characters := []rune(text)
	if len(characters) <= 2*queryEnds {
		return text
	}
	return string(characters[:queryEnds]) + "\n" + string(characters[len(characters)-queryEnds:])
}
