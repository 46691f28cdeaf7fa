package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

type document struct{ ID, Title, Text string }

type labelledQuery struct {
	Text string
	// Relevant are the ids of the documents that answer it.
	Relevant []string
}

type collection struct {
	documents []document
	queries   []labelledQuery
}

func readCollection(folder string) (collection, error) {
	documents, documentsErr := readLines[document](filepath.Join(folder, "docs.jsonl"))
	queries, err := readLines[labelledQuery](filepath.Join(folder, "queries.jsonl"))
	queries = slices.DeleteFunc(queries, func(q labelledQuery) bool { return len(q.Relevant) == 0 })
	if err == nil && len(queries) == 0 {
		err = errors.New(`no query lists "relevant" documents`)
	}
	return collection{documents, queries}, errors.Join(documentsErr, err)
}

func readLines[T any](path string) ([]T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var rows []T
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		if strings.TrimSpace(line) != "" {
			var row T
			if err := json.Unmarshal([]byte(line), &row); err != nil {
				return nil, fmt.Errorf("%s, line %d: %w", path, i+1, err)
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// language makes up words. None is on any stop list, so an engine gains nothing from having one.
type language struct {
	name, space, stop string
	// word spells the word of a rank; the commonest is 0.
	word func(random *rand.Rand, rank int) string
}

var (
	english = language{"English", " ", ". ", func(random *rand.Rand, rank int) string {
		const consonants, vowels = "bcdfghklmnprstvz", "aeiou"
		var word []byte
		for range 1 + len(strconv.Itoa(rank))/2 {
			word = append(word, consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))])
		}
		return string(word) + []string{"k", "m", "rt", "nd", "ks", "nded", "rting", "tion"}[random.IntN(8)]
	}}
	chinese = language{"Chinese", "", "。", func(random *rand.Rand, rank int) string {
		var word []rune
		for range 1 + min(rank/20, 1) + random.IntN(5)/4 {
			word = append(word, 0x5600+rune(random.IntN(1+random.IntN(min(50+rank, 5000)))))
		}
		return string(word)
	}}
)

const (
	vocabularySize = 50_000
	zipfQueries    = 100
)

// zipfCollection has words as frequent as in real text. A query is two to eight words in a row
// from one document, as one might remember them: with one more word that may not be there.
// Titles are only numbers, as made-up ones would say nothing about their documents.
func zipfCollection(in language, size int) collection {
	random := rand.New(rand.NewPCG(uint64(size), 7))
	vocabulary := make([]string, vocabularySize)
	for rank := range vocabulary {
		vocabulary[rank] = in.word(random, rank)
	}
	zipf := rand.NewZipf(random, 1.07, 2, vocabularySize-1)
	draw := func(count int) []string {
		words := make([]string, count)
		for i := range words {
			words[i] = vocabulary[zipf.Uint64()]
		}
		return words
	}
	var set collection
	for i := range size {
		id := strconv.Itoa(i)
		words := draw(40 + random.IntN(1+random.IntN(320)))
		var text strings.Builder
		for sentence := range slices.Chunk(words, 12) {
			text.WriteString(strings.Join(sentence, in.space) + in.stop)
		}
		set.documents = append(set.documents, document{id, "No. " + id, text.String()})
		if i%max(1, size/zipfQueries) == 0 {
			remembered := words[random.IntN(len(words)-8):][:2+random.IntN(7)]
			set.queries = append(set.queries, labelledQuery{
				strings.Join(slices.Concat(remembered, draw(1)), in.space), []string{id},
			})
		}
	}
	return set
}
