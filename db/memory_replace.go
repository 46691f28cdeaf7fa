package db

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// repeatQuery finds the memories that say what one does. It is kept short, because it runs within a write.
func repeatQuery(m *model.Memory) search.Query {
	const titleChars, contentChars = 60, 140
	return search.Parse(model.Head(m.Title, titleChars) + "\n" + model.Head(m.Content, contentChars))
}

// SimilarMemories are the other memories on a memory's subject that apply where it does, the most alike first.
func (tx *Tx) SimilarMemories(m *model.Memory, limit int) ([]model.Memory, error) {
	filter := SearchFilter{
		Where:  map[Field][]string{fieldTarget: {"", m.TargetID}, fieldCharacter: {"", m.CharacterName}},
		LiveAt: model.Now(), Limit: limit + 1,
	}
	hits, err := tx.Search(Memories, m.Namespace, search.Like(m.Title, m.Content), filter)
	if err != nil {
		return nil, err
	}
	subject := subjectOf(m)
	var similar []model.Memory
	for _, hit := range hits {
		if hit.ID == m.ID || len(similar) == limit {
			continue
		}
		other, err := tx.Memory(m.Namespace, hit.ID)
		if err != nil {
			return nil, err
		}
		if other.Title == m.Title || subject.Resembles(subjectOf(&other)) {
			similar = append(similar, other)
		}
	}
	return similar, nil
}

// ReplaceMemory hides a memory in favour of a saved one. Its owner's repeats of it go too: a search showed
// them as one, and the next would otherwise take its place.
func (tx *Tx) ReplaceMemory(old, replacement *model.Memory) error {
	const mostRepeats = 100
	now := model.Now()
	filter := SearchFilter{
		Where: map[Field][]string{
			fieldTarget: {old.TargetID}, fieldCharacter: {old.CharacterName}, fieldOwner: {tx.ownerOf(&old.Record)},
		},
		LiveAt: now, Limit: mostRepeats,
	}
	hits, err := tx.Search(Memories, old.Namespace, repeatQuery(old), filter)
	if err != nil {
		return err
	}
	said := factOf(old, now)
	for _, hit := range hits {
		if hit.ID == old.ID || hit.ID == replacement.ID {
			continue
		}
		other, err := tx.Memory(old.Namespace, hit.ID)
		if err == nil && factOf(&other, now) == said {
			err = tx.retireMemory(&other, replacement.ID, now)
		}
		if err != nil {
			return err
		}
	}
	return tx.retireMemory(old, replacement.ID, now)
}

// retireMemory leaves UpdatedAt, which is the date of the fact.
func (tx *Tx) retireMemory(m *model.Memory, replacementID string, now model.Time) error {
	m.ReplacedBy = replacementID
	if !m.Expired(now) {
		m.ExpiresAt = now
	}
	return tx.SaveMemory(m)
}
