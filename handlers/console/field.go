package console

import (
	"encoding"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/schemaform"
)

// maxRows bounds the index in a name such as headers.3.value.
const maxRows = 1000

// setField stores a form's value in the field of *input that has its JSON name, if there is one.
// The value goes through JSON, so that it is read exactly as at any other door. A field that is
// not text and was left blank becomes zero.
func setField(input any, name string, value fieldValue) error {
	field := findField(reflect.ValueOf(input), strings.Split(name, "."))
	if !field.IsValid() {
		return nil
	}
	field.SetZero()
	literal, err := value.asJSON(field.Type())
	if err == nil && len(literal) > 0 {
		err = json.Unmarshal(literal, field.Addr().Interface(), json.RejectUnknownMembers(true))
	}
	if err == nil {
		return nil
	}
	kind := pointedTo(field.Type()).Kind()
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.Err != nil && readsText(field.Type()) {
		return model.NewError(model.InvalidInput, name, model.PhraseOf(semantic.Err))
	} else if kind >= reflect.Int && kind <= reflect.Uint64 {
		return model.Invalid(name, "console.whole_number", "should be a whole number")
	} else if kind == reflect.Float64 {
		return model.Invalid(name, "console.number", "should be a number")
	}
	if model.CodeOf(err) == model.InvalidInput {
		return model.Within(name, err)
	}
	_, reason, _ := strings.Cut(err.Error(), ": ")
	return model.Invalid(name, "console.unreadable", "cannot be read: %s", reason)
}

func (value fieldValue) asJSON(target reflect.Type) (jsontext.Value, error) {
	target = pointedTo(target)
	if target.Kind() == reflect.Slice && target.Elem().Kind() == reflect.String {
		return json.Marshal(value.items())
	}
	last := value.texts[len(value.texts)-1]
	if target.Kind() == reflect.String {
		return json.Marshal(last)
	}
	last = strings.TrimSpace(last)
	if last != "" && readsText(target) {
		return json.Marshal(last)
	}
	if last == "" {
		return nil, nil
	}
	// A browser's number control also sends .5 and 07, which JSON does not allow.
	number, err := strconv.ParseFloat(last, 64)
	if err == nil && !jsontext.Value(last).IsValid() {
		return json.Marshal(number)
	}
	return schemaform.Parse("", last)
}

// items reads a list: an item on each line, so that commas stay inside items.
func (value fieldValue) items() (items []string) {
	if value.untouched && strings.Join(value.texts, "") != "" {
		return value.texts
	}
	for line := range strings.Lines(strings.Join(value.texts, "\n")) {
		line = strings.TrimSpace(line)
		if line != "" {
			items = append(items, line)
		}
	}
	return items
}

// findField follows a dotted name through structs and slices, making what is missing on the way.
func findField(at reflect.Value, path []string) reflect.Value {
	if len(path) == 0 {
		return at
	}
	switch at.Kind() {
	case reflect.Pointer:
		if at.IsNil() {
			at.Set(reflect.New(at.Type().Elem()))
		}
		return findField(at.Elem(), path)
	case reflect.Slice:
		row, err := strconv.Atoi(path[0])
		if err == nil && row >= 0 && row < maxRows {
			for at.Len() <= row {
				at.Set(reflect.Append(at, reflect.Zero(at.Type().Elem())))
			}
			return findField(at.Index(row), path[1:])
		}
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(at.Type()) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == path[0] && name != "-" && name != "" {
				found, _ := at.FieldByIndexErr(field.Index) // Behind a nil embedded pointer there is no field.
				return findField(found, path[1:])
			}
		}
	default:
	}
	return reflect.Value{}
}

func pointedTo(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func readsText(t reflect.Type) bool {
	return reflect.PointerTo(pointedTo(t)).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}
