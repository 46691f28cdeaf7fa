package openapi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// schemaBudget is about how many bytes of schema a tool may have. In some documents nearly every
	// type leads to every other; without a bound, each tool would hold the whole document.
	schemaBudget = 64 << 10
	// smallSchema is the size up to which repeating a schema costs no more than referring to it.
	smallSchema = 80
	// maxNesting keeps a tool's JSON well within the depth that clients and Catflap read.
	maxNesting = 16
)

var closing = map[byte]byte{'{': '}', '[': ']'}

// writer writes one tool's input schema. What is used once is written in place, and what is
// used more often goes in $defs, which also makes recursive schemas finite.
type writer struct {
	*Document
	// uses counts the references to each schema that fits the budget.
	uses map[*schema]int
	// cut is set when some schemas did not fit, and are given only by their type.
	cut     bool
	defined []*schema
	names   map[*schema]string
	taken   namer
	out     []byte
}

func (d *Document) writeSchema(root *schema) (encoded jsontext.Value, cut bool, err error) {
	w := &writer{
		Document: d, uses: map[*schema]int{root: 1}, names: map[*schema]string{}, taken: namer{}, out: d.scratch[:0],
	}
	if err := w.countUses(root); err != nil {
		return nil, false, err
	}
	w.shape(&root.shape, 0)
	if len(w.defined) > 0 {
		w.out = w.out[:len(w.out)-1]
		w.member("$defs", "{")
		for i := 0; i < len(w.defined); i++ { // Writing one may define more.
			definition := w.defined[i].shape
			w.member(w.names[w.defined[i]], "")
			w.shape(&definition, 1)
		}
		w.out = append(w.out, "}}"...)
	}
	encoded = w.out
	err = encoded.Compact(jsontext.AllowDuplicateNames(false))
	d.scratch = encoded
	return encoded.Clone(), w.cut, err
}

// countUses walks the schemas breadth first, so that those cut to fit the budget are the deepest.
func (w *writer) countUses(root *schema) error {
	spent := 0
	for queue := []*schema{root}; len(queue) > 0; queue = queue[1:] {
		for c := range queue[0].children {
			if err := w.load(c.schema, 0); err != nil {
				return err
			}
			core := c.core()
			if c.readOnly && c.name != "" {
				continue
			}
			if c.base != nil && c.description != core.description {
				spent += len(c.description)
			}
			if w.uses[core] == 0 {
				size := core.size()
				if size > smallSchema && spent+size > schemaBudget || spent > 2*schemaBudget {
					w.cut = true
					continue
				}
				spent += size
				queue = append(queue, core)
			}
			w.uses[core]++
		}
	}
	return nil
}

func (s *shape) children(yield func(child) bool) {
	for _, g := range append([]group{{children: s.properties}}, s.groups...) {
		for _, c := range g.children {
			if !yield(c) {
				return
			}
		}
	}
}

// size estimates the bytes of a shape, without those inside its children.
func (s *shape) size() int {
	size := 2 + 15*len(s.types) + len(s.description) + len(s.defaultValue) + 12*len(s.required)
	for _, c := range s.enum {
		size += len(c.value) + 1 + len(c.label)
	}
	for _, l := range s.limits {
		size += len(l.keyword) + len(l.value.Raw) + 4
	}
	for c := range s.children {
		size += len(c.name) + 32
	}
	return size
}

func (s *shape) isLeaf() bool { return len(s.properties)+len(s.groups) == 0 }

// use writes a schema at one of the places where it is used.
func (w *writer) use(s *schema, depth int) {
	core := s.core()
	inPlace := core.shape
	uses := w.uses[core]
	switch {
	case uses == 0:
		inPlace = shape{types: core.types}
	case core.isLeaf() && (uses == 1 || cheapToRepeat(s)):
	case uses > 1 || depth > maxNesting:
		w.reference(s)
		return
	}
	inPlace.description = s.description
	inPlace.defaultValue = s.defaultValue
	if s.nullable {
		inPlace.allowNull()
	}
	w.shape(&inPlace, depth)
}

// cheapToRepeat reports whether writing a schema in place again costs no more than a reference to it.
func cheapToRepeat(s *schema) bool {
	core := s.core()
	repeatsLongDescription := len(core.description) > smallSchema && s.description == core.description
	return core.size()-len(core.description) <= smallSchema && !repeatsLongDescription
}

