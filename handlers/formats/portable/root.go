package portable

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// maxBranches bounds the flattening of a schema whose branches refer to each other.
const maxBranches = 256

var combinators = []string{"allOf", "anyOf", "oneOf"}

// flatObject is the arguments that a schema and its branches name.
type flatObject struct {
	names []string
	// variants holds the distinct schemas that are given for each name.
	variants map[string][]jsontext.Value
	required []string
	// hints say in words what the choices required, which one object cannot say.
	hints []string
}

// flattenRoot turns a root with allOf, anyOf or oneOf, which Anthropic's API refuses, into one object.
func flattenRoot(schema jsontext.Value) jsontext.Value {
	combines := false
	for keyword := range wire.Members(schema) {
		combines = combines || slices.Contains(combinators, keyword)
	}
	if !combines {
		return schema
	}
	f := flattener{root: schema, branchesLeft: maxBranches}
	flat := f.flatten(schema)
	listedAs := newNames(flat.properties())
	if len(listedAs) > 0 { // The hints must use the listed names, which are known only now.
		f = flattener{root: schema, branchesLeft: maxBranches, listedAs: listedAs}
		flat = f.flatten(schema)
	}
	for _, keyword := range combinators {
		schema = wire.WithMember(schema, keyword, nil)
	}
	schema = wire.WithMember(schema, "unevaluatedProperties", nil) // It counted on the branches.
	schema = wire.WithMember(schema, "properties", flat.properties())
	if len(flat.required) > 0 {
		schema = wire.WithMember(schema, "required", encode(flat.required))
	}
	for _, hint := range flat.hints {
		schema = describe(schema, hint)
	}
	return schema
}

type flattener struct {
	root         jsontext.Value
	branchesLeft int
	listedAs     map[string]string
}

// spell joins the names of arguments as they are listed.
func (f *flattener) spell(names []string) string {
	listed := make([]string, len(names))
	for i, name := range names {
		listed[i] = cmp.Or(f.listedAs[name], name)
	}
	return strings.Join(listed, ", ")
}

func (f *flattener) flatten(schema jsontext.Value) *flatObject {
	flat := &flatObject{variants: map[string][]jsontext.Value{}}
	f.branchesLeft--
	if f.branchesLeft < 0 {
		return flat
	}
	for name, property := range wire.Members(wire.Member(schema, "properties")) {
		flat.addVariant(name, asObject(property))
	}
	flat.require(texts(wire.Member(schema, "required")))

	parts := elements(wire.Member(schema, "allOf"))
	referred := target(f.root, wire.Text(wire.Member(schema, "$ref")))
	if referred != nil {
		parts = append(parts, referred)
	}
	for _, part := range parts {
		flatPart := f.flatten(part)
		flat.addProperties(flatPart)
		flat.require(flatPart.required)
		flat.hints = append(flat.hints, flatPart.hints...)
	}
	f.addChoice(flat, elements(wire.Member(schema, "anyOf")))
	f.addChoice(flat, elements(wire.Member(schema, "oneOf")))
	return flat
}

// addChoice offers the properties of every branch, and requires only what all of them do.
func (f *flattener) addChoice(flat *flatObject, branches []jsontext.Value) {
	var common, options []string
	for i, branch := range branches {
		option := f.flatten(branch)
		flat.addProperties(option)
		if i == 0 {
			common = slices.Clone(option.required)
		}
		common = slices.DeleteFunc(common, func(name string) bool { return !slices.Contains(option.required, name) })
		options = append(options, "("+f.spell(option.required)+")")
	}
	flat.require(common)
	options = slices.Compact(options)
	if len(options) > 1 && !slices.Contains(options, "()") {
		flat.hints = append(flat.hints, "Give one of these sets of arguments: "+strings.Join(options, " or ")+".")
	}
}

func (o *flatObject) addProperties(other *flatObject) {
	for _, name := range other.names {
		for _, variant := range other.variants[name] {
			o.addVariant(name, variant)
		}
	}
}

func (o *flatObject) addVariant(name string, schema jsontext.Value) {
	known := o.variants[name]
	if known == nil {
		o.names = append(o.names, name)
	}
	if !slices.ContainsFunc(known, func(other jsontext.Value) bool { return bytes.Equal(other, schema) }) {
		o.variants[name] = append(known, schema)
	}
}

func (o *flatObject) require(names []string) {
	for _, name := range names {
		if !slices.Contains(o.required, name) {
			o.required = append(o.required, name)
		}
	}
}

// properties lists a name that has several schemas as any of them, which refuses no valid call.
func (o *flatObject) properties() jsontext.Value {
	properties := []byte{'{'}
	for _, name := range o.names {
		schema := o.variants[name][0]
		if len(o.variants[name]) > 1 {
			schema = wire.WithMember(anything, "anyOf", encode(o.variants[name]))
		}
		properties = wire.AppendMember(properties, name, schema)
	}
	return append(properties, '}')
}
