// Package schemaform turns a tool's JSON Schema into the fields of a form, and what is typed into
// them back into arguments. Whatever no plain control can hold gets a field of JSON.
package schemaform

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Kind is the control that a field needs.
type Kind int

// The kinds. A Choice holds the JSON of one of its choices, and Lines a list of strings.
const (
	JSON Kind = iota
	Text
	Number
	Choice
	Lines
	Group
)

// Schemas may refer to themselves, and a few references can stand for millions of fields.
const (
	maxDepth  = 3
	maxFields = 300
	maxHops   = 8
)

// Field is one property of a schema.
type Field struct {
	// Key is the property's name, and Name the control's.
	Key, Name string
	Kind      Kind
	// Type is the schema's own word for it, such as integer or string[]. It may be empty.
	Type        string
	Description string
	Required    bool
	// Long is set for text that is likely to have several lines.
	Long bool
	// Default is JSON, or empty.
	Default string
	Choices []string
	Fields  Fields
}

// Fields are the properties of an object, in the schema's order.
type Fields []Field

// Of reads the fields of a tool's input schema.
func Of(schema jsontext.Value) Fields {
	r := reader{root: gjson.ParseBytes(schema)}
	return r.fields(r.parts(r.root), "arg", 1)
}

type reader struct {
	root  gjson.Result
	count int
}

// parts are schemas that all hold for one value.
type parts []gjson.Result

// get is a keyword from the first part that has it.
func (p parts) get(keyword string) gjson.Result {
	for _, part := range p {
		value := part.Get(keyword)
		if value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// parts follows $ref, allOf, and an anyOf or oneOf whose only other choice is null.
func (r *reader) parts(schema gjson.Result) parts {
	found := parts{schema}
	for i := 0; i < len(found) && i < maxHops; i++ {
		if pointer, local := strings.CutPrefix(found[i].Get("$ref").Str, "#"); local {
			pointer, _ = url.PathUnescape(pointer) // A malformed reference describes nothing.
			target := r.root
			for token := range jsontext.Pointer(pointer).Tokens() {
				target = target.Get(gjson.Escape(token))
			}
			found = append(found, target)
		}
		found = append(found, found[i].Get("allOf").Array()...)
		choices := slices.Concat(found[i].Get("anyOf").Array(), found[i].Get("oneOf").Array())
		choices = slices.DeleteFunc(choices, func(c gjson.Result) bool { return c.Get("type").Str == "null" })
		if len(choices) == 1 {
			found = append(found, choices[0])
		}
	}
	return found
}

func (p parts) typeName() string {
	var names []string
	for _, name := range p.get("type").Array() {
		if name.Str != "null" {
			names = append(names, name.Str)
		}
	}
	if len(names) == 0 && p.get("properties").IsObject() {
		return "object"
	}
	return strings.Join(names, " | ")
}

func (r *reader) fields(object parts, prefix string, depth int) (fields Fields) {
	required := map[string]bool{}
	seen := map[string]bool{}
	for _, part := range object {
		for _, name := range part.Get("required").Array() {
			required[name.Str] = true
		}
	}
	for _, part := range object {
		properties := part.Get("properties")
		if properties.IsObject() {
			for key, schema := range properties.ForEach {
				if !seen[key.Str] {
					seen[key.Str] = true
					name := prefix + "." + strings.ReplaceAll(url.QueryEscape(key.Str), ".", "%2E")
					fields = append(fields,
						r.field(Field{Key: key.Str, Name: name, Required: required[key.Str]}, r.parts(schema), depth))
				}
			}
		}
	}
	return fields
}

var longNames = []string{"body", "content", "description", "message", "prompt", "query_text", "sql", "text"}

func (r *reader) field(f Field, schema parts, depth int) Field {
	r.count++
	f.Type = schema.typeName()
	f.Default = schema.get("default").Raw
	f.Description = cmp.Or(schema.get("description").Str, schema.get("title").Str)
	for _, choice := range schema.get("enum").Array() {
		f.Choices = append(f.Choices, literal(choice.Raw))
	}
	switch {
	case len(f.Choices) > 0:
		f.Kind = Choice
	case f.Type == "boolean":
		f.Kind = Choice
		f.Choices = []string{"true", "false"}
	case f.Type == "string":
		f.Kind = Text
		f.Long = slices.ContainsFunc(longNames,
			func(name string) bool { return strings.HasSuffix(strings.ToLower(f.Key), name) })
	case f.Type == "integer" || f.Type == "number":
		f.Kind = Number
	case f.Type == "array":
		item := r.parts(schema.get("items")).typeName()
		if item != "" && !strings.Contains(item, "|") {
			f.Type = item + "[]"
			if item == "string" {
				f.Kind = Lines
			}
		}
	case f.Type == "object" && depth < maxDepth && r.count < maxFields:
		f.Fields = r.fields(schema, f.Name, depth+1)
		if len(f.Fields) > 0 {
			f.Kind = Group
		}
	}
	return f
}

// literal spells a JSON value in one way, but for its digits and the order of its members.
func literal(raw string) string {
	value := jsontext.Value(raw)
	_ = value.Format() // What is not JSON stays as it is.
	return string(value)
}

// Plain is a JSON value as people read it: a string without its quotes.
func Plain(value string) string {
	parsed := gjson.Parse(value)
	if parsed.Str != "" {
		return parsed.Str
	}
	return value
}

// Blame names the control of the argument at a dotted path, or of the nearest one around it.
func (fields Fields) Blame(path string) (name string, exact bool) {
	for _, f := range fields {
		if path == f.Key {
			return f.Name, true
		}
		if rest, within := strings.CutPrefix(path, f.Key+"."); within {
			name, exact = f.Fields.Blame(rest)
			if name == "" {
				name = f.Name
			}
		}
	}
	return name, exact
}
