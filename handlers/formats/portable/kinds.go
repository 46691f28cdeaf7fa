package portable

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// kinds is a set of jsontext.Kind, a character each.
type kinds string

const (
	aText    kinds = `"`
	aNumber  kinds = "0"
	aBool    kinds = "tf"
	aList    kinds = "["
	anObject kinds = "{"
	aSchema        = anObject + aBool
	anyValue       = aText + aNumber + aBool + aList + anObject + "n"
)

// memberKinds says what each member of an object may be. One that it does not name may be anything but null.
type memberKinds map[string]kinds

var (
	keywordKinds = memberKinds{
		"const": anyValue, "default": anyValue, "type": aText + aList, "items": aSchema + aList,
		"title": aText, "description": aText, "format": aText, "pattern": aText, "$ref": aText,
		"minimum": aNumber, "maximum": aNumber, "exclusiveMinimum": aNumber, "exclusiveMaximum": aNumber,
		"multipleOf": aNumber, "minLength": aNumber, "maxLength": aNumber, "minItems": aNumber, "maxItems": aNumber,
		"minProperties": aNumber, "maxProperties": aNumber, "uniqueItems": aBool,
		"required": aList, "enum": aList, "allOf": aList, "anyOf": aList, "oneOf": aList, "prefixItems": aList,
		"properties": anObject, "patternProperties": anObject, "$defs": anObject, "definitions": anObject,
		"additionalProperties": aSchema, "propertyNames": aSchema, "contains": aSchema, "not": aSchema,
	}
	toolKinds = memberKinds{
		"title": aText, "description": aText, "icons": aList,
		"annotations": anObject, "execution": anObject, "_meta": anObject,
	}
	annotationKinds = memberKinds{
		"title": aText, "readOnlyHint": aBool, "destructiveHint": aBool, "idempotentHint": aBool,
		"openWorldHint": aBool,
	}
)

// keep returns a member's value, or nil if it is of the wrong kind, as PHP's "properties": [] is.
func (m memberKinds) keep(name string, value jsontext.Value) jsontext.Value {
	allowed, known := m[name]
	if (!known && value.Kind() != 'n') || strings.ContainsRune(string(allowed), rune(value.Kind())) {
		return value
	}
	return nil
}

var typeNames = []string{"object", "array", "string", "number", "integer", "boolean", "null"}

// namesTypes is false for a type such as "int" or "any".
func namesTypes(value jsontext.Value) bool {
	names := texts(value)
	if value.Kind() == '"' {
		names = []string{wire.Text(value)}
	}
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return !slices.Contains(typeNames, name)
	})
}

func onlyTexts(value jsontext.Value) bool {
	return !slices.ContainsFunc(elements(value), func(item jsontext.Value) bool { return item.Kind() != '"' })
}

// compilable leaves out of one level of an output schema what may stop the TypeScript SDK from compiling it, and so
// from reading the list. Patterns go because most servers write them in a dialect that JavaScript only partly shares.
func compilable(schema jsontext.Value) jsontext.Value {
	patterned := wire.Member(schema, "patternProperties") != nil
	typed := wire.Member(schema, "type") != nil
	return mapMembers(schema, func(keyword string, value jsontext.Value) jsontext.Value {
		var refused bool
		switch keyword {
		case "pattern", "patternProperties", "id":
			refused = true
		case "additionalProperties", "unevaluatedProperties":
			refused = patterned // They would now apply to what the patterns matched.
		case "nullable":
			refused = !typed || value.Kind() != 't'
		case "enum":
			refused = len(elements(value)) == 0
		}
		if refused {
			return nil
		}
		return value
	})
}
