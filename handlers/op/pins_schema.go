package op

import (
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/catflap/catflap/handlers/wire"
)

// maxInlined bounds the references that are followed in taking arguments out of one schema, which may be a cycle.
const maxInlined = 100

// Argument finds the argument that a person means: by its own name, the one it is listed under, or
// another spelling. Without one, it gives the name as written.
func (s *Schema) Argument(written string) (name string, declared bool) {
	arguments := declaredArguments(s.JSON(), s.JSON())
	for name := range wire.Members(s.listed().Restore(wire.WithMember(nil, written, jsontext.Value("0")))) {
		if arguments[name] != nil {
			return name, true
		}
	}
	var alike []string
	for name := range arguments {
		if plainSpelling(name) == plainSpelling(written) {
			alike = append(alike, name)
		}
	}
	if len(alike) != 1 {
		return written, false
	}
	return alike[0], true
}

// CheckArgument validates one argument alone, where its schema can stand alone.
func (s *Schema) CheckArgument(name string, value jsontext.Value) error {
	root := s.JSON()
	alone := wire.WithMember(nil, "properties", wire.WithMember(nil, name, declaredArguments(root, root)[name]))
	for _, keyword := range []string{"$schema", "$defs", "definitions"} {
		alone = wire.WithMember(alone, keyword, wire.Member(root, keyword))
	}
	instance, err := s.parse(wire.WithMember(nil, name, value))
	if err != nil {
		return err
	}
	return ForeignSchema(alone).validate(instance)
}

// without hides pinned arguments. It validates nothing: that is done once they have been added.
func (s *Schema) without(pins []Pin) *Schema {
	hidden := s.shownAs(sync.OnceValue(func() jsontext.Value {
		remover := argumentRemover{root: s.JSON(), pins: pins}
		return withoutUnused(remover.from(remover.root), remover.root)
	}))
	hidden.compiled = func() (*jsonschema.Schema, error) { return nil, nil }
	hidden.foreign = true
	return hidden
}

type argumentRemover struct {
	root    jsontext.Value
	pins    []Pin
	inlined int
}

// from takes the arguments out of a schema of all the arguments.
func (r *argumentRemover) from(schema jsontext.Value) jsontext.Value {
	if schema.Kind() != '{' {
		return schema
	}
	left := jsontext.Value("{")
	for keyword, value := range wire.Members(r.inline(schema)) {
		switch keyword {
		case "properties":
			for _, pin := range r.pins {
				value = wire.WithMember(value, pin.Name, nil)
			}
		case "required":
			value = mapItems(value, r.unlessPinned)
		case "allOf", "anyOf", "oneOf":
			value = mapItems(value, r.from)
		}
		left = wire.AppendMember(left, keyword, value)
	}
	return append(left, '}')
}

// inline copies in what a schema refers to, since a nested value may refer to the same and keep its members.
func (r *argumentRemover) inline(schema jsontext.Value) jsontext.Value {
	path, local := strings.CutPrefix(wire.Text(wire.Member(schema, "$ref")), "#/")
	target := wire.Member(r.root, strings.Split(path, "/")...)
	if !local || target == nil || r.inlined >= maxInlined {
		return schema
	}
	r.inlined++
	branches := append(jsontext.Value("["), target...)
	for _, branch := range wire.Items(wire.Member(schema, "allOf")) {
		branches = append(append(branches, ','), branch...)
	}
	return wire.WithMember(wire.WithMember(schema, "$ref", nil), "allOf", append(branches, ']'))
}

func (r *argumentRemover) unlessPinned(name jsontext.Value) jsontext.Value {
	if slices.ContainsFunc(r.pins, func(pin Pin) bool { return pin.Name == wire.Text(name) }) {
		return nil
	}
	return name
}

// mapItems drops the items for which change gives nil, and is nil when none are left.
func mapItems(list jsontext.Value, change func(jsontext.Value) jsontext.Value) jsontext.Value {
	var changed jsontext.Value
	for _, item := range wire.Items(list) {
		item = change(item)
		if item != nil {
			changed = append(append(changed, ','), item...)
		}
	}
	if changed == nil {
		return nil
	}
	changed[0] = '['
	return append(changed, ']')
}
