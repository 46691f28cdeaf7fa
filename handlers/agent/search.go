package agent

import (
	"context"
	"math"
	"unicode/utf8"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/op"
)

// Search is what every search takes.
type Search struct {
	Query string `json:"query" jsonschema:"required,minLength=1" doc:"Words or a whole sentence, in any language. There is no query syntax."`
	TopK  int    `json:"top_k,omitzero" jsonschema:"minimum=1,maximum=1000,default=5" doc:"The most results to return."`
}

// Results are what a search found, best first.
type Results[T any] struct {
	Query   string `json:"query"`
	Count   int    `json:"count"`
	Results []T    `json:"results"`
	// NextOffset is set when long results ended the page before top_k did.
	NextOffset int `json:"next_offset,omitzero"`
	// Warning is set when the embedding model failed.
	Warning string `json:"warning,omitzero"`

	warning model.Phrase
}

// SearchWarning is Warning in a form that can be translated.
func (r Results[T]) SearchWarning() model.Phrase { return r.warning }

// runSearch runs find, and shows each row that it finds through present.
func runSearch[Row, T any](ctx context.Context, s *Service, r *op.Request, in Search,
	find func(*db.Tx, search.Query) ([]db.Found[Row], error), present func(*db.Found[Row]) T,
) (Results[T], error) {
	understood, err := s.meaning.Understand(ctx, r.Namespace(), in.Query)
	if err != nil {
		return Results[T]{}, err
	}
	query := search.Parse(in.Query)
	query.Meaning = understood.Meaning
	out := Results[T]{Query: in.Query, Warning: understood.Warning.Text, warning: understood.Warning}
	err = r.Read(ctx, func(tx *db.Tx) error {
		found, err := find(tx, query)
		for i := range found {
			found[i].Score = rounded(found[i].Score)
			out.Results = append(out.Results, present(&found[i]))
		}
		return err
	})
	out.Count = len(out.Results)
	return out, err
}

// rounded keeps a match above zero, however weak.
func rounded(score float64) float64 { return math.Ceil(score*1000) / 1000 }

type SearchKnowledge struct {
	Search
	MaxPassages int `json:"max_passages,omitzero" jsonschema:"minimum=1,maximum=10,default=3" doc:"The most passages of each document."`
}

// DocumentHit is a document, by its best passage.
type DocumentHit struct {
	DocID  string `json:"doc_id"`
	Title  string `json:"title"`
	Source string `json:"source,omitzero"`
	PassageHit
	// More are its other passages that match well.
	More []PassageHit `json:"more,omitempty"`
}

type PassageHit struct {
	// Heading is the path of headings that the passage is under.
	Heading string  `json:"heading,omitzero"`
	Score   float64 `json:"score"`
	Preview string  `json:"preview"`
	// Offset is the character at which the passage starts.
	Offset int `json:"offset"`
	// Length, in characters, is for the console.
	Length int `json:"-"`
}

func documentHit(found *db.Found[db.DocumentExcerpts]) DocumentHit {
	var passages []PassageHit
	for _, e := range found.Row.Excerpts {
		length := utf8.RuneCountInString(e.Text)
		passages = append(passages, PassageHit{e.Heading, rounded(e.Score), e.Preview, e.Offset, length})
	}
	return DocumentHit{found.ID, found.Row.Title, found.Row.Source, passages[0], passages[1:]}
}

func (SearchKnowledge) Spec() op.Spec {
	return reads("web_search_knowledge",
		"Search the knowledge base, best match first. The preview shows a document's best passage, and more "+
			"its next best; read on with web_get_knowledge from an offset.")
}

func (in SearchKnowledge) Run(ctx context.Context, s *Service, r *op.Request) (Results[DocumentHit], error) {
	find := func(tx *db.Tx, query search.Query) ([]db.Found[db.DocumentExcerpts], error) {
		return tx.SearchDocuments(r.Namespace(), query, in.TopK, in.MaxPassages)
	}
	return runSearch(ctx, s, r, in.Search, find, documentHit)
}

