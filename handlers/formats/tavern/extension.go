package tavern

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// What these formats have no field for goes under extension, which other programs keep and ignore.
const (
	extension = "extensions.catflap"
	// exportedID names the record that a card or a book was exported from.
	exportedID  = extension + ".id"
	bookEnabled = extension + ".enabled"
	// A card holds one book. These list the character's others, which come before and after that one.
	earlierBooks = extension + ".earlier_books"
	laterBooks   = extension + ".later_books"
)

func readExportedID(fields *loose.Object) string {
	id := fields.Text(exportedID)
	if !model.ValidID(id) {
		return ""
	}
	return id
}

// entryExtension is what an entry's standard fields leave unsaid.
type entryExtension struct {
	Type string `json:"entry_type,omitzero"`
	// Position is one that SillyTavern does not have.
	Position string `json:"position,omitzero"`
	// Rule is the rule as it was written, where the standard fields restate it or only come close.
	Rule *rule `json:"rule,omitzero"`
	// Decorators counts the lines that are decorators, where the content itself begins like one.
	Decorators *int `json:"decorators,omitzero"`
}

// rule is the fields of an entry that expressible restates.
type rule struct {
	Keywords       []string       `json:"keywords"`
	MatchMode      model.KeyLogic `json:"match_mode"`
	SecondaryKeys  []string       `json:"secondary_keys"`
	SecondaryLogic model.KeyLogic `json:"secondary_logic"`
	UseRegex       bool           `json:"use_regex"`
}

func ruleOf(e model.Entry) *rule {
	return &rule{
		append([]string{}, e.Keywords...), cmp.Or(e.MatchMode, model.MatchAny),
		append([]string{}, e.SecondaryKeys...), cmp.Or(e.SecondaryLogic, model.MatchAny), e.UseRegex,
	}
}

func (r *rule) on(e model.Entry) model.Entry {
	e.Keywords = r.Keywords
	e.MatchMode = r.MatchMode
	e.SecondaryKeys = r.SecondaryKeys
	e.SecondaryLogic = r.SecondaryLogic
	e.UseRegex = r.UseRegex
	return e
}

func (r *rule) valid() bool {
	return (r.MatchMode == model.MatchAny || r.MatchMode == model.MatchAll) && slices.Contains(logics, r.SecondaryLogic)
}

func extensionOf(fields *loose.Object) (x entryExtension) {
	if err := json.Unmarshal(fields.Raw(extension), &x); err != nil {
		return entryExtension{} // Most entries have none.
	}
	return x
}

// decoratorsOf is the lines of an entry's content that are V3's instructions.
func decoratorsOf(fields *loose.Object) string {
	found := decorators.FindString(fields.Text("content"))
	count := extensionOf(fields).Decorators
	if count == nil {
		return found
	}
	lines := strings.SplitAfter(found, "\n")
	return strings.Join(lines[:min(max(*count, 0), len(lines))], "")
}

// read is readStandard with the extension, which gives way to a standard field that another program has edited.
func (d *dialect) read(fields *loose.Object) model.Entry {
	e := d.readStandard(fields)
	x := extensionOf(fields)
	e.Type = cmp.Or(x.Type, e.Type)
	if x.Position != "" && e.Position == positions[1] {
		e.Position = x.Position
	}
	if x.Rule != nil && x.Rule.valid() && reflect.DeepEqual(ruleOf(expressible(x.Rule.on(e))), ruleOf(e)) {
		e = x.Rule.on(e)
	}
	return e
}

// extend writes the extension, unless the fields give the entry back as they are. prefix is its decorators.
func (d *dialect) extend(fields *loose.Object, e model.Entry, prefix string) {
	standard := model.NewEntry()
	e.Type = cmp.Or(e.Type, standard.Type)
	e.Position = cmp.Or(e.Position, positions[1])
	was := d.read(fields)
	if was.Type == e.Type && was.Position == e.Position && was.Content == e.Content &&
		reflect.DeepEqual(ruleOf(was), ruleOf(e)) {
		return
	}
	var x entryExtension
	if e.Type != standard.Type {
		x.Type = e.Type
	}
	if !slices.Contains(positions, e.Position) {
		x.Position = e.Position
	}
	if !reflect.DeepEqual(ruleOf(expressible(e)), ruleOf(e)) {
		x.Rule = ruleOf(e)
	}
	if decorators.MatchString(e.Content) {
		x.Decorators = new(len(slices.Collect(strings.Lines(prefix))))
	}
	fields.Set(extension, x)
}
