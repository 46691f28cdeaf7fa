// Package loose reads JSON that many programs have written, each a little differently, and edits
// it without disturbing the order or the members that nobody here knows.
package loose

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// ErrNotUTF8 refuses text in another encoding, rather than guess which.
var ErrNotUTF8 = model.Problemf("loose.not_utf8", "the text is not UTF-8; save it as UTF-8 and try again")

// Clean validates JSON and normalises its spacing and escapes. The rest of the package expects its result.
func Clean(text []byte) (jsontext.Value, error) {
	if !utf8.Valid(text) {
		return nil, ErrNotUTF8
	}
	value := jsontext.Value(text).Clone()
	// Python and JavaScript both write half of a surrogate pair where text was cut.
	if err := value.Format(jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, Describe(text, err)
	}
	return value, nil
}

// Check is Clean without the copy, for a large file whose parts are cleaned one at a time.
func Check(text []byte) (jsontext.Value, error) {
	value := jsontext.Value(bytes.TrimSpace(text))
	if utf8.Valid(text) && jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true)) {
		return value, nil
	}
	return Clean(text) // For its account of what is wrong.
}

// Describe puts an error from decoding text in words for whoever must mend the file.
func Describe(text []byte, err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return model.Problemf("loose.empty", "the file is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return model.Problemf("loose.cut_short", "the JSON is cut short")
	case ok:
		before := text[:min(int(syntax.ByteOffset), len(text))]
		return model.Problemf("loose.bad_json",
			"line %d is not valid JSON: %w", 1+bytes.Count(before, []byte("\n")), syntax.Err)
	default:
		return err
	}
}

// Object is a JSON object. Its methods take paths, such as extensions.depth; where they take
// several, the first with a value that is not null counts.
type Object struct {
	names  []string
	values map[string]jsontext.Value
	*Remarks
}

// Parse reads an object. Any other value gives an empty one.
func Parse(value jsontext.Value) *Object { return parse(value, &Remarks{}) }

func parse(value jsontext.Value, remarks *Remarks) *Object {
	o := &Object{values: map[string]jsontext.Value{}, Remarks: remarks}
	for name, member := range wire.Members(value) {
		o.Put(name, member)
	}
	return o
}

// Child parses a nested object, whose notes and errors are recorded on o.
func (o *Object) Child(value jsontext.Value) *Object { return parse(value, o.Remarks) }

// Object is the Child at a path.
func (o *Object) Object(paths ...string) *Object { return o.Child(o.Raw(paths...)) }

// Names lists the members in order.
func (o *Object) Names() []string { return slices.Clone(o.names) }

// Has reports whether there is a member at a path, even a null one.
func (o *Object) Has(path string) bool { return o.at(path) != nil }

func (o *Object) at(path string) jsontext.Value {
	value, found := o.values[path]
	first, rest, nested := strings.Cut(path, ".")
	if !found && nested {
		return o.Child(o.values[first]).at(rest)
	}
	return value
}

func (o *Object) find(paths []string) (string, jsontext.Value) {
	for _, path := range paths {
		value := o.at(path)
		if value != nil && value.Kind() != 'n' {
			return path, value
		}
	}
	return "", nil
}

// Raw is a value as it stands, or nil.
func (o *Object) Raw(paths ...string) jsontext.Value {
	_, value := o.find(paths)
	return value
}

// Put sets a member by its literal name, dots included. A new member goes last.
func (o *Object) Put(name string, value jsontext.Value) {
	if _, known := o.values[name]; !known {
		o.names = append(o.names, name)
	}
	o.values[name] = value
}

// Set encodes a value, which must be one that can be encoded, and puts it at a path.
func (o *Object) Set(path string, value any) {
	first, rest, nested := strings.Cut(path, ".")
	if nested {
		child := o.Child(o.values[first])
		child.Set(rest, value)
		o.Put(first, child.JSON())
		return
	}
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err)
	}
	o.Put(path, encoded)
}

// Fill copies the members of other that o lacks.
func (o *Object) Fill(other *Object) {
	for _, name := range other.names {
		if o.values[name] == nil {
			o.Put(name, other.values[name])
		}
	}
}

// Delete removes members.
func (o *Object) Delete(names ...string) {
	for _, name := range names {
		delete(o.values, name)
	}
	o.names = slices.DeleteFunc(o.names, func(name string) bool { return o.values[name] == nil })
}

// JSON encodes the object.
func (o *Object) JSON() jsontext.Value {
	out := []byte{'{'}
	for _, name := range o.names {
		out = wire.AppendMember(out, name, o.values[name])
	}
	return append(out, '}')
}

// Under is an object whose one member is o.
func (o *Object) Under(name string) jsontext.Value {
	outer := Parse(nil)
	outer.Put(name, o.JSON())
	return outer.JSON()
}
