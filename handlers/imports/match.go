package imports

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// Existing is what becomes of a file that differs from its namesake here. Empty leaves that to Catflap.
type Existing string

const (
	Replace Existing = "replace"
	Add     Existing = "add"
)

// FileChoice is an Existing for one file.
type FileChoice struct {
	File     string   `json:"file" jsonschema:"required" doc:"As the report names it."`
	Existing Existing `json:"existing" jsonschema:"required,enum=replace,enum=add"`
}

// Namesake is the stored record that a file may be a new version of, and what was chosen.
type Namesake struct {
	ID       string   `json:"id"`
	Existing Existing `json:"existing"`
}

// identity is what tells which stored record a file is a version of.
type identity struct {
	// family is what all versions share, such as a name and a creator.
	family []string
	// exportedID is the record that the file says it was exported from, if any.
	exportedID string
	// names lists the records of the kind. Those called name are namesakes too, whatever their family.
	names func(tx *db.Tx, namespace string) ([]db.Named, error)
	name  string
	// byPath leaves nothing to choose: a path in a folder says which record it is.
	byPath bool
}

// relative is a stored record that a file may be a version of.
type relative struct {
	id string
	stamp
}

// assignID gives an id to a record whose file has none. Unless the caller chose otherwise, a file replaces only the
// record that it was exported from, or the one of its family that came from a file of the same name.
func (w *Writer) assignID(in *incoming, who identity) error {
	in.Origin = path.Base(strings.TrimSuffix(strings.ToLower(w.file), "/card.json")) // Every CHARX has a card.json.
	in.Family = loose.Digest(append(who.family, in.kind)...)
	relatives, free, err := w.relatives(in, who)
	if err != nil {
		return err
	}
	same := slices.IndexFunc(relatives, func(r relative) bool { return r.Digest == in.Digest })
	if same >= 0 {
		in.record.ID = relatives[same].id
	} else {
		in.record.ID = w.choose(in, who, relatives, free)
	}
	w.placed[in.record.ID] = true
	return nil
}

func (w *Writer) choose(in *incoming, who identity, relatives []relative, free string) (id string) {
	relatives = slices.DeleteFunc(relatives, func(r relative) bool { return w.placed[r.id] })
	if len(relatives) == 0 {
		return free
	}
	earlier := slices.IndexFunc(relatives, func(r relative) bool { return r.id == who.exportedID })
	if earlier < 0 {
		earlier = slices.IndexFunc(relatives, func(r relative) bool {
			return r.Origin == in.Origin && r.Family == in.Family
		})
	}
	namesake := Namesake{relatives[0].id, Add}
	if earlier >= 0 {
		namesake = Namesake{relatives[earlier].id, Replace}
	}
	if !who.byPath {
		namesake.Existing = cmp.Or(w.choices[w.file], w.Options.Existing, namesake.Existing)
		in.namesake = &namesake
	}
	if namesake.Existing == Replace {
		return namesake.ID
	}
	return free
}

// relatives also gives the id for a new record. The ids of a family are its digest, and that with -2, -3 and so on.
func (w *Writer) relatives(in *incoming, who identity) (found []relative, free string, err error) {
	for id, n := in.Family, 2; free == ""; id, n = fmt.Sprintf("%s-%d", in.Family, n), n+1 {
		old, err := in.find(id)
		if err != nil {
			return nil, "", err
		}
		if old == nil {
			free = id
			continue
		}
		member := relative{id, stampOf(old)}
		member.Family = cmp.Or(member.Family, in.Family) // 0.1.0 did not store it.
		found = append(found, member)
		if member.Digest == in.Digest {
			return found, "", nil
		}
	}
	others, err := w.namesakes(in.kind, who)
	if err != nil {
		return nil, "", err
	}
	if who.exportedID != "" {
		others = append([]string{who.exportedID}, others...)
	}
	for _, id := range others {
		old, err := in.find(id)
		switch {
		case err != nil:
			return nil, "", err
		case old != nil:
			found = append(found, relative{id, stampOf(old)})
		case id == who.exportedID:
			free = id // What was deleted comes back under its id, by which its books are found.
		}
	}
	return found, free, nil
}

// namesakes reads the names of a kind once for each import.
func (w *Writer) namesakes(kind string, who identity) (ids []string, err error) {
	if who.names == nil {
		return nil, nil
	}
	if w.named[kind] == nil {
		list, err := who.names(w.Tx, w.Namespace())
		if err != nil {
			return nil, err
		}
		w.named[kind] = map[string][]string{}
		for _, record := range list {
			name := strings.ToLower(record.Name)
			w.named[kind][name] = append(w.named[kind][name], record.ID)
		}
	}
	return w.named[kind][strings.ToLower(who.name)], nil
}
