// Package tavern reads and writes character cards, lorebooks and SillyTavern's chats.
//
// A reader keeps the JSON that it was given in the record's Extra. A writer reads that again and
// changes only the fields in which the record now differs, so that everything else comes back as it was.
package tavern

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// source is the member of Extra that holds what was read.
	source   = "tavern"
	bookName = "character_book"

	blankCard = `{"name":"","description":"","personality":"","scenario":"","first_mes":"","mes_example":"",` +
		`"creator_notes":"","system_prompt":"","post_history_instructions":"","alternate_greetings":[],` +
		`"tags":[],"creator":"","character_version":"","extensions":{}}`
)

// Card is a character card.
type Card struct {
	model.Character
	Creator string
	// Book is nil when none is embedded.
	Book *Book
	// Earlier and Later are the character's other books, which only Catflap writes and reads.
	Earlier, Later []*Book
	// ExportedID, if any, is the id that the character has where it was exported.
	ExportedID string
	// Icon is the URI of a V3 card's main picture.
	Icon  string
	Notes model.Phrase
}

// cardField ties a field of a character, text or list, to its names in a card. The first is the standard one.
type cardField struct {
	paths []string
	text  *string
	list  *[]string
}

// v1Fields counts the first of cardFields, which are all that a V1 card has.
const v1Fields = 6

func cardFields(c *model.Character) []cardField {
	text := func(field *string, paths ...string) cardField { return cardField{paths: paths, text: field} }
	list := func(field *[]string, paths ...string) cardField { return cardField{paths: paths, list: field} }
	return []cardField{
		text(&c.Name, "name", "char_name"),
		text(&c.Description, "description", "char_persona"),
		text(&c.Personality, "personality"),
		text(&c.Scenario, "scenario", "world_scenario"),
		text(&c.FirstMessage, "first_mes", "char_greeting"),
		text(&c.ExampleDialogue, "mes_example", "example_dialogue"),
		text(&c.SystemPrompt, "system_prompt"),
		text(&c.PostHistoryInstructions, "post_history_instructions"),
		text(&c.Nickname, "nickname"),
		text(&c.BasicInfo, "extensions.nekobot.basicInfo"),
		text(&c.ResponseFormat, "extensions.nekobot.responseFormat"),
		list(&c.Rules, "extensions.nekobot.rules"),
		list(&c.AlternateGreetings, "alternate_greetings"),
		list(&c.Tags, "tags"),
	}
}

// IsCard reports whether the top-level members of a JSON object are a card's.
func IsCard(member func(name string) jsontext.Value) bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return member(name) != nil })
	}
	spec, _ := loose.Scalar(member("spec"))
	return strings.HasPrefix(strings.ToLower(spec), "chara_card_") ||
		has("name", "char_name") && has("first_mes", "mes_example", "personality", "char_persona", "char_greeting")
}

func isV3(card jsontext.Value) bool {
	return strings.EqualFold(loose.Parse(card).Text("spec"), "chara_card_v3")
}

func hasData(root *loose.Object) bool { return root.Raw("data").Kind() == '{' }

// ReadCard reads the JSON of a V1, V2 or V3 card.
func ReadCard(text []byte) (*Card, error) {
	value, err := loose.Clean(text)
	if err != nil {
		return nil, err
	}
	root := loose.Parse(value)
	fields := merged(root)
	card := &Card{Character: readCharacter(fields), Creator: fields.Text("creator"), Icon: mainIcon(fields)}
	if strings.TrimSpace(card.Name) == "" {
		return nil, model.Problemf("tavern.no_name", "the card has no name")
	}
	card.ExportedID = readExportedID(fields)
	if err := card.takeBooks(root); err != nil {
		return nil, err
	}
	card.Extra = root.Under(source)
	card.Notes = root.Notes()
	return card, root.Err
}

// merged is a card's data, over the copies that V2 cards keep at the top for V1 readers.
func merged(root *loose.Object) *loose.Object {
	fields := root.Object("data")
	fields.Fill(root)
	return fields
}

