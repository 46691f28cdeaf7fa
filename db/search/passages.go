package search

const (
	// lookFurther is how many passages past the last text's best are looked at for more of the same texts.
	lookFurther = 16
	// worthReading is the fraction of a text's best score that another of its passages needs.
	worthReading = 1.0 / 3
)

// Passages is Hits with up to each passages of every text. A text's best passage is the first of its list.
func (s Scores) Passages(limit, each int, locate func(passage int) (Hit, error)) (texts [][]Hit, err error) {
	places := map[string]int{}
	further := 0
	for next := range s.descending() {
		if len(texts) >= limit {
			further++
			if limit <= 0 || each == 1 || further > lookFurther {
				break
			}
		}
		hit, err := locate(next.passage)
		if err != nil {
			return nil, err
		}
		hit.Score = float64(next.score)
		place, known := places[hit.ID]
		switch {
		case !known && len(texts) < limit:
			places[hit.ID] = len(texts)
			texts = append(texts, []Hit{hit})
		case known && len(texts[place]) < each && hit.Score >= worthReading*texts[place][0].Score:
			texts[place] = append(texts[place], hit)
		}
	}
	return texts, nil
}
