package db

import (
	"cmp"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

const (
	// nearEqual is the fraction of a memory's score from which a newer one on its subject goes before it.
	nearEqual = 0.8
	// overtaken is the most places that a newer memory moves up.
	overtaken = 4
	// maxRepeats bounds how many memories a search reads only to leave them out.
	maxRepeats = 1000
	// heldBytes is how much of each memory's text is kept while they are being ranked.
	heldBytes = 2000
)

// fact is equal for memories that repeat each other.
type fact struct {
	search.Statement
	target, character string
	hidden            bool
}

func factOf(m *model.Memory, now model.Time) fact {
	return fact{search.StatementOf(m.Title, m.Content), m.TargetID, m.CharacterName, m.Expired(now)}
}

func subjectOf(m *model.Memory) search.Subject {
	return search.SubjectOf(model.Head(m.Title, heldBytes) + "\n" + model.Head(m.Content, heldBytes))
}

// rankedMemory is a memory on its way to a page of results.
type rankedMemory struct {
	Found[model.Memory]
	// shortened is set when Row holds only the start of its text.
	shortened bool
}

func (tx *Tx) foundMemories(
	namespace string, query search.Query, filter SearchFilter, window model.Window, withRepeats bool,
) (found []Found[model.Memory], cut bool, err error) {
	end := window.Offset + window.Limit
	ranked, err := tx.distinctMemories(namespace, query, filter, end+overtaken, withRepeats)
	if err != nil {
		return nil, false, err
	}
	preferNewer(ranked)
	room := window.Room()
	for _, m := range ranked[min(window.Offset, len(ranked)):min(end, len(ranked))] {
		if m.shortened {
			m.Row, err = tx.Memory(namespace, m.ID)
			if err != nil {
				return nil, false, err
			}
		}
		m.Row.Extra = nil
		if !room.Take(len(m.Row.Title) + len(m.Row.Content)) {
			return found, true, nil
		}
		found = append(found, m.Found)
	}
	return found, false, nil
}

// distinctMemories are the best matches, each fact once. It searches deeper while repeats leave it short of wanted.
func (tx *Tx) distinctMemories(
	namespace string, query search.Query, filter SearchFilter, wanted int, withRepeats bool,
) (ranked []*rankedMemory, err error) {
	now := model.Now()
	facts := map[fact]*rankedMemory{}
	read := map[string]bool{}
	for filter.Limit = wanted; ; filter.Limit = min(4*filter.Limit, wanted+maxRepeats) {
		hits, err := tx.Search(Memories, namespace, query, filter)
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			if read[hit.ID] || len(ranked) == wanted {
				continue
			}
			read[hit.ID] = true
			m, err := tx.Memory(namespace, hit.ID)
			if err != nil {
				return nil, err
			}
			said := factOf(&m, now)
			first, repeated := facts[said]
			if repeated && !withRepeats {
				first.Repeats = append(first.Repeats, m.ID)
				continue
			}
			facts[said] = holdMemory(hit, m)
			ranked = append(ranked, facts[said])
		}
		if len(ranked) == wanted || len(hits) < filter.Limit || filter.Limit == wanted+maxRepeats {
			return ranked, nil
		}
	}
}

func holdMemory(hit search.Hit, m model.Memory) *rankedMemory {
	shortened := len(m.Title)+len(m.Content) > heldBytes
	if shortened {
		m.Title = strings.Clone(model.Head(m.Title, heldBytes))
		m.Content = strings.Clone(model.Head(m.Content, heldBytes))
	}
	m.Extra = nil
	return &rankedMemory{Found[model.Memory]{Hit: hit, Row: m}, shortened}
}

// preferNewer moves a memory before an older one on the same subject that matches hardly better. It takes that
// one's score, so that scores still descend.
func preferNewer(ranked []*rankedMemory) {
	for i, m := range ranked {
		for place := max(0, i-overtaken); place < i; place++ {
			if m.outdates(ranked[place]) {
				m.Score = ranked[place].Score
				copy(ranked[place+1:i+1], ranked[place:i])
				ranked[place] = m
				break
			}
		}
	}
}

func (m *rankedMemory) outdates(other *rankedMemory) bool {
	order := cmp.Or(cmp.Compare(m.Row.UpdatedAt, other.Row.UpdatedAt), cmp.Compare(m.Row.Seq, other.Row.Seq))
	return order > 0 && m.Score >= nearEqual*other.Score && subjectOf(&m.Row).Resembles(subjectOf(&other.Row))
}
