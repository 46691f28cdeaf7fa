package db

import (
	"strings"
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// Found is a row that a search found.
type Found[T any] struct {
	search.Hit
	Row T
	// Repeats are the ids of the memories that say the same, and were left out.
	Repeats []string
}

// SearchPreview is the most characters in the preview of a search result.
const SearchPreview = 300

// Excerpt is a part of a document that a search found.
type Excerpt struct {
	search.Hit
	// Heading is the path of headings that the passage is under.
	Heading, Text, Preview string
	// Offset is the character at which the passage starts.
	Offset int
}

// DocumentExcerpts are the passages of a document that a search found, best first.
type DocumentExcerpts struct {
	Title, Source string
	Excerpts      []Excerpt
}

// SearchDocuments finds the documents that best match a query, with up to each passages of every one. It holds
// only one of them in memory at a time.
func (tx *Tx) SearchDocuments(
	namespace string, query search.Query, limit, each int,
) ([]Found[DocumentExcerpts], error) {
	index, scores, err := tx.score(Documents, namespace, query, SearchFilter{})
	if err != nil {
		return nil, err
	}
	texts, err := scores.Passages(limit, each, index.locateFused)
	found := make([]Found[DocumentExcerpts], len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		found[i].Hit = texts[i][0]
		found[i].Row, err = tx.documentExcerpts(namespace, texts[i], query)
	}
	return found, err
}

func (tx *Tx) documentExcerpts(namespace string, hits []search.Hit, query search.Query) (DocumentExcerpts, error) {
	var content string
	document, err := one(tx, func(d *DocumentExcerpts) []any { return []any{&d.Title, &d.Source, &content} },
		`SELECT title, source, content FROM documents WHERE namespace = ? AND id = ?`, namespace, hits[0].ID)
	if err != nil {
		return document, err
	}
	sectionAt := search.Sections(content)
	for _, hit := range hits {
		section := sectionAt(hit.Start)
		// The preview keeps to the section, so that it shows nothing from under another heading.
		within := search.Hit{Passage: search.Passage{Start: hit.Start - section.Start, End: hit.End - section.Start}}
		preview := search.Preview(content[section.Start:section.End], within, query, SearchPreview)
		document.Excerpts = append(document.Excerpts, Excerpt{
			Hit: hit, Heading: section.Heading, Text: strings.Clone(hit.In(content)), Preview: strings.Clone(preview),
			Offset: utf8.RuneCountInString(content[:hit.Start]),
		})
	}
	return document, nil
}

func memoryAttributes(m *model.Memory, userID string) Attributes {
	return Attributes{
		Values: map[Field]string{
			fieldTarget: m.TargetID, fieldCharacter: m.CharacterName, fieldType: string(m.Type), fieldOwner: userID,
		},
		ExpiresAt: m.ExpiresAt,
	}
}

// SearchMemories finds a page of the memories that best match a query. cut reports that the window's
// bytes ended the page before its limit did.
func (tx *Tx) SearchMemories(
	namespace string, query search.Query, filter model.MemoryFilter, window model.Window,
) (found []Found[model.Memory], cut bool, err error) {
	narrowed := SearchFilter{Where: map[Field][]string{}}
	exact := memoryAttributes(&model.Memory{
		TargetID: filter.TargetID, CharacterName: filter.CharacterName, Type: filter.Type,
	}, shared)
	for field, value := range exact.Values {
		if value == "" {
			continue
		}
		narrowed.Where[field] = []string{value}
		if filter.WithGeneral {
			narrowed.Where[field] = []string{value, ""}
		}
	}
	if !filter.WithExpired {
		narrowed.LiveAt = model.Now()
	}
	return tx.foundMemories(namespace, query, narrowed, window, filter.WithRepeats)
}

// recalledBytes bounds the memories that are read for a context. It is more than the largest context holds.
const recalledBytes = 4 * model.PageBytes

// RecallMemories is SearchMemories among the unexpired that have one of the targets, and either a
// character's name or none.
func (tx *Tx) RecallMemories(
	namespace string, targetIDs []string, characterName string, query search.Query, limit int,
) ([]Found[model.Memory], error) {
	filter := SearchFilter{
		Where:  map[Field][]string{fieldTarget: targetIDs, fieldCharacter: {"", characterName}},
		LiveAt: model.Now(),
	}
	window := model.Window{Limit: limit, MaxBytes: recalledBytes}
	found, _, err := tx.foundMemories(namespace, query, filter, window, false)
	return found, err
}

// indexRecord indexes the text of a record that was just saved.
func (tx *Tx) indexRecord(corpus Corpus, r *model.Record, attributes Attributes, text search.Text) error {
	if r.Revision == 1 {
		return tx.IndexNew(corpus, r.Namespace, r.ID, attributes, text)
	}
	return tx.Index(corpus, r.Namespace, r.ID, attributes, text)
}
