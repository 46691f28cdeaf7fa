package db

import (
	"crypto/sha256"
	"database/sql"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// Field names something that a search can be narrowed by. A new one needs no migration: the texts
// that were indexed before it have the empty value.
type Field string

// The fields. Their names are stored.
const (
	fieldTarget    Field = "target"
	fieldCharacter Field = "character"
	fieldType      Field = "type"
	fieldSession   Field = "session"
	// fieldOwner is the person whose own the text is. Every search is narrowed by it.
	fieldOwner Field = "owner"
)

// Attributes are what the index knows of a text besides its words.
type Attributes struct {
	Values map[Field]string
	// ExpiresAt is zero for a text that never expires.
	ExpiresAt model.Time
}

// SearchFilter narrows a search. The index serves it: no row is read to find out whether it passes.
type SearchFilter struct {
	// Limit is the most hits to return.
	Limit int
	// Where admits a text if, in each of these fields, it has one of the values.
	Where map[Field][]string
	// LiveAt, unless zero, leaves out the texts that have expired by then.
	LiveAt model.Time
}

// label stands for a field's value. It is a hash, so that the index keeps no name of what was deleted.
type label [16]byte

// labelOf the empty value marks the texts that have any other, since a text has no label for an empty field.
func labelOf(field Field, value string) label {
	hash := sha256.Sum256([]byte(string(field) + "=" + value))
	return label(hash[:])
}

// tags are Attributes as they are stored.
type tags struct {
	// labels follow each other.
	labels    []byte
	expiresAt model.Time
}

func (a Attributes) tags() tags {
	t := tags{expiresAt: a.ExpiresAt}
	for field, value := range a.Values {
		if value != "" {
			exact := labelOf(field, value)
			filled := labelOf(field, "")
			t.labels = append(append(t.labels, exact[:]...), filled[:]...)
		}
	}
	return t
}

func (t tags) eachLabel(yield func(label) bool) {
	const size = len(label{})
	for rest := t.labels; len(rest) >= size; rest = rest[size:] {
		if !yield(label(rest)) {
			return
		}
	}
}

// admitted are the passages that pass a filter, of those that the transaction may see.
func (x *openedIndex) admitted(filter SearchFilter) (search.Set, error) {
	admitted := search.FullSet(x.firstPending + len(x.pending))
	if err := x.hideOthers(admitted); err != nil {
		return nil, err
	}
	for field, values := range filter.Where {
		if err := x.narrow(admitted, field, values); err != nil {
			return nil, err
		}
	}
	if filter.LiveAt == 0 {
		return admitted, nil
	}
	expired, err := x.expired(filter.LiveAt)
	admitted.Subtract(expired)
	return admitted, err
}

// narrow leaves in admitted the passages that have one of the values.
func (x *openedIndex) narrow(admitted search.Set, field Field, values []string) error {
	var wanted search.Set
	for _, value := range values {
		if value == "" {
			continue
		}
		if err := x.addLabelled(&wanted, labelOf(field, value)); err != nil {
			return err
		}
	}
	if !slices.Contains(values, "") {
		admitted.Intersect(wanted)
		return nil
	}
	var others search.Set
	err := x.addLabelled(&others, labelOf(field, ""))
	others.Subtract(wanted)
	admitted.Subtract(others)
	return err
}

// addLabelled adds the passages that have a label. Some of them may be deleted.
func (x *openedIndex) addLabelled(into *search.Set, wanted label) error {
	for i, p := range x.pending {
		for held := range p.eachLabel {
			if held == wanted {
				into.Add(x.firstPending + i)
			}
		}
	}
	return x.tx.readPages(into, `SELECT page, members FROM search_labels WHERE index_name = ? AND label = ?`,
		x.name, wanted[:])
}

func (x *openedIndex) expired(now model.Time) (expired search.Set, err error) {
	for i, p := range x.pending {
		if p.expiresAt != 0 && p.expiresAt <= now {
			expired.Add(x.firstPending + i)
		}
	}
	var page int
	var latest model.Time
	var stored sql.RawBytes
	err = x.tx.each([]any{&page, &latest, &stored}, func() error {
		if latest <= now {
			expired.AddPage(page, stored)
		} else {
			expired.AddExpired(page, search.Expiries(stored), int64(now))
		}
		return nil
	}, `SELECT page, latest, CASE WHEN latest <= ? THEN members ELSE times END FROM search_expiries
		WHERE index_name = ? AND page >= 0 AND earliest <= ?`, int64(now), x.name, int64(now))
	return expired, err
}
