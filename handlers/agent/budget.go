package agent

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
)

// place is a piece's section of the prompt. What changes least comes first, which suits providers' prompt caches.
type place int

const (
	placeLoreFirst place = iota
	placePersona
	placeExamples
	placeLore
	placeMemories
	placeKnowledge
	placeAfterHistory
)

// headings open a place that holds several pieces.
var headings = map[place]string{
	placeLore: "## World\n\n", placeMemories: "## Memories\n\n", placeKnowledge: "## Knowledge\n\n",
}

const (
	separator = "\n\n"
	// shortestCut is the fewest characters that a piece may be cut to.
	shortestCut = 40
	// maxTitle keeps a title from crowding out its text, and maxOmitted the explanation from outgrowing the prompt.
	maxTitle   = 80
	maxOmitted = 20
)

// block is the piece as the prompt holds it.
func (p *Piece) block() string {
	switch {
	case p.Title == "":
		return p.Text
	case p.Heading != "" && p.Heading != p.Title:
		return "### " + p.Title + " > " + strings.TrimPrefix(p.Heading, p.Title+" > ") + "\n" + p.Text
	case p.Date != "":
		return "### " + p.Title + " (" + p.Date + ")\n" + p.Text
	case p.Kind == KindPersona:
		return "## " + p.Title + "\n" + p.Text
	default:
		return "### " + p.Title + "\n" + p.Text
	}
}

func (p *Piece) size() int { return utf8.RuneCountInString(p.block()) + len(separator) }

// cutTo shortens the piece to a size, at the end of a sentence where one is near. It reports
// false when too little would be left.
func (p *Piece) cutTo(size int) bool {
	keep := utf8.RuneCountInString(p.Text) - (p.size() - size) - 1
	if keep < shortestCut {
		return false
	}
	text := model.Head(p.Text, keep)
	for _, stops := range []string{"\n.!?。！？", " ，,"} {
		at := strings.LastIndexAny(text, stops)
		if at > len(text)*2/3 {
			_, width := utf8.DecodeRuneInString(text[at:])
			text = text[:at+width]
			break
		}
	}
	p.Text = strings.TrimSpace(text) + "…"
	p.Cut = true
	return true
}

// candidates are what may go into a context, each kind in its order of preference.
type candidates struct{ persona, lore, memories, passages, examples []Piece }

// fit chooses pieces within a budget. Each kind is sure of its share, and what one does not
// need goes to the others.
func fit(budget int, c candidates) (chosen, omitted []Piece) {
	kinds := [][]Piece{c.persona, c.lore, c.memories, c.passages}
	places := []place{placePersona, placeLore, placeMemories, placeKnowledge}
	needs := make([]int, len(kinds))
	for i, pieces := range kinds {
		for j := range pieces {
			pieces[j].Title = model.Preview(strings.Join(strings.Fields(pieces[j].Title), " "), maxTitle)
			needs[i] += pieces[j].size()
		}
		if len(pieces) > 0 {
			needs[i] += len(headings[places[i]])
		}
	}
	shares := divide(budget, needs, []int{10, 5, 3, 2})
	f := fitter{free: budget, headed: map[place]bool{}}
	f.takeEvenly(c.persona, shares[0])
	passages := f.take(c.passages, shares[3])
	memories := f.take(c.memories, shares[2])
	// Lore goes last and in one pass, so that no entry is passed over for room that a lesser one then takes.
	f.omitted = append(f.omitted, f.take(c.lore, f.free)...)
	for _, rest := range [][]Piece{memories, passages, c.examples} {
		f.omitted = append(f.omitted, f.take(rest, f.free)...)
	}
	for i := range f.omitted {
		f.omitted[i].Why = f.omitted[i].withoutRoom()
	}
	return f.chosen, f.omitted
}

// divide shares out a total by weight, giving none more than it needs.
func divide(total int, needs, weights []int) []int {
	order := make([]int, len(needs))
	weightLeft := 0
	for i := range order {
		order[i] = i
		weightLeft += weights[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(needs[a]*weights[b], needs[b]*weights[a]) })
	shares := make([]int, len(needs))
	for _, i := range order {
		shares[i] = min(needs[i], total*weights[i]/weightLeft)
		total -= shares[i]
		weightLeft -= weights[i]
	}
	return shares
}

type fitter struct {
	free            int
	headed          map[place]bool
	chosen, omitted []Piece
}

// add takes a piece if it fits in room, or can be cut to and may be. It returns the room used.
func (f *fitter) add(piece Piece, room int, mayCut bool) (used int) {
	if !f.headed[piece.place] {
		used = len(headings[piece.place])
	}
	if piece.size() > room-used && (!mayCut || !piece.cutTo(room-used)) {
		return 0
	}
	used += piece.size()
	f.chosen = append(f.chosen, piece)
	f.headed[piece.place] = true
	f.free -= used
	return used
}

// take adds the pieces that fit whole, or the start of the first when even that does not. It returns the others.
func (f *fitter) take(pieces []Piece, room int) (rest []Piece) {
	for i, piece := range pieces {
		used := f.add(piece, room, i == 0 && !f.headed[piece.place])
		room -= used
		if used == 0 {
			rest = append(rest, piece)
		}
	}
	return rest
}

// takeEvenly cuts the longest pieces first, so that a long description cannot push out a short rule.
// When there is no room for a part of each, the last are left out.
func (f *fitter) takeEvenly(pieces []Piece, room int) {
	for count := len(pieces); count > 0; count-- {
		needs := make([]int, count)
		for i := range needs {
			needs[i] = pieces[i].size()
		}
		shares := divide(room, needs, slices.Repeat([]int{1}, count))
		enough := true
		for i, piece := range pieces[:count] {
			enough = enough && (needs[i] <= shares[i] || piece.cutTo(shares[i]))
		}
		if enough {
			for i, share := range shares {
				f.add(pieces[i], share, true)
			}
			return
		}
		f.omitted = append(f.omitted, pieces[count-1])
	}
}

func (c *Context) render(chosen, omitted []Piece) {
	slices.SortStableFunc(chosen, func(a, b Piece) int { return cmp.Compare(a.place, b.place) })
	var blocks []string
	for i, piece := range chosen {
		switch {
		case piece.place == placeAfterHistory:
			c.PostHistoryInstructions = piece.Text
		case i == 0 || chosen[i-1].place != piece.place:
			blocks = append(blocks, headings[piece.place]+piece.block())
		default:
			blocks = append(blocks, piece.block())
		}
	}
	c.Prompt = strings.Join(blocks, separator)
	c.UsedChars = utf8.RuneCountInString(c.Prompt) + utf8.RuneCountInString(c.PostHistoryInstructions)
	c.Pieces = chosen
	c.Omitted = omitted[:min(len(omitted), maxOmitted)]
	c.OmittedCount = len(omitted)
	for i := range omitted {
		if omitted[i].Cause == CauseNoRoom {
			c.NoRoom = append(c.NoRoom, omitted[i])
		}
	}
	for _, pieces := range [][]Piece{c.Pieces, c.Omitted} {
		for i := range pieces {
			pieces[i].Chars = utf8.RuneCountInString(pieces[i].Text)
		}
	}
}
