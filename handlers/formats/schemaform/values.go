package schemaform

import (
	"bytes"
	"errors"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

func quoted(text string) []byte {
	encoded, _ := jsontext.AppendQuote(nil, text) // Bad UTF-8 comes out as U+FFFD.
	return encoded
}

// BrowserText is what any text has become once it has been through a control.
var BrowserText = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")

// Arguments reads a posted form. A blank field is left out. An error blames the argument's dotted path.
func (fields Fields) Arguments(values url.Values) (jsontext.Value, error) {
	object := []byte("{")
	for _, f := range fields {
		value, err := f.read(values)
		if err != nil {
			return nil, err
		}
		if len(value) > 0 {
			object = wire.AppendMember(object, f.Key, value)
		}
	}
	return append(object, '}'), nil
}

func (f Field) read(values url.Values) (jsontext.Value, error) {
	text := BrowserText.Replace(values.Get(f.Name))
	switch {
	case f.Kind == Group:
		object, err := f.Fields.Arguments(values)
		if string(object) == "{}" && !f.Required {
			return nil, nil
		}
		return object, model.Within(f.Key, err)
	case f.Kind == Text && text != "":
		return quoted(text), nil
	case strings.TrimSpace(text) == "":
		return nil, nil
	case f.Kind == Lines:
		return json.Marshal(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }),
			jsontext.AllowInvalidUTF8(true))
	}
	value, err := Parse(f.Key, text)
	if f.Kind == Number && (err != nil || value.Kind() != '0') {
		return nil, model.Invalid(f.Key, "schemaform.number", "should be a number")
	}
	return value, err
}

// Parse compacts typed JSON, keeping its order and digits. An error blames field.
func Parse(field, text string) (jsontext.Value, error) {
	value := jsontext.Value(text)
	if err := value.Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false)); err != nil {
		return nil, model.Invalid(field, "schemaform.unreadable", "cannot be read: %s", syntaxProblem(text, err))
	}
	return value, nil
}

// syntaxProblem gives the two common mistakes in typed JSON a translation. The English stays the
// decoder's own, which says more.
func syntaxProblem(text string, err error) model.Phrase {
	var phrase model.Phrase
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		phrase = model.Phrasef("schemaform.json_cut_short", "the text is cut short")
	case ok && strings.HasPrefix(syntax.Err.Error(), "invalid character"):
		character, _ := utf8.DecodeRuneInString(text[min(int(syntax.ByteOffset), len(text)):])
		phrase = model.Phrasef("schemaform.json_character", "invalid character %s after offset %d",
			string(character), syntax.ByteOffset)
	}
	phrase.Text = strings.TrimPrefix(err.Error(), "jsontext: ")
	return phrase
}

// Values fills a form from arguments. It reports false when the form could not give them back as
// they are: an unknown member, a null, an empty string or a value of another type.
func (fields Fields) Values(arguments jsontext.Value) (url.Values, bool) {
	values := url.Values{}
	fields.fill(values, gjson.ParseBytes(arguments))
	back, err := fields.Arguments(values)
	given := arguments.Clone()
	return values, err == nil && back.Canonicalize() == nil && given.Canonicalize() == nil && bytes.Equal(back, given)
}

func (fields Fields) fill(values url.Values, object gjson.Result) {
	given := object.Map()
	for _, f := range fields {
		switch value, ok := given[f.Key]; {
		case !ok:
		case f.Kind == Group:
			f.Fields.fill(values, value)
		case f.Kind == Text:
			values.Set(f.Name, value.Str)
		case f.Kind == Lines:
			var lines []string
			for _, item := range value.Array() {
				lines = append(lines, item.Str)
			}
			values.Set(f.Name, strings.Join(lines, "\n"))
		default:
			values.Set(f.Name, literal(value.Raw))
		}
	}
}
