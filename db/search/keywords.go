package search

import "unicode/utf8"

// sentenceClauses is about as many terms as a sentence has. No passage is expected to hold more of a longer query.
const sentenceClauses = 20

// Keywords is how passages match a query's terms.
type Keywords struct {
	Scores
	// Full is what a passage of usual length would score if it had each term once, or a sentence's worth of them.
	Full float32
	// held is, for each passage, the part of Full that its terms make up, whatever its length. It is nil
	// unless the matches are to be judged by their meaning.
	held Scores
	// sure are the passages whose match is not by chance, however little of the query they hold.
	sure Set
}

// count adds a clause, whose weight includes its rarity.
func (k *Keywords) count(q Query, weight float32) {
	k.Full += weight * min(1, sentenceClauses/float32(len(q.clauses)))
}

// hold notes which of the admitted passages have a clause.
func (k *Keywords) hold(c clause, weight float32, postings []posting, admitted Set) {
	mayBeName := len(postings) <= rareWord && utf8.RuneCount(c.first) > 1
	for _, p := range postings {
		if !admitted.Has(p.passage) {
			continue
		}
		k.held.Add(p.passage, weight)
		if mayBeName {
			k.sure.Add(p.passage)
		}
	}
}
