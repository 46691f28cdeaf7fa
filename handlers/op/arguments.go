package op

import (
	"bytes"
	stdjson "encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// maxDigits bounds a number's length and exponent: the validator works on exact fractions,
// and 1e999999 would take it a megabyte.
const maxDigits = 400

// argumentParser builds the tree that the validator needs, keeping every digit of a number.
type argumentParser struct {
	source  bytes.Buffer
	decoder jsontext.Decoder
	maxText int
	// values counts up to maxValues, unless that is zero.
	values, maxValues int
}

var parsers = sync.Pool{New: func() any { return new(argumentParser) }}

func (s *Schema) parse(arguments jsontext.Value) (map[string]any, error) {
	return s.parseAtMost(maxValues, arguments)
}

func (s *Schema) parseAtMost(values int, arguments jsontext.Value) (map[string]any, error) {
	if arguments.Kind() != '{' {
		return nil, model.Invalid("arguments", "op.not_json_object", "should be a JSON object")
	}
	p := parsers.Get().(*argumentParser)
	p.source = *bytes.NewBuffer(arguments)
	p.maxText = s.maxText
	p.values = 0
	p.maxValues = values
	p.decoder.Reset(&p.source)
	defer func() {
		p.source = bytes.Buffer{}
		p.decoder.Reset(&p.source)
		parsers.Put(p)
	}()

	value, err := p.value()
	if model.CodeOf(err) == model.InternalError {
		reason := strings.TrimPrefix(err.Error(), "jsontext: ")
		return nil, model.Invalid("arguments", "op.not_json", "is not valid JSON: %s", reason)
	} else if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(arguments[p.decoder.InputOffset():])) > 0 {
		return nil, model.Invalid("arguments", "op.text_after_object", "has text after the JSON object")
	}
	instance := value.(map[string]any)
	if s.nullIsAbsent {
		maps.DeleteFunc(instance, func(_ string, value any) bool { return value == nil })
	}
	return instance, nil
}

func (p *argumentParser) value() (any, error) {
	token, err := p.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if p.decoder.StackDepth() > wire.MaxDepth {
		return nil, model.Invalid("arguments", "op.too_deep", "nests deeper than the limit of %d", wire.MaxDepth)
	}
	p.values++
	if p.maxValues > 0 && p.values > p.maxValues {
		return nil, model.Invalid("arguments", "op.too_many_values",
			"hold more values than the limit of %d; send them in parts", p.maxValues)
	}
	switch token.Kind() {
	case '{':
		return p.object()
	case '[':
		return p.array()
	case '"':
		text := token.String()
		if p.maxText > 0 && len(text) > p.maxText {
			return nil, p.invalid("op.text_too_long", "is longer than the limit of %d MiB", p.maxText>>20)
		}
		return text, nil
	case '0':
		return p.number(token.String())
	case 'n':
		return nil, nil
	default:
		return token.Bool(), nil
	}
}

func (p *argumentParser) object() (any, error) {
	object := map[string]any{}
	for {
		token, err := p.decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		name := token.String()
		object[name], err = p.value()
		if err != nil {
			return nil, err
		}
	}
}

func (p *argumentParser) array() (any, error) {
	array := []any{}
	for p.decoder.PeekKind() != ']' {
		item, err := p.value()
		if err != nil {
			return nil, err
		}
		array = append(array, item)
	}
	_, err := p.decoder.ReadToken()
	return array, err
}

func (p *argumentParser) number(digits string) (any, error) {
	exponent := 0
	at := strings.IndexAny(digits, "eE")
	if at >= 0 {
		exponent, _ = strconv.Atoi(digits[at+1:]) // Out of range gives the extreme, which is refused below.
	}
	if len(digits) > maxDigits || exponent > maxDigits || exponent < -maxDigits {
		return nil, p.invalid("op.too_many_digits", "has more than %d digits", maxDigits)
	}
	return stdjson.Number(digits), nil
}

func (p *argumentParser) invalid(id model.MessageID, format string, args ...any) error {
	return model.Invalid(pointerField(p.decoder.StackPointer()), id, format, args...)
}

func pointerField(pointer jsontext.Pointer) string {
	return fieldName(slices.Collect(pointer.Tokens()))
}