func bookPath(root *loose.Object) string {
	if hasData(root) && (root.Has("data."+bookName) || !root.Has(bookName)) {
		return "data." + bookName
	}
	return bookName
}

func readCharacter(fields *loose.Object) (c model.Character) {
	for _, field := range cardFields(&c) {
		if field.text != nil {
			*field.text = fields.Text(field.paths...)
		} else {
			*field.list = fields.Texts(field.paths...)
		}
	}
	c.Tags = fields.List("tags")
	return c
}

func mainIcon(fields *loose.Object) (uri string) {
	for _, value := range wire.Items(fields.Raw("assets")) {
		asset := loose.Parse(value)
		if asset.Text("type") == "icon" && (uri == "" || asset.Text("name") == "main") {
			uri = asset.Text("uri")
		}
	}
	return uri
}

func withMember(object jsontext.Value, name string, value any) jsontext.Value {
	o := loose.Parse(object)
	o.Set(name, value)
	return o.JSON()
}

// WriteCard gives a character as the card that it came from, or else as V2. book may be nil.
func WriteCard(c *model.Character, book *Book) jsontext.Value {
	extra := loose.Parse(c.Extra)
	root := extra.Object(source)
	if !extra.Has(source) || !hasData(root) && needsV2(c, root, book) {
		data := extra.Object("nekobot.tavern")
		data.Fill(loose.Parse(jsontext.Value(blankCard)))
		root.Set("spec", "chara_card_v2")
		root.Set("spec_version", "2.0")
		overlay(data, data, c)
		root.Put("data", data.JSON())
	}
	before := merged(root)
	if hasData(root) {
		data := root.Object("data")
		overlay(data, before, c)
		root.Put("data", data.JSON())
		overlayCopies(root, before, c)
	} else {
		overlay(root, before, c)
	}
	writeEmbedded(root, book)
	return root.JSON()
}

func needsV2(c *model.Character, root *loose.Object, book *Book) bool {
	beyondV1 := *c
	was := readCharacter(root)
	for i, field := range cardFields(&beyondV1)[:v1Fields] {
		*field.text = *cardFields(&was)[i].text
	}
	return book != nil && !root.Has(bookName) || len(changes(root, &beyondV1)) > 0
}

// changes lists the fields in which a character differs from a card.
func changes(before *loose.Object, c *model.Character) (changed []cardField) {
	old := readCharacter(before)
	was := cardFields(&old)
	for i, field := range cardFields(c) {
		if field.text != nil && *field.text != *was[i].text ||
			field.list != nil && !slices.Equal(*field.list, *was[i].list) {
			changed = append(changed, field)
		}
	}
	return changed
}

func (f cardField) set(into *loose.Object, path string) {
	if f.text != nil {
		into.Set(path, *f.text)
	} else {
		into.Set(path, *f.list)
	}
}

// overlay writes each changed field under its standard name, and under any other that the card uses.
func overlay(into, before *loose.Object, c *model.Character) {
	for _, field := range changes(before, c) {
		for i, path := range field.paths {
			if i == 0 || into.Has(path) {
				field.set(into, path)
			}
		}
	}
}

func overlayCopies(root, before *loose.Object, c *model.Character) {
	for _, field := range changes(before, c) {
		for _, path := range field.paths {
			if root.Has(path) {
				field.set(root, path)
			}
		}
	}
}

func writeEmbedded(root *loose.Object, book *Book) {
	path := bookPath(root)
	switch {
	case book != nil:
		root.Set(path, book.write(&cardDialect))
	case root.Raw(path+".entries") == nil:
	case path == bookName:
		root.Delete(bookName)
	default:
		data := root.Object("data")
		data.Delete(bookName)
		root.Put("data", data.JSON())
	}
}

// FileName is a name for a download that any system accepts.
func FileName(name, extension string) string {
	safe := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.TrimSuffix(model.Preview(name, 60), "..."))
	return cmp.Or(strings.Trim(safe, ". "), "export") + "." + extension
}
