package main

import (
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	searchSets = flag.String("search-sets", "",
		"folders of docs.jsonl and queries.jsonl for the relevance suite, separated by commas")
	searchDocuments = flag.Int("search-documents", searchGoalSize, "documents in each language of the search suite")
)

const (
	searchDepth = 10
	// searchGoal holds from searchGoalSize documents on.
	searchGoal, searchGoalSize = 10, 100_000
	// qualitySlack is how far nDCG@10 may fall below the peer's in the search suite.
	qualitySlack = 0.005
)

func init() {
	suites["search"] = func(l *lab) error {
		for _, language := range []language{english, chinese} {
			for _, size := range []int{max(1, *searchDocuments/100), *searchDocuments} {
				name := fmt.Sprintf("%s, %d documents", language.name, size)
				if strings.Contains(name, l.only) {
					if err := l.compareSearch(name, zipfCollection(language, size),
						size >= searchGoalSize); err != nil {
						return fmt.Errorf("%s: %w", name, err)
					}
				}
			}
		}
		return nil
	}
	suites["relevance"] = func(l *lab) error {
		if *searchSets == "" {
			fmt.Println("Not run: give labelled collections with -search-sets.")
		}
		for folder := range strings.FieldsFuncSeq(*searchSets, func(r rune) bool { return r == ',' }) {
			set, err := readCollection(folder)
			if err == nil {
				err = l.compareSearch(filepath.Base(folder), set, false)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", folder, err)
			}
		}
		return nil
	}
}

// searcher is an engine that holds a collection, and what has been measured on it.
type searcher struct {
	name string
	// search returns the ids of the best documents.
	search func(query string) ([]string, error)

	loading time.Duration
	millis  []float64
	ndcg    float64
}

// compareSearch puts each query to each engine in turn, one at a time.
func (l *lab) compareSearch(name string, set collection, hasGoal bool) error {
	defer l.stopAfter(len(l.running))
	var engines []*searcher
	for _, open := range []func([]document) (*searcher, error){l.catflapSearcher, l.fts5Searcher} {
		start := time.Now()
		engine, err := open(set.documents)
		if err != nil {
			return err
		}
		engine.loading = time.Since(start)
		engines = append(engines, engine)
	}
	for _, q := range set.queries {
		for _, engine := range engines {
			start := time.Now()
			ids, err := engine.search(q.Text)
			if err != nil {
				return fmt.Errorf("%s, %q: %w", engine.name, q.Text, err)
			}
			engine.millis = append(engine.millis, millisSince(start))
			engine.ndcg += ndcg(ids, q.Relevant) / float64(len(set.queries))
		}
	}
	l.reportSearch(name, engines[0], engines[1], hasGoal)
	return nil
}

func (l *lab) reportSearch(name string, ours, peer *searcher, hasGoal bool) {
	for _, engine := range []*searcher{ours, peer} {
		p50 := engine.percentile(50)
		p95 := engine.percentile(95)
		goal := ""
		ratio50 := p50 / ours.percentile(50)
		ratio95 := p95 / ours.percentile(95)
		if engine == peer && hasGoal {
			goal = verdict(fmt.Sprintf("≥ %d×, same nDCG", searchGoal), min(ratio50, ratio95) >= searchGoal &&
				ours.ndcg >= peer.ndcg-qualitySlack)
		}
		l.row("Collection | Engine | >nDCG@10 | >p50 ms | >p95 ms | >Time ratio, p50 and p95 | Goal | >Load s",
			"%s | %s | %.4f | %.2f | %.2f | %.1f×, %.1f× | %s | %.1f", name, engine.name, engine.ndcg, p50, p95,
			ratio50, ratio95, goal, engine.loading.Seconds())
		name = ""
	}
}

func (s *searcher) percentile(percent int) float64 {
	return percentile(slices.Sorted(slices.Values(s.millis)), percent)
}

// ndcg is the normalised discounted gain of a ranking, where a document is relevant or not.
func ndcg(ranked, relevant []string) float64 {
	var gain, ideal float64
	for rank := range searchDepth {
		worth := 1 / math.Log2(float64(rank+2))
		if rank < len(ranked) && slices.Contains(relevant, ranked[rank]) {
			gain += worth
		}
		if rank < len(relevant) {
			ideal += worth
		}
	}
	return gain / ideal
}
