package shape

import (
	"context"
	"crypto/rand"
	"strings"
	"unicode/utf8"

	"github.com/valyala/bytebufferpool"

	"github.com/catflap/catflap/db/model"
)

const (
	// idLength is in letters of five bits. An id is of no use to anyone but its owner.
	idLength = 16
	// maxPath is the longest path that a query may give, in characters.
	maxPath = 1000
)

var buffers bytebufferpool.Pool

// Store keeps results for a while.
type Store interface {
	// Keep does not hold on to the result's body.
	Keep(ctx context.Context, result model.StoredResult) error
	// Find fails with the code not_found for a result that is gone, or is another's.
	Find(ctx context.Context, key model.ResultKey) (model.StoredResult, error)
}

// Budget holds the results of one server to a size. A nil *Budget lets any through.
type Budget struct {
	// Characters is at least model.MinResultBudget.
	Characters int
	Store      Store
	ServerID   string
	// Reader is the name of the tool that calls Read.
	Reader string
}

// Shaper is all that is done to the results of one call.
type Shaper struct {
	Fields *Fields
	Budget *Budget
	Owner  model.Principal
	// Tool is stored with a result.
	Tool string
}

// Text shapes a body, and the note on further pages that follows it.
func (s Shaper) Text(ctx context.Context, body, note []byte) (shapedBody, shapedNote []byte) {
	body = s.Fields.Cut(body)
	if s.Budget == nil || within(s.Budget.Characters, body, note) {
		return body, note
	}
	room := s.Budget.Characters
	if !within(room/2, note) {
		note = s.firstPage(ctx, note, room/2)
	}
	room -= utf8.RuneCount(note)
	if !within(room, body) {
		body = s.firstPage(ctx, body, room)
	}
	return body, note
}

func within(room int, texts ...[]byte) bool {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	if size <= room || size > room*utf8.UTFMax {
		return size <= room
	}
	for _, text := range texts {
		room -= utf8.RuneCount(text)
	}
	return room >= 0
}

// firstPage stores a body and shows its start. It cannot fail: the tool has run, and may have changed something.
func (s Shaper) firstPage(ctx context.Context, body []byte, room int) []byte {
	stored := model.StoredResult{ResultKey: s.Budget.key(s.Owner, rand.Text()[:idLength]), Tool: s.Tool}
	buffer := buffers.Get()
	defer buffers.Put(buffer)
	buffer.B, stored.IsJSON = appendNormalized(buffer.B, body)
	stored.Body = buffer.B
	p := newPage(Query{}, room)
	p.outlined = true
	if err := s.Budget.Store.Keep(ctx, stored); err != nil {
		p.add("lost", quote("The rest could not be stored; ask for less."))
	} else {
		p.add("result_id", quote(stored.ID))
		p.addHint("This is part of a large result. Call " + s.Budget.Reader +
			" with its id and offset: next_offset for more, or with fields or grep for just what you need.")
	}
	first, _ := p.fill(document{string(stored.Body), stored.IsJSON}) // The zero query fits any document.
	return first
}

// Read gives a page of one of the owner's stored results.
func (b *Budget) Read(ctx context.Context, owner model.Principal, id string, q Query) ([]byte, error) {
	stored, err := b.Store.Find(ctx, b.key(owner, id))
	if err != nil {
		return nil, err
	}
	p := newPage(q, b.Characters)
	p.add("result_id", quote(stored.ID))
	return p.fill(document{string(stored.Body), stored.IsJSON})
}

func (b *Budget) key(owner model.Principal, id string) model.ResultKey {
	return model.ResultKey{ID: strings.ToLower(id), Owner: owner, ServerID: b.ServerID}
}
