package yamljson

import (
	"cmp"
	"encoding"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

// scalarAsText lets `X-Version: 2` and `secret: 123456` fill text fields, as their authors mean.
var scalarAsText = json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, text *string) error {
	kind := decoder.PeekKind()
	if kind != '0' && kind != 't' && kind != 'f' {
		return errors.ErrUnsupported
	}
	raw, err := decoder.ReadValue()
	*text = string(raw)
	return err
})

// Decode fills a struct. An unknown field or a wrong type is an error that gives the line.
func (d *Document) Decode(into any, special ...*json.Unmarshalers) error {
	unmarshalers := json.JoinUnmarshalers(append(special, scalarAsText)...)
	err := json.Unmarshal(d.JSON, into, json.RejectUnknownMembers(true), json.WithUnmarshalers(unmarshalers))
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	problem := model.Phrasef("yamljson.wrong_type", "has the wrong type: it should be %s", describe(semantic.GoType))
	if errors.Is(err, json.ErrUnknownName) {
		problem = model.Phrasef("yamljson.unknown_field",
			"is not a known field; here there can be %s", strings.Join(fieldNames(semantic.GoType), ", "))
	} else if semantic.JSONKind == '"' && semantic.Err != nil {
		problem = model.PhraseOf(semantic.Err)
	}
	field := strings.Join(slices.Collect(semantic.JSONPointer.Tokens()), ".")
	if field == "" {
		return model.Problemf("yamljson.wrong_root", "the file should hold %s", describe(semantic.GoType))
	}
	return model.Problemf("yamljson.at_field", "line %d: %s → %s", d.Line(field), field, problem)
}

// fieldNames lists the names that a struct takes, with those of the structs embedded in it.
func fieldNames(t reflect.Type) (names []string) {
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && name != "-" && (name != "" || !field.Anonymous) {
			names = append(names, cmp.Or(name, field.Name))
		}
	}
	return names
}

// describe names a Go type as the author of a file thinks of it.
func describe(t reflect.Type) model.Phrase {
	switch {
	case t == nil:
		return model.Phrasef("yamljson.want_other", "something else")
	case t.Kind() == reflect.String || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return model.Phrasef("yamljson.want_text", "text, with its unit if it has one")
	case t.Kind() == reflect.Slice:
		return model.Phrasef("yamljson.want_list", "a list")
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		return model.Phrasef("yamljson.want_mapping", "a mapping of names to values")
	case t.Kind() == reflect.Bool:
		return model.Phrasef("yamljson.want_bool", "true or false")
	default:
		return model.Phrasef("yamljson.want_number", "a number")
	}
}
