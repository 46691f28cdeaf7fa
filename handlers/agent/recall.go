package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// weakMatch is the fraction of the best score below which a match is more likely noise than help.
const weakMatch = 0.3

// maxNamedWords bounds the words that a piece's reason quotes.
const maxNamedWords = 8

// smallTalk is what a chat shares with any text. A search may be for these words, but they recall nothing.
var smallTalk = strings.Fields(
	`about again all also am don get go good he hello her hey hi him his just know ll m no not now ok
	okay please re really say she some tell thank thanks think us ve very want well will yes more out up d
	我 你 您 他 她 它 们 这 那 在 有 不 没 好 一 个 和 也 都 就 还 说 要 会 能 很 去 来 到 得 着 过 给 把 对 想 请 下 点 些 上 为 多 再
	我们 你们 他们 你好 这个 那个 一个 一下 一些 可以 没有 知道 谢谢 现在 今天`)

func isSmallTalk(word string) bool { return slices.Contains(smallTalk, strings.ToLower(word)) }

// recall finds up to limit pieces that bear on the latest message. When that has no subject of its
// own, as in "tell me more", the two messages before it stand in.
func (t *turn) recall(limit int, find func(search.Query) ([]Piece, error)) ([]Piece, error) {
	for _, source := range []struct{ text, says string }{
		{t.latest, "the message also mentions "},
		{t.recent(), "recent messages also mention "},
	} {
		if limit <= 0 {
			break
		}
		found, err := find(t.query(source.text))
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(found, func(a, b Piece) int { return cmp.Compare(b.Score, a.Score) })
		var kept []Piece
		for _, piece := range found {
			if len(kept) == limit {
				break
			}
			if len(kept) > 0 && piece.Score < weakMatch*kept[0].Score && !slices.ContainsFunc(kept, piece.follows) {
				continue
			}
			shared := sharedWords(source.text, &piece)
			switch {
			case piece.Kind == KindKnowledge && !piece.alike && !piece.answers(source.text, shared, t.remembered):
				continue
			case len(shared) > 0:
				shared = shared[:min(len(shared), maxNamedWords)]
				piece.Why = Why{CauseRelevant, source.says + quoted(shared), shared}
			case piece.alike:
				piece.Why = Why{Cause: CauseRelevant, Reason: "it is close in meaning"}
			default:
				continue
			}
			piece.Score = rounded(piece.Score)
			kept = append(kept, piece)
		}
		if len(kept) > 0 {
			return kept, nil
		}
	}
	return nil, nil
}

func sharedWords(text string, piece *Piece) []string {
	return slices.DeleteFunc(search.Shared(text, piece.Title+"\n"+piece.Heading+"\n"+piece.Text), func(word string) bool {
		// One character can be the subject of a short note, but a passage holds hundreds by chance.
		return isSmallTalk(word) ||
			(piece.Kind == KindKnowledge && utf8.RuneCountInString(word) == 1 && !strings.Contains(piece.Title, word))
	})
}

// spare is how many more hits to ask for than are wanted, because some will share only small talk.
const spare = 8

// memories recalls those of the session, of the target and of nobody in particular: the pinned
// ones, and then the relevant. Another target's or character's never come in.
func (t *turn) memories(targetID string, limit int) ([]Piece, error) {
	targets := slices.Compact(slices.Sorted(slices.Values([]string{"", t.session.ID, strings.TrimSpace(targetID)})))
	name := strings.TrimSpace(cmp.Or(t.card.Name, t.session.SenderName))
	var pinned []Piece
	for _, target := range slices.Backward(targets) {
		// Pinned memories leave half of the places to those that the message asks for.
		found, err := t.tx.PinnedMemories(t.namespace, target, name, (limit+1)/2-len(pinned))
		if err != nil {
			return nil, err
		}
		for i := range found {
			piece := memoryPiece(&found[i])
			piece.Why = Why{Cause: CausePinned, Reason: "its priority is high"}
			if !piece.among(pinned) {
				pinned = append(pinned, piece)
			}
		}
	}
	relevant, err := t.recall(limit-len(pinned), func(query search.Query) (pieces []Piece, err error) {
		found, err := t.tx.RecallMemories(t.namespace, targets, name, query, limit+spare)
		for _, hit := range found {
			piece := memoryPiece(&hit.Row)
			piece.Score = hit.Score
			piece.alike = hit.Alike
			if hit.Row.Priority == "low" {
				piece.Score /= 2
			}
			if !piece.among(pinned) && !piece.among(pieces) {
				pieces = append(pieces, piece)
			}
		}
		return pieces, err
	})
	t.remembered = relevant
	return append(pinned, relevant...), err
}

// follows reports whether the piece is a later memory under another's title. It may outdate that one, which
// should therefore not be told alone.
func (p *Piece) follows(other Piece) bool {
	return p.written > other.written && strings.EqualFold(p.Title, other.Title)
}

// among reports whether one of the pieces says the same.
func (p *Piece) among(pieces []Piece) bool {
	return slices.ContainsFunc(pieces, func(other Piece) bool {
		return strings.EqualFold(other.Title, p.Title) && strings.EqualFold(other.Text, p.Text)
	})
}

func memoryPiece(m *model.Memory) Piece {
	return Piece{
		Kind: KindMemory, ID: m.ID, Title: m.Title, Date: m.UpdatedAt.Std().Format(time.DateOnly),
		Text: strings.TrimSpace(m.Content), place: placeMemories, written: m.UpdatedAt,
	}
}