func (w *writer) reference(s *schema) {
	core := s.core()
	if w.names[core] == "" {
		w.names[core] = w.taken.unique(safeName(core.name), "schema")
		w.defined = append(w.defined, core)
	}
	target := quote("#/$defs/" + w.names[core])
	w.out = append(w.out, '{')
	if s.nullable && !core.nullable {
		w.member("anyOf", `[{"$ref":`+target+`},{"type":"null"}]`)
	} else {
		w.member("$ref", target)
	}
	if s.description != core.description {
		w.member("description", quote(s.description))
	}
	if s.defaultValue != core.defaultValue {
		w.member("default", s.defaultValue)
	}
	w.out = append(w.out, '}')
}

func (w *writer) shape(s *shape, depth int) {
	if s.never {
		w.out = append(w.out, "false"...)
		return
	}
	w.out = append(w.out, '{')
	if len(s.types) == 1 {
		w.member("type", quote(s.types[0]))
	} else {
		w.texts("type", s.types)
	}
	description := s.describe()
	if description != "" {
		w.member("description", quote(description))
	}
	if len(s.enum) > 0 {
		w.member("enum", "[")
		for _, c := range s.enum {
			w.item(c.value)
		}
		w.out = append(w.out, ']')
	}
	if s.defaultValue != "" {
		w.member("default", s.defaultValue)
	}
	for _, l := range s.limits {
		w.member(l.keyword, l.value.Raw)
	}
	properties, required := s.writable()
	if len(properties) > 0 || depth == 0 {
		w.group("properties", '{', properties, depth)
	}
	w.texts("required", required)
	w.groups(s, depth)
	w.out = append(w.out, '}')
}

func (s *shape) describe() string {
	var labels []string
	for _, c := range s.enum {
		if c.label != "" {
			labels = append(labels, strings.Trim(c.value, `"`)+": "+c.label)
		}
	}
	return strings.TrimSpace(s.description + "\n" + strings.Join(labels, "\n"))
}

// writable leaves out the properties that only replies have. The properties must be loaded.
func (s *shape) writable() (properties []child, required []string) {
	if !slices.ContainsFunc(s.properties, func(c child) bool { return c.readOnly }) {
		return s.properties, s.required
	}
	readOnly := map[string]bool{}
	for _, property := range s.properties {
		readOnly[property.name] = property.readOnly
		if !property.readOnly {
			properties = append(properties, property)
		}
	}
	return properties, slices.DeleteFunc(slices.Clone(s.required), func(name string) bool { return readOnly[name] })
}

// groups takes care that a schema cut short never refuses a value that the whole one accepts.
func (w *writer) groups(s *shape, depth int) {
	for _, g := range s.groups {
		keyword := g.keyword
		switch {
		case w.cut && (keyword == "not" || keyword == "if" || keyword == "then" || keyword == "else"):
			continue
		case keyword == "additionalProperties" && g.children[0].unconstrained() && g.children[0].description == "":
			continue
		case keyword != "oneOf":
		// Null, once added, may match more than one branch too.
		case !w.cut && !s.overlaps && !slices.Contains(g.children, child{schema: null}):
		case s.group("anyOf") != nil:
			continue
		default:
			keyword = "anyOf"
		}
		w.group(keyword, groupForms[keyword], g.children, depth)
	}
}

func (w *writer) group(keyword string, form byte, children []child, depth int) {
	if form == '1' {
		w.member(keyword, "")
		w.use(children[0].schema, depth+1)
		return
	}
	w.member(keyword, string(form))
	for _, c := range children {
		if form == '{' {
			w.member(c.name, "")
		} else {
			w.item("")
		}
		w.use(c.schema, depth+1)
	}
	w.out = append(w.out, closing[form])
}

func (w *writer) texts(keyword string, list []string) {
	if len(list) > 0 {
		w.member(keyword, "[")
		for _, text := range list {
			w.item(quote(text))
		}
		w.out = append(w.out, ']')
	}
}

func (w *writer) member(name, value string) {
	w.item("")
	w.out, _ = jsontext.AppendQuote(w.out, name) // Bad UTF-8 has been refused.
	w.out = append(append(w.out, ':'), value...)
}

func (w *writer) item(value string) {
	last := w.out[len(w.out)-1]
	if last != '{' && last != '[' {
		w.out = append(w.out, ',')
	}
	w.out = append(w.out, value...)
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // Bad UTF-8 has been refused.
	return string(quoted)
}

// namer hands out names that differ.
type namer map[string]int

func (n namer) unique(name, fallback string) string {
	if name == "" {
		name = fallback
	}
	base := name
	for n[name] > 0 {
		n[base]++
		name = shorten(base + "_" + strconv.Itoa(n[base]))
	}
	n[name] = 1
	return name
}
