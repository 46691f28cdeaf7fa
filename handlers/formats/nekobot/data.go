package nekobot

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/tavern"
	"github.com/catflap/catflap/handlers/wire"
)

// source is the member of a record's Extra that holds what was read.
const source = "nekobot"

// Data gathers the records of a data folder. References between them are still as they were written.
type Data struct {
	// Keys are tried on encrypted files.
	Keys []string

	Characters []Item[Character]
	Books      []Item[tavern.Book]
	Chats      []Item[tavern.Chat]
	Memories   []PackedMemory
	Documents  []Item[model.Document]
	Models     []Item[Model]
	Usage      []Item[model.DailyUsage]
	Omitted    []Omission

	// chatIDs is complete after Finish.
	chatIDs map[string]bool
	// seen maps a content and an id to the record that has it.
	seen map[identity]*record
	// fromDatabase are sessions that wait for what the older JSON file can add to them.
	fromDatabase []*record
}

// Item is a record, with where it came from and what the report should say of it.
type Item[T any] struct {
	Value T
	File  string
	// Digest changes when what was read does.
	Digest string
	Notes  model.Phrase
}

// Omission is something that was read and is not imported.
type Omission struct {
	File, Kind, Name string
	Reason           model.Phrase
}

type identity struct {
	content Content
	id      string
}

// record is a JSON object that is being read into an Item.
type record struct {
	// Object is dropped once it has been read, for it is several times the size of value.
	*loose.Object
	value jsontext.Value
	// given is the id as it was written.
	file, id, given string
	place           *Place
	// revised marks a record that an earlier Catflap misread, so that importing the same file again replaces it.
	revised bool
}

var kinds = map[Content]string{
	Characters: "character", Books: "world book", Sessions: "chat", Memories: "memory", Knowledge: "document",
	Models: "model", Usage: "usage",
}

// Read adds a JSON file. Files must come in the order of Places, and Finish after them. It may keep text.
func (d *Data) Read(place *Place, file string, text []byte) error {
	prepare := loose.Clean
	if place.Content == Memories {
		prepare = loose.Check
	}
	value, err := prepare(text)
	if err == nil {
		value, err = decrypt(value, d.Keys)
	}
	switch {
	case errors.Is(err, ErrLocked):
		d.Omitted = append(d.Omitted, Omission{file, "file", file, model.PhraseOf(err)})
		return nil
	case err != nil:
		return err
	case value.Kind() != '{' && value.Kind() != '[':
		return model.Problemf("nekobot.not_list_or_map", "the JSON should be a list or a map")
	case place.Content == Usage:
		d.readUsage(file, loose.Parse(value))
		return nil
	case place.single && value.Kind() == '{':
		return d.add(place, file, strings.TrimSuffix(path.Base(file), path.Ext(file)), value)
	}
	outer := loose.Parse(nil)
	models := len(d.Models)
	if place.wrapper != "" && loose.Parse(value).Has(place.wrapper) {
		outer = loose.Parse(value)
		value = outer.Raw(place.wrapper)
	}
	if place.Content == Memories {
		d.Memories = slices.Grow(d.Memories, countItems(value))
	}
	for key, item := range wire.Items(value) {
		if err := d.add(place, file, key, item); err != nil {
			return err
		}
	}
	putActiveFirst(d.Models[models:], outer)
	return nil
}

func (d *Data) add(place *Place, file, key string, value jsontext.Value) (err error) {
	written := value
	if place.Content == Memories {
		value = cleaned(written)
	}
	r := d.identify(place, file, key, value)
	if r == nil {
		return nil
	}
	switch place.Content {
	case Characters:
		d.Characters, err = appendItem(d.Characters, r, readCharacter)
	case Books:
		d.Books, err = appendItem(d.Books, r, readBook)
	case SessionDatabase:
		d.fromDatabase = append(d.fromDatabase, r)
	case Sessions:
		d.Chats, err = appendItem(d.Chats, r, readChat)
	case Memories:
		r.value = written // The file is held anyway.
		err = d.packMemory(r)
	case Knowledge:
		d.Documents, err = appendItem(d.Documents, r, readDocument)
	case Models:
		d.Models, err = appendItem(d.Models, r, readModel)
	}
	return err
}

