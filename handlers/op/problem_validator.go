package op

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/catflap/catflap/db/model"
)

var english = message.NewPrinter(language.English)

// validatorPhrase keeps the validator's own English, and gives it an id so that it can be translated.
func validatorPhrase(failure jsonschema.ErrorKind) model.Phrase {
	switch k := failure.(type) {
	case *kind.Enum:
		return oneOfValues(k.Want, model.Phrasef("op.enum_failed", "'enum' failed"))
	case *kind.Const:
		return oneOfValues([]any{k.Want}, model.Phrasef("op.const_failed", "'const' failed"))
	case *kind.Not:
		return model.Phrasef("op.not_failed", "'not' failed")
	case *kind.FalseSchema:
		return model.Phrasef("op.false_schema", "false schema")
	case *kind.OneOf:
		if len(k.Subschemas) == 0 {
			return model.Phrasef("op.one_of_none", "'oneOf' failed, none matched")
		}
		return model.Phrasef("op.one_of_several", "'oneOf' failed, subschemas %s, %s matched",
			number(k.Subschemas[0]), number(k.Subschemas[1]))
	case *kind.RefCycle:
		return model.Phrasef("op.reference_cycle", "both %s and %s resolve to %q causing reference cycle",
			k.KeywordLocation1, k.KeywordLocation2, k.URL)
	case *kind.MultipleOf:
		got, _ := k.Got.Float64()
		want, _ := k.Want.Float64()
		return model.Phrasef("op.multiple_of", "multipleOf: got %s, want %s", number(got), number(want))
	case *kind.MinProperties:
		return model.Phrasef("op.min_properties", "minProperties: got %s, want %s", number(k.Got), number(k.Want))
	case *kind.MaxProperties:
		return model.Phrasef("op.max_properties", "maxProperties: got %s, want %s", number(k.Got), number(k.Want))
	case *kind.PropertyNames:
		return model.Phrasef("op.property_name", "invalid propertyName %s", literals(k.Property))
	case *kind.Dependency:
		return requiredWith(k.Missing, k.Prop)
	case *kind.DependentRequired:
		return requiredWith(k.Missing, k.Prop)
	default:
		return arrayPhrase(failure)
	}
}

func arrayPhrase(failure jsonschema.ErrorKind) model.Phrase {
	switch k := failure.(type) {
	case *kind.MinItems:
		return model.Phrasef("op.min_items", "minItems: got %s, want %s", number(k.Got), number(k.Want))
	case *kind.MaxItems:
		return model.Phrasef("op.max_items", "maxItems: got %s, want %s", number(k.Got), number(k.Want))
	case *kind.AdditionalItems:
		return model.Phrasef("op.additional_items", "last %s additionalItem(s) not allowed", number(k.Count))
	case *kind.UniqueItems:
		return model.Phrasef("op.equal_items", "items at %s and %s are equal",
			number(k.Duplicates[0]), number(k.Duplicates[1]))
	case *kind.Contains:
		return model.Phrasef("op.contains", "no items match contains schema")
	case *kind.MinContains:
		if len(k.Got) == 0 {
			return model.Phrasef("op.min_contains_none",
				"min %s items required to match contains schema, but none matched", number(k.Want))
		}
		return model.Phrasef("op.min_contains",
			"min %s items required to match contains schema, but matched %s items at %s",
			number(k.Want), number(len(k.Got)), positions(k.Got))
	case *kind.MaxContains:
		return model.Phrasef("op.max_contains",
			"max %s items required to match contains schema, but matched %s items at %s",
			number(k.Want), number(len(k.Got)), positions(k.Got))
	default:
		// The other kinds only group failures, or belong to checks that we leave off.
		return model.Verbatim(failure.LocalizedString(english))
	}
}

// oneOfValues lists the allowed values, or gives otherwise where one is too large to show.
func oneOfValues(allowed []any, otherwise model.Phrase) model.Phrase {
	for _, value := range allowed {
		switch value.(type) {
		case []any, map[string]any:
			return otherwise
		}
	}
	if len(allowed) == 1 {
		return model.Phrasef("op.only_value", "value must be %s", literals(allowed...))
	}
	return model.Phrasef("op.one_of_values", "value must be one of %s", literals(allowed...))
}

func requiredWith(missing []string, given string) model.Phrase {
	return model.Phrasef("op.required_with", "properties %s required, if %s exists",
		literals(missing...), literals(given))
}

func number[T int | float64](n T) string { return english.Sprintf("%v", n) }

func positions(indexes []int) string { return strings.Trim(fmt.Sprint(indexes), "[]") }

var singleQuotes = strings.NewReplacer(`\"`, `"`, `'`, `\'`)

// literals lists values, with strings in single quotes.
func literals[T any](values ...T) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
		if text, ok := any(value).(string); ok {
			quoted := strconv.Quote(text)
			texts[i] = "'" + singleQuotes.Replace(quoted[1:len(quoted)-1]) + "'"
		}
	}
	return strings.Join(texts, ", ")
}
