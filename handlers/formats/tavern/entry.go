package tavern

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// In SillyTavern the higher order wins, and here the lower priority. So priority = orderPlusPriority - order,
// which maps one default to the other.
const (
	defaultOrder      = 100
	orderPlusPriority = 150
)

// These are in the order of their numbers in SillyTavern.
var (
	logics    = []model.KeyLogic{model.MatchAny, model.MatchNotAll, model.MatchNone, model.MatchAll}
	positions = []string{
		model.BeforeCharacter, "after_char", "note_top", "note_bottom", "depth", "examples_top", "examples_bottom",
	}
)

// dialect is how one kind of file names the fields of an entry.
type dialect struct {
	id, keys, secondary, order, logic, position, wholeWords, probability, useProbability string
	names, caseSensitive                                                                 []string
	blank                                                                                string
}

var (
	worldDialect = dialect{
		id: "uid", keys: "key", secondary: "keysecondary", order: "order", logic: "selectiveLogic",
		position:   "position",
		wholeWords: "matchWholeWords", probability: "probability", useProbability: "useProbability",
		names: []string{"comment"}, caseSensitive: []string{"caseSensitive"},
		blank: `{"uid":0,"key":[],"keysecondary":[],"comment":"","content":"","constant":false,"selective":false,` +
			`"order":100,"position":1,"disable":false}`,
	}
	cardDialect = dialect{
		id: "id", keys: "keys", secondary: "secondary_keys", order: "insertion_order",
		logic:    "extensions.selectiveLogic",
		position: "extensions.position", wholeWords: "extensions.match_whole_words",
		probability: "extensions.probability", useProbability: "extensions.useProbability",
		names: []string{"comment", "name"}, caseSensitive: []string{"extensions.case_sensitive", "case_sensitive"},
		blank: `{"id":0,"keys":[],"secondary_keys":[],"comment":"","content":"","constant":false,"selective":false,` +
			`"insertion_order":100,"enabled":true,"position":"after_char","extensions":{}}`,
	}
)

func dialectOf(entry *loose.Object) *dialect {
	if entry.Has("key") || entry.Has("uid") && !entry.Has("keys") {
		return &worldDialect
	}
	return &cardDialect
}

func pick[T any](list []T, at int, fallback T) T {
	if at < 0 || at >= len(list) {
		return fallback
	}
	return list[at]
}

// decorators are V3's lines of instructions, which stand ahead of the content.
var decorators = regexp.MustCompile(`^(?:@@.*(?:\n|$))+`)

func (d *dialect) readStandard(fields *loose.Object) model.Entry {
	e := model.NewEntry()
	content := fields.Text("content")
	lines := decoratorsOf(fields)
	e.Name = fields.Text(d.names...)
	e.Content = content[len(lines):]
	e.Keywords = fields.List(d.keys)
	e.Priority = orderPlusPriority - fields.Int(defaultOrder, d.order, "priority")
	e.AlwaysOn = fields.Bool(false, "constant") || slices.Contains(strings.Fields(lines), "@@activate")
	e.Enabled = fields.Bool(true, "enabled") && !fields.Bool(false, "disable") &&
		!slices.Contains(strings.Fields(lines), "@@dont_activate")
	e.CaseSensitive = fields.Bool(false, d.caseSensitive...)
	e.WholeWords = fields.Bool(false, d.wholeWords)
	e.SecondaryKeys = []string{}
	e.SecondaryLogic = pick(logics, fields.Int(0, d.logic), model.MatchAny)
	if fields.Bool(d == &worldDialect, "selective") {
		e.SecondaryKeys = fields.List(d.secondary)
	}
	if fields.Bool(true, d.useProbability) {
		e.Probability = min(max(fields.Int(100, d.probability), 0), 100)
	}
	place, _ := loose.Scalar(fields.Raw(d.position, "position"))
	e.Position = place
	if !slices.Contains(positions, place) {
		e.Position = pick(positions, fields.Int(1, d.position, "position"), positions[1])
	}
	return e
}

var slashed = regexp.MustCompile(`^/(.+)/[gimsuy]*$`)

