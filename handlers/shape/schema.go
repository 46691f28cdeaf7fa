package shape

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

var (
	anyReference  = regexp.MustCompile(`"\$(ref|dynamicRef|recursiveRef)"`)
	defsReference = regexp.MustCompile(`"\$ref"\s*:\s*"#/(\$defs|definitions)/[\w.-]+"`)
)

// maxFollowed bounds the references that are followed in one schema, which may be a cycle.
const maxFollowed = 200

// Listing rewrites a tool's entry in tools/list, so that its outputSchema describes the cut result.
func (f *Fields) Listing(listing jsontext.Value) jsontext.Value {
	schema := wire.Member(listing, "outputSchema")
	if f == nil || schema == nil {
		return listing
	}
	return wire.WithMember(listing, "outputSchema", f.OutputSchema(schema))
}

// OutputSchema gives a schema that every cut result fits, if the whole one fitted the original. It is nil
// when the original refers to parts that cutting would move.
func (f *Fields) OutputSchema(schema jsontext.Value) jsontext.Value {
	if f == nil {
		return schema
	}
	if len(anyReference.FindAll(schema, -1)) != len(defsReference.FindAll(schema, -1)) {
		return nil
	}
	if isWrapper(wire.Member(schema, "properties")) {
		f = f.ofWrapper()
	}
	cutter := schemaCutter{root: schema}
	cut := cutter.cut(schema, f)
	if bytes.Contains(cut, []byte(`"$ref"`)) {
		cut = wire.WithMember(cut, "$defs", wire.Member(schema, "$defs"))
		cut = wire.WithMember(cut, "definitions", wire.Member(schema, "definitions"))
	}
	return cut
}

type schemaCutter struct {
	root     jsontext.Value
	followed int
}

// cut keeps the keywords that stay true of a cut value. Leaving out any other only promises less.
func (c *schemaCutter) cut(schema jsontext.Value, f *Fields) jsontext.Value {
	if f == nil || schema.Kind() != '{' {
		return schema
	}
	reference := wire.Text(wire.Member(schema, "$ref"))
	if reference != "" && c.followed < maxFollowed {
		c.followed++
		target := wire.Member(c.root, strings.Split(reference, "/")[1:]...)
		if target != nil {
			return c.cut(target, f)
		}
	}
	cut := jsontext.Value("{")
	for keyword, value := range wire.Members(schema) {
		switch keyword {
		case "$schema", "type", "title", "description", "nullable":
			cut = wire.AppendMember(cut, keyword, value)
		case "properties":
			cut = wire.AppendMember(cut, keyword, c.properties(value, f))
		case "required":
			cut = wire.AppendMember(cut, keyword, keptNames(value, f))
		case "items":
			if value.Kind() == '{' && wire.Member(schema, "prefixItems") == nil {
				cut = wire.AppendMember(cut, keyword, c.cut(value, f))
			}
		case "allOf", "anyOf":
			cut = wire.AppendMember(cut, keyword, c.each(value, f))
		case "oneOf": // What told the choices apart may be gone.
			if wire.Member(schema, "anyOf") == nil {
				cut = wire.AppendMember(cut, "anyOf", c.each(value, f))
			}
		}
	}
	return append(cut, '}')
}

func (c *schemaCutter) properties(properties jsontext.Value, f *Fields) jsontext.Value {
	cut := jsontext.Value("{")
	for name, schema := range wire.Members(properties) {
		if inner, kept := f.member([]byte(name)); kept {
			cut = wire.AppendMember(cut, name, c.cut(schema, inner))
		}
	}
	return append(cut, '}')
}

func (c *schemaCutter) each(schemas jsontext.Value, f *Fields) jsontext.Value {
	var cut [][]byte
	for _, schema := range wire.Items(schemas) {
		cut = append(cut, c.cut(schema, f))
	}
	return listOf(cut)
}

func keptNames(names jsontext.Value, f *Fields) jsontext.Value {
	var list [][]byte
	for _, name := range wire.Items(names) {
		if _, kept := f.member([]byte(wire.Text(name))); kept {
			list = append(list, name)
		}
	}
	return listOf(list)
}

// listOf is nil for no values.
func listOf(values [][]byte) jsontext.Value {
	if len(values) == 0 {
		return nil
	}
	return append(append(jsontext.Value("["), bytes.Join(values, []byte(","))...), ']')
}
