package chat

import (
	"cmp"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
)

const excerptLength = 240

// describe notes in a reply what its model is sent, and what it has no room for.
func (p *prompt) describe(r *model.Reply) {
	r.History = p.sentTurns
	r.HistoryCut = p.hasOlder || p.sentTurns < len(p.history)
	r.Sources = nil
	for i := range p.context.Pieces {
		r.Sources = append(r.Sources, sourceOf(&p.context.Pieces[i]))
	}
	r.LeftOut = nil
	for i, piece := range p.context.Omitted {
		if piece.Cause == agent.CauseNoRoom {
			r.LeftOut = append(r.LeftOut, sourceOf(&p.context.Omitted[i]))
		}
	}
	r.LeftOutCount = len(p.context.NoRoom)
}

func sourceOf(piece *agent.Piece) model.Source {
	return model.Source{
		Kind: string(piece.Kind), ID: piece.ID, BookID: piece.BookID,
		Title: cmp.Or(strings.TrimSpace(piece.Title), piece.Label), Cause: string(piece.Cause),
		Matched: piece.Matched, Excerpt: model.Preview(piece.Text, excerptLength), Cut: piece.Cut,
	}
}
