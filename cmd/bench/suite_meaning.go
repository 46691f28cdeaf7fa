package main

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// meaningTimeGoal is the most times as long as by keywords, and meaningShareGoal the least of an exact scan's hits.
	meaningTimeGoal, meaningShareGoal = 3, 0.98
	// passageWords keeps each document to one passage, and so to one vector.
	passageWords = 250
)

func init() {
	suites["meaning"] = func(l *lab) error {
		set := zipfCollection(english, *searchDocuments)
		for i, d := range set.documents {
			words := strings.Fields(d.Text)
			set.documents[i].Text = strings.Join(words[:min(len(words), passageWords)], " ")
		}
		model := new(embedder)
		endpoint := httptest.NewServer(model)
		defer endpoint.Close()
		keywords, meaning, err := l.twinSearchers(set.documents, endpoint.URL)
		if err != nil {
			return err
		}
		if err := timeLessEmbedding(model, set.queries, keywords, meaning); err != nil {
			return err
		}
		share, err := shareOfExactScan(model, set, meaning)
		if err == nil {
			l.reportMeaning(len(set.documents), keywords, meaning, share)
		}
		return err
	}
}

// twinSearchers serves the same data twice: by keywords alone, and with an embedding model.
func (l *lab) twinSearchers(documents []document, endpoint string) (keywords, meaning *searcher, err error) {
	others := len(l.running)
	loader, data, err := l.serveBuiltins()
	if err != nil {
		return nil, nil, err
	}
	ids, err := l.addDocuments(loader, documents)
	if err != nil {
		return nil, nil, err
	}
	l.stopAfter(others)
	twin := filepath.Join(filepath.Dir(data), "twin")
	if err := os.CopyFS(twin, os.DirFS(data)); err != nil {
		return nil, nil, err
	}
	plain, plainErr := l.serveCatflap(twin)
	embedded, err := l.serveCatflap(data)
	if plainErr != nil || err != nil {
		return nil, nil, cmp.Or(plainErr, err)
	}
	meaning = knowledgeSearcher("With meaning", embedded, ids)
	start := time.Now()
	err = embedAll(newHTTPClient(embedded.address, keyedPath), endpoint)
	meaning.loading = time.Since(start)
	return knowledgeSearcher("Keywords alone", plain, ids), meaning, err
}

// embedAll chooses the model and waits for its vectors. The floor is low, so that every query has ten hits by meaning.
func embedAll(p *httpClient, endpoint string) error {
	_, err := p.callBuiltin("web_save_ai_model",
		fmt.Sprintf(`{"model":"stand-in","base_url":%q,"purpose":"embedding","confirm":true}`, endpoint))
	if err == nil {
		_, err = p.callBuiltin("registry_set_search", `{"model":"stand-in","minSimilarity":0.01,"confirm":true}`)
	}
	if err != nil {
		return err
	}
	for {
		time.Sleep(time.Second)
		status, err := p.callBuiltin("registry_get_search", `{}`)
		if err != nil || status.Get("pending").Int() == 0 {
			return err
		}
		if status.Get("problem").Exists() {
			return fmt.Errorf("embedding: %s", status.Get("problem"))
		}
	}
}

// timeLessEmbedding puts each query to each engine in turn.
func timeLessEmbedding(model *embedder, queries []labelledQuery, engines ...*searcher) error {
	for _, q := range queries {
		for _, engine := range engines {
			model.busy.Store(0)
			start := time.Now()
			if _, err := engine.search(q.Text); err != nil {
				return fmt.Errorf("%s, %q: %w", engine.name, q.Text, err)
			}
			engine.millis = append(engine.millis, millisSince(start.Add(time.Duration(model.busy.Load()))))
		}
	}
	return nil
}

// shareOfExactScan asks in synonyms, so that meaning alone ranks, and compares with a scan of unrounded vectors.
func shareOfExactScan(model *embedder, set collection, engine *searcher) (float64, error) {
	type candidate struct {
		id         string
		vector     *vector
		similarity float32
	}
	var candidates []candidate
	for _, d := range set.documents {
		candidates = append(candidates, candidate{id: d.ID, vector: model.embed(d.Text)})
	}
	found := 0
	for _, q := range set.queries {
		text := synonymMark + strings.ReplaceAll(q.Text, " ", " "+synonymMark)
		ids, err := engine.search(text)
		if err != nil {
			return 0, err
		}
		asked := model.embed(text)
		for i, c := range candidates {
			candidates[i].similarity = asked.dot(c.vector)
		}
		slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.similarity, a.similarity) })
		for _, c := range candidates[:min(len(candidates), searchDepth)] {
			if slices.Contains(ids, c.id) {
				found++
			}
		}
	}
	return float64(found) / float64(searchDepth*len(set.queries)), nil
}

func (l *lab) reportMeaning(documents int, keywords, meaning *searcher, share float64) {
	const heading = "Documents | Search | >p50 ms | >p95 ms | >Time ratio, p50 and p95 | >Of an exact top ten | Goal | " +
		">Embedding s"
	ratio50 := meaning.percentile(50) / keywords.percentile(50)
	ratio95 := meaning.percentile(95) / keywords.percentile(95)
	goal := verdict(fmt.Sprintf("≤ %d×, ≥ %g", meaningTimeGoal, meaningShareGoal),
		max(ratio50, ratio95) <= meaningTimeGoal && share >= meaningShareGoal)
	l.row(heading, "%d | %s | %.2f | %.2f |  |  |  | ", documents, keywords.name, keywords.percentile(50),
		keywords.percentile(95))
	l.row(heading, " | %s | %.2f | %.2f | %.1f×, %.1f× | %.3f | %s | %.0f", meaning.name, meaning.percentile(50),
		meaning.percentile(95), ratio50, ratio95, share, goal, meaning.loading.Seconds())
}