// identify gives a record its id. For one that is left out, it adds the reason to Omitted and returns nil.
func (d *Data) identify(place *Place, file, key string, value jsontext.Value) *record {
	r := &record{Object: loose.Parse(value), value: value, file: file, place: place}
	content := place.Content
	if content == SessionDatabase {
		content = Sessions
	}
	name := cmp.Or(r.Text("name", "title", "key"), key)
	given := cmp.Or(r.Text("id"), key)
	omit := func(reason model.Phrase) *record {
		d.Omitted = append(d.Omitted,
			Omission{file, kinds[content], cmp.Or(name, given, model.Preview(string(value), 40)), reason})
		return nil
	}
	if d.seen == nil {
		d.seen = map[identity]*record{}
	}
	r.id = loose.ID(given)
	r.given = given
	if given == "" {
		r.id = loose.Digest(value)
	} else if r.id != given {
		r.Note("nekobot.id_changed", "its id %s became %s", model.Preview(given, 60), r.id)
	}
	first := d.seen[identity{content, r.id}]
	named := identity{content, "name:" + name}
	if first == nil && place.fallback {
		first = d.seen[named]
	}
	switch {
	case value.Kind() != '{':
		return omit(model.Phrasef("nekobot.not_object", "not a JSON object"))
	case (content == Memories || content == Knowledge) && r.Raw("content", "value", "summary", "title", "key") == nil:
		return omit(model.Phrasef("nekobot.blank", "it has no title and no content"))
	case first != nil && first.place.Content == SessionDatabase && place.Content == Sessions:
		r.Delete("messages")
		first.Fill(r.Object)
		return nil
	case first != nil && first.file == file && string(cleaned(first.value)) != string(value):
		// Ids made from the clock can collide, and both records are wanted.
		r.id = loose.ID(r.id + "-" + loose.Digest(value)[:8])
		r.Note("nekobot.id_twice", "its id is used twice, and became %s", r.id)
		if d.seen[identity{content, r.id}] != nil {
			return omit(model.Phrasef("nekobot.repeated", "repeats a record of %s", first.file))
		}
	case first != nil:
		return omit(model.Phrasef("nekobot.repeated", "repeats a record of %s", first.file))
	case place.Content == Sessions && len(d.fromDatabase) > 0:
		return omit(model.Phrasef("nekobot.not_in_database",
			"not in sessions.db, which replaced this file; to bring it back, import this file alone"))
	}
	if content == Characters {
		d.seen[named] = r
	}
	d.seen[identity{content, r.id}] = r
	return r
}

func appendItem[T any](items []Item[T], r *record, read func(*record) T) ([]Item[T], error) {
	digest := loose.Digest(r.JSON())
	value := read(r)
	if r.Err != nil {
		return items, model.Problemf("nekobot.in_record", "record %s: %w", r.id, r.Err)
	}
	if r.revised {
		digest = loose.Digest(digest, "revised")
	}
	notes := r.Notes()
	r.Object = nil
	return append(items, Item[T]{value, r.file, digest, notes}), nil
}

// AddSession adds a row of sessions.db.
func (d *Data) AddSession(place *Place, file, id string, text []byte) error {
	value, err := loose.Clean(text)
	if err != nil {
		return model.Problemf("nekobot.in_session", "session %s: %w", id, err)
	}
	return d.add(place, file, id, value)
}

// Finish completes what needed every file.
func (d *Data) Finish() (err error) {
	for _, r := range d.fromDatabase {
		if d.Chats, err = appendItem(d.Chats, r, readChat); err != nil {
			return err
		}
	}
	d.addCardBooks()
	d.chatIDs = map[string]bool{}
	for i := range d.Chats {
		d.chatIDs[d.Chats[i].Value.ID] = true
	}
	d.seen = nil
	d.fromDatabase = nil
	return nil
}

// base reads the id and times. Extra keeps the source JSON, without the members that are stored elsewhere.
func (r *record) base(without ...string) model.Record {
	created := r.Time("created_at", "createdAt")
	kept := model.Record{ID: r.id, CreatedAt: created, UpdatedAt: cmp.Or(r.Time("updated_at", "updatedAt"), created)}
	rest := loose.Parse(nil)
	rest.Fill(r.Object)
	rest.Delete(without...)
	kept.Extra = rest.Under(source)
	return kept
}
