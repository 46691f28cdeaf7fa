package search

import "regexp"

// Item is one thing in a Memory.
type Item struct {
	// ID comes back in hits. Title may be an identifier, such as getUserProfile.
	ID, Title, Body string
}

// Memory is an index of a fixed list, ranked as the stored ones are. It is safe for concurrent use.
type Memory struct {
	view     View
	passages []Hit
}

var camelHump = regexp.MustCompile(`(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// NewMemory indexes items. Of two that match equally well, the earlier comes first.
func NewMemory(items []Item) *Memory {
	m := new(Memory)
	for i := len(items) - 1; i >= 0; i-- {
		title := items[i].Title
		words := camelHump.ReplaceAllString(title, "$1$3 $2$4")
		if words != title {
			title += " " + words
		}
		text := Analyze(title, items[i].Body)
		m.view.Add(text, len(m.passages))
		for _, passage := range text.Passages {
			m.passages = append(m.passages, Hit{ID: items[i].ID, Passage: passage})
		}
	}
	blocks := Merge(m.view.Runs, nil)
	m.view.Runs = nil
	for _, block := range blocks {
		m.view.Runs = append(m.view.Runs, Run{Block: block})
	}
	return m
}

// Search returns the best items that keep, if set, accepts.
func (m *Memory) Search(q Query, limit int, keep func(id string) bool) []Hit {
	// Only a stored index can fail.
	matches, _ := m.view.Score(q, FullSet(len(m.passages)))
	hits, _ := matches.Hits(limit,
		func(passage int) (Hit, error) { return m.passages[passage], nil },
		func(id string) (bool, error) { return keep == nil || keep(id), nil })
	return hits
}

// Full is the Keywords.Full of a query.
func (m *Memory) Full(q Query) float32 {
	matches, _ := m.view.Score(q, nil) // Only a stored index can fail.
	return matches.Full
}
