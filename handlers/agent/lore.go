package agent

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/macro"
)

// Cause says in a word why a piece was chosen or left out. A piece's reason says it in full.
type Cause string

const (
	CausePersona  Cause = "persona"
	CauseAlwaysOn Cause = "always_on"
	// CauseKeyword is a match in the latest message, and CauseEarlierKeyword one that needs those before it.
	CauseKeyword        Cause = "keyword"
	CauseEarlierKeyword Cause = "earlier_keyword"
	CausePinned         Cause = "high_priority"
	CauseRelevant       Cause = "relevant"

	CauseDisabled      Cause = "disabled"
	CauseMissingKeys   Cause = "missing_keywords"
	CauseSecondaryKeys Cause = "secondary_keys"
	CauseChance        Cause = "chance"
	CauseBadPattern    Cause = "bad_pattern"
	CauseNoRoom        Cause = "no_room"
)

// Why explains a choice.
type Why struct {
	Cause  Cause  `json:"cause"`
	Reason string `json:"reason"`
	// Matched are the keys or words that occur in both the chat and the piece.
	Matched []string `json:"matched,omitempty"`
}

// withoutRoom explains why what was chosen is left out after all.
func (w Why) withoutRoom() Why {
	return Why{CauseNoRoom, "max_chars leaves no room, though " + w.Reason, w.Matched}
}

// Activation is an entry, and why a text does or does not activate it.
type Activation struct {
	BookID string      `json:"book_id"`
	Entry  model.Entry `json:"entry"`
	Why
	// shortened is set when the entry holds only the start of its content.
	shortened bool
}

// maxLoreBytes bounds the content that a scan keeps. It is twice what the largest context can hold.
const maxLoreBytes = 16 << 20

// scanner decides which entries a chat activates.
type scanner struct {
	// whole is the earlier messages and the latest together.
	latest, whole haystack
	cast          macro.Values
}

func newScanner(latest string, earlier []string, names macro.Values) *scanner {
	return &scanner{newHaystack(latest), newHaystack(strings.Join(append(slices.Clip(earlier), latest), "\n")), names}
}

// causeOrder breaks ties between entries of one priority.
var causeOrder = []Cause{CauseAlwaysOn, CauseKeyword, CauseEarlierKeyword}

func (s *scanner) scan(tx *db.Tx, books []model.WorldBook) (out EntryMatches, err error) {
	added := 0
	for i := range books {
		err := tx.EachEntry(&books[i], func(entry model.Entry) {
			why := s.judge(&entry)
			if why.Cause == "" {
				return
			}
			match := Activation{BookID: books[i].ID, Entry: entry, Why: why}
			if slices.Contains(causeOrder, why.Cause) {
				out.Active = append(out.Active, match)
			} else {
				out.Blocked = append(out.Blocked, match)
			}
			added += len(entry.Content)
			if added > maxLoreBytes {
				out.rank()
				added = 0
			}
		})
		if err != nil {
			return out, err
		}
	}
	out.rank()
	return out, nil
}

// rank puts the active entries in the order in which they claim room, and keeps only the first ones whole.
func (m EntryMatches) rank() {
	slices.SortStableFunc(m.Active, func(a, b Activation) int {
		return cmp.Or(cmp.Compare(a.Entry.Priority, b.Entry.Priority),
			slices.Index(causeOrder, a.Cause)-slices.Index(causeOrder, b.Cause))
	})
	m.shorten(maxLoreBytes)
}

// judge returns the zero Why for an entry that has nothing to do with the text.
func (s *scanner) judge(e *model.Entry) Why {
	if e.AlwaysOn {
		if !e.Enabled {
			return Why{}
		}
		return Why{Cause: CauseAlwaysOn, Reason: "it is always on"}
	}
	found, missing := s.whole.partitionKeys(e, e.Keywords, s.cast)
	if len(found) == 0 {
		if !e.Enabled {
			return Why{}
		}
		if err := UnreadableKey(e); err != nil {
			return Why{Cause: CauseBadPattern, Reason: err.Error()}
		}
		return Why{}
	}
	secondary, secondaryMissing := s.whole.partitionKeys(e, e.SecondaryKeys, s.cast)
	switch {
	case !e.Enabled:
		return Why{CauseDisabled, "it is disabled", found}
	case e.MatchMode == model.MatchAll && len(missing) > 0:
		return Why{CauseMissingKeys, "it needs every keyword, and the chat lacks " + quoted(missing), found}
	case (e.SecondaryLogic == model.MatchAny && len(secondary) == 0 || e.SecondaryLogic == model.MatchAll) &&
		len(secondaryMissing) > 0:
		return Why{
			CauseSecondaryKeys, "it also needs " + string(e.SecondaryLogic) + " of " + quoted(e.SecondaryKeys), found,
		}
	case (e.SecondaryLogic == model.MatchNotAll && len(secondaryMissing) == 0 || e.SecondaryLogic == model.MatchNone) &&
		len(secondary) > 0:
		return Why{CauseSecondaryKeys, "it is ruled out by " + quoted(secondary), found}
	// A hash replaces a random number, so that one turn always gets the same context.
	case e.Probability < 100 && int(crc32.ChecksumIEEE([]byte(e.ID+s.whole.exact))%100) >= e.Probability:
		return Why{
			CauseChance, "it activates on " + strconv.Itoa(e.Probability) + "% of matches, and not on this one", found,
		}
	}

	why := Why{CauseEarlierKeyword, "recent messages mention " + quoted(found), found}
	if now, absent := s.latest.partitionKeys(e, found, s.cast); len(now) > 0 && (e.MatchMode != model.MatchAll ||
		len(absent) == 0) {
		why = Why{CauseKeyword, "the message mentions " + quoted(now), now}
	}
	if len(secondary) > 0 && e.SecondaryLogic != model.MatchNotAll {
		why.Reason = why.Reason + ", with " + quoted(secondary)
		why.Matched = slices.Concat(why.Matched, secondary)
	}
	return why
}

func quoted(words []string) string { return "“" + strings.Join(words, "”, “") + "”" }

func (t *turn) lore() (active, blocked []Piece, err error) {
	books, err := t.tx.BooksInPlay(t.namespace, t.card.ID)
	if err != nil {
		return nil, nil, err
	}
	matches, err := newScanner(t.latest, t.earlier, t.cast).scan(t.tx, books)
	var whole, leftOut []Activation
	for _, match := range matches.Active {
		if match.shortened {
			match.Why = match.withoutRoom()
			leftOut = append(leftOut, match)
		} else {
			whole = append(whole, match)
		}
	}
	return t.lorePieces(whole), t.lorePieces(append(leftOut, matches.Blocked...)), err
}

func (t *turn) lorePieces(activations []Activation) (pieces []Piece) {
	for _, a := range activations {
		piece := Piece{
			Kind: KindLore, ID: a.Entry.ID, BookID: a.BookID, Title: t.cast.Fill(a.Entry.Name), Why: a.Why,
			Text: strings.TrimSpace(t.cast.Fill(decorators.ReplaceAllString(a.Entry.Content, ""))), place: placeLore,
		}
		piece.Label = model.Preview(cmp.Or(t.cast.Fill(strings.Join(a.Entry.Keywords, ", ")), piece.Text), maxTitle)
		if a.Entry.Position == model.BeforeCharacter {
			piece.place = placeLoreFirst
		}
		pieces = append(pieces, piece)
	}
	return slices.DeleteFunc(pieces, func(piece Piece) bool { return piece.Text == "" })
}