type SearchMemories struct {
	Search
	MemoryFilter
	IncludeGeneral bool `json:"include_general,omitzero" doc:"With target_id or character_name, also the memories that apply to all, as a context has them."`
	IncludeRepeats bool `json:"include_repeats,omitzero" doc:"Give each of the memories that say the same."`
	Offset         int  `json:"offset,omitzero" jsonschema:"minimum=0,maximum=10000" doc:"How many of the best results to skip."`
}

type MemoryHit struct {
	model.Memory
	Score float64 `json:"score"`
	// Repeats are the ids of the memories that say the same, and were left out.
	Repeats []string `json:"repeats,omitempty"`
}

func (SearchMemories) Spec() op.Spec {
	return reads("web_search_memories", "Search the titles and contents of memories, best match first.")
}

func (in SearchMemories) Run(ctx context.Context, s *Service, r *op.Request) (Results[MemoryHit], error) {
	filter := in.filter()
	filter.WithGeneral = in.IncludeGeneral
	filter.WithRepeats = in.IncludeRepeats
	var cut bool
	find := func(tx *db.Tx, query search.Query) (found []db.Found[model.Memory], err error) {
		found, cut, err = tx.SearchMemories(r.Namespace(), query, filter, model.PageAt(in.Offset, in.TopK))
		return found, err
	}
	out, err := runSearch(ctx, s, r, in.Search, find, func(found *db.Found[model.Memory]) MemoryHit {
		return MemoryHit{found.Row, found.Score, found.Repeats}
	})
	if cut {
		out.NextOffset = in.Offset + out.Count
	}
	return out, err
}

type SearchMessages struct {
	Search
	SessionID string `json:"session_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"Only this session; all when left out."`
	Neighbors int    `json:"neighbors,omitzero" jsonschema:"minimum=0,maximum=5" doc:"How many turns to give before and after each hit."`
}

type MessageHit struct {
	MessageRef
	SessionName string            `json:"session_name"`
	Role        model.MessageRole `json:"role"`
	Sender      string            `json:"sender"`
	Timestamp   model.Time        `json:"timestamp"`
	Score       float64           `json:"score"`
	Preview     string            `json:"preview"`
	Before      []Neighbor        `json:"before,omitempty"`
	After       []Neighbor        `json:"after,omitempty"`
}

// Neighbor is a turn near a hit.
type Neighbor struct {
	MessageID string            `json:"message_id"`
	Role      model.MessageRole `json:"role"`
	Sender    string            `json:"sender"`
	Preview   string            `json:"preview"`
}

func neighbors(turns []db.MessageExcerpt) (list []Neighbor) {
	for _, turn := range turns {
		list = append(list, Neighbor{turn.ID, turn.Role, turn.Sender, turn.Preview})
	}
	return list
}

func (SearchMessages) Spec() op.Spec {
	return reads("web_search_messages",
		"Search what was said in chat sessions, best match first. A message is also found by its sender "+
			"and by the turns around it. System messages are left out.")
}

func (in SearchMessages) Run(ctx context.Context, s *Service, r *op.Request) (Results[MessageHit], error) {
	return runSearch(ctx, s, r, in.Search, func(tx *db.Tx, query search.Query) ([]db.Found[db.MessageExcerpt], error) {
		return tx.SearchMessages(r.Namespace(), in.SessionID, query, in.TopK, in.Neighbors)
	}, func(found *db.Found[db.MessageExcerpt]) MessageHit {
		m := &found.Row
		return MessageHit{
			MessageRef{m.ID, SessionRef{m.SessionID}}, m.SessionName, m.Role, m.Sender, m.Timestamp, found.Score,
			m.Preview, neighbors(m.Before), neighbors(m.After),
		}
	})
}

// MatchedSpans lists the byte ranges of a result's text that a query matches, for the console to highlight.
func MatchedSpans(query, text string) [][2]int { return search.Parse(query).Spans(text) }

// AroundMatch is the part of a text, of at most limit characters, in which a query matches best. It has "..." at
// each end that was cut.
func AroundMatch(query, text string, limit int) string {
	if query == "" {
		return model.Preview(text, limit)
	}
	return search.Preview(text, search.Hit{Passage: search.Passage{End: len(text)}}, search.Parse(query), limit)
}