// convert starts an entry from one in another dialect, or from nothing. Fields that neither dialect names come along.
func (d *dialect) convert(foreign *loose.Object, number int) *loose.Object {
	fields := loose.Parse(jsontext.Value(d.blank))
	fields.Set(d.id, number)
	fields.Set("content", foreign.Text("content"))
	from := dialectOf(foreign)
	extensions := foreign.Raw("extensions")
	if extensions != nil {
		fields.Put("extensions", extensions)
	}
	foreign.Delete(slices.Concat(loose.Parse(jsontext.Value(from.blank)).Names(), from.names, from.caseSensitive,
		[]string{from.logic, from.wholeWords, from.probability, from.useProbability})...)
	fields.Fill(foreign)
	return fields
}

// expressible restates, as nearly as it can, the ways of matching that these files have no field for.
func expressible(e model.Entry) model.Entry {
	if e.UseRegex {
		flags := "i"
		if e.CaseSensitive {
			flags = ""
		}
		e.Keywords = slices.Clone(e.Keywords)
		e.SecondaryKeys = slices.Clone(e.SecondaryKeys)
		for _, keys := range [][]string{e.Keywords, e.SecondaryKeys} {
			for i, key := range keys {
				if !slashed.MatchString(key) {
					keys[i] = "/" + key + "/" + flags
				}
			}
		}
	}
	allSecondary := len(e.SecondaryKeys) == 0 || e.SecondaryLogic == model.MatchAll ||
		len(e.SecondaryKeys) == 1 && e.SecondaryLogic == model.MatchAny
	if e.MatchMode == model.MatchAll && len(e.Keywords) > 1 && allSecondary {
		e.SecondaryKeys = slices.Concat(e.Keywords[1:], e.SecondaryKeys)
		e.SecondaryLogic = model.MatchAll
		e.Keywords = e.Keywords[:1]
	}
	e.MatchMode = model.MatchAny
	e.UseRegex = false
	if !slices.Contains(positions, e.Position) {
		e.Position = positions[1]
	}
	return e
}

// overlay writes only the fields in which an entry differs from the one that fields hold.
func (d *dialect) overlay(fields *loose.Object, entry model.Entry) {
	e := expressible(entry)
	was := d.readStandard(fields)
	set := func(changed bool, value any, paths ...string) {
		for i, path := range paths {
			if changed && (i == 0 || fields.Has(path)) {
				fields.Set(path, value)
			}
		}
	}
	lines := decoratorsOf(fields)
	kept := slices.DeleteFunc(strings.SplitAfter(lines, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "@@activate" && !e.AlwaysOn ||
			strings.TrimSpace(line) == "@@dont_activate" && e.Enabled
	})
	prefix := strings.Join(kept, "")
	if e.Content != was.Content || prefix != lines {
		fields.Set("content", strings.TrimPrefix(strings.TrimSuffix(prefix, "\n")+"\n", "\n")+e.Content)
	}
	set(e.Name != was.Name, e.Name, d.names...)
	set(!slices.Equal(e.Keywords, was.Keywords), e.Keywords, d.keys)
	set(!slices.Equal(e.SecondaryKeys, was.SecondaryKeys), e.SecondaryKeys, d.secondary)
	set(!slices.Equal(e.SecondaryKeys, was.SecondaryKeys), len(e.SecondaryKeys) > 0, "selective")
	set(e.SecondaryLogic != was.SecondaryLogic, max(slices.Index(logics, e.SecondaryLogic), 0), d.logic)
	set(e.Priority != was.Priority, orderPlusPriority-e.Priority, d.order)
	set(e.AlwaysOn != was.AlwaysOn, e.AlwaysOn, "constant")
	set(e.Enabled != was.Enabled && (d == &cardDialect || fields.Has("enabled")), e.Enabled, "enabled")
	set(e.Enabled != was.Enabled && (d == &worldDialect || fields.Has("disable")), !e.Enabled, "disable")
	set(e.CaseSensitive != was.CaseSensitive, e.CaseSensitive, d.caseSensitive...)
	set(e.WholeWords != was.WholeWords, e.WholeWords, d.wholeWords)
	set(e.Probability != was.Probability, e.Probability, d.probability)
	set(e.Probability != was.Probability, true, d.useProbability)
	position := slices.Index(positions, e.Position)
	set(e.Position != was.Position, position, d.position)
	set(e.Position != was.Position && d == &cardDialect, positions[min(position, 1)], "position")
	d.extend(fields, entry, prefix)
}
