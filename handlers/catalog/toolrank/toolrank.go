// Package toolrank finds a server's tools by a request in plain words.
package toolrank

import (
	"cmp"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/search"
)

// Tool is what is known of a tool. Method, Path and Tags are those of an HTTP tool's route.
type Tool struct {
	Name, Title, Description string
	Arguments                []string
	Method, Path             string
	Tags                     []string
}

// Hit is a tool that matches, by its place in the list that was indexed.
type Hit struct {
	Place int
	Score float64
}

// Index is safe for concurrent use.
type Index struct {
	keywords *search.Memory
	profiles []profile
	// rarity is each concept's inverse document frequency.
	rarity map[string]float64
}

// profile holds the concepts of the short texts that say what a tool is for.
type profile struct {
	name, summary, all []string
	deprecated         bool
}

var (
	placeholder = regexp.MustCompile(`\{\{.*?\}\}`)
	sentenceEnd = regexp.MustCompile(`\. |\n|。`)
)

// New indexes tools.
func New(tools []Tool) *Index {
	index := &Index{rarity: map[string]float64{}}
	items := make([]search.Item, len(tools))
	for place, tool := range tools {
		p := profileOf(&tool)
		index.profiles = append(index.profiles, p)
		for _, concept := range p.all {
			index.rarity[concept]++
		}
		said := search.Words(tool.Name + " " + tool.Description)
		kin := slices.Concat(roots(said), familiesOf(said))
		words := slices.Concat([]string{tool.Title, tool.Description}, tool.Arguments, p.all, kin)
		items[place] = search.Item{ID: strconv.Itoa(place), Title: tool.Name, Body: strings.Join(words, " ")}
	}
	for concept, holders := range index.rarity {
		index.rarity[concept] = math.Log(1 + float64(len(tools))/holders)
	}
	index.keywords = search.NewMemory(items)
	return index
}

func profileOf(tool *Tool) profile {
	description, deprecated := strings.CutPrefix(tool.Description, "Deprecated. ")
	name := search.Words(tool.Name)
	summary := search.Words(sentenceEnd.Split(description, 2)[0])
	path := placeholder.ReplaceAllString(tool.Path, "")
	others := search.Words(strings.Join(append([]string{tool.Title, path}, tool.Tags...), " "))
	others = append(others, string(methodActions[tool.Method]))
	if tool.Method == http.MethodGet && !strings.HasSuffix(tool.Path, "}}") && isPlural(path) {
		others = append(others, string(lists))
	}
	others = slices.DeleteFunc(others, func(word string) bool { return word == "" })
	return profile{concepts(name), concepts(summary), concepts(slices.Concat(name, summary, others)), deprecated}
}

// candidates is how many keyword matches are ranked again. It does not depend on the limit, so that pages agree.
const candidates = 100

// fitWeight lets a perfect fit outweigh a keyword score twenty times as high.
const fitWeight = 3

// Search returns the best tools that keep accepts.
func (index *Index) Search(text string, limit int, keep func(place int) bool) []Hit {
	parsed := parseRequest(text)
	placeOf := func(id string) int {
		place, _ := strconv.Atoi(id) // New wrote it.
		return place
	}
	query := search.Parse(parsed.keywords)
	keepID := func(id string) bool { return keep(placeOf(id)) }
	var hits []Hit
	for _, hit := range index.keywords.Search(query, max(limit, candidates), keepID) {
		hits = append(hits, Hit{placeOf(hit.ID), hit.Score})
	}
	best := hits[:min(len(hits), candidates)]
	for i := range best {
		best[i].Score *= index.fit(parsed.concepts, &index.profiles[best[i].Place])
	}
	slices.SortStableFunc(best, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[:min(len(hits), limit)]
}

// Full is the score of a tool that has each word of a request once, before its fit is counted.
func (index *Index) Full(text string) float32 { return index.keywords.Full(search.Parse(text)) }

// fit is at least 1, and rises as a tool is about all that was asked and about nothing else. Keywords alone
// prefer createIssueCommentAttachment to createIssue, since the longer name repeats more of them.
func (index *Index) fit(asked []string, p *profile) float64 {
	if p.deprecated {
		return 1
	}
	about := (index.share(p.name, asked) + index.share(p.summary, asked)) / 2
	covered := index.share(asked, p.all)
	return math.Exp(fitWeight * about * covered)
}

// share is the part of some concepts, weighed by rarity, that is among others.
func (index *Index) share(some, others []string) float64 {
	var found, total float64
	for _, concept := range some {
		total += index.rarity[concept]
		if _, among := slices.BinarySearch(others, concept); among {
			found += index.rarity[concept]
		}
	}
	if total == 0 {
		return 0
	}
	return found / total
}
