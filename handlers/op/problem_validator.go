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

// validatorPhrase words the rarer failures. The call log stores a phrase's parameters, so they keep their order.
func validatorPhrase(failure jsonschema.ErrorKind) model.Phrase {
	switch k := failure.(type) {
	case *kind.Enum:
		return oneOfValues(k.Want, model.Phrasef("op.enum_failed", "is not one of the allowed values"))
	case *kind.Const:
		return oneOfValues([]any{k.Want}, model.Phrasef("op.const_failed", "is not the one value that is allowed"))
	case *kind.Not:
		return model.Phrasef("op.not_failed", "is a value that is ruled out")
	case *kind.FalseSchema:
		return model.Phrasef("op.false_schema", "cannot be given")
	case *kind.OneOf:
		if len(k.Subschemas) == 0 {
			return model.Phrasef("op.one_of_none", "fits none of the allowed forms")
		}
		return model.Phrasef("op.one_of_several",
			"should fit only one of the allowed forms, but fits those at indexes %s and %s",
			number(k.Subschemas[0]), number(k.Subschemas[1]))
	case *kind.RefCycle:
		return model.Phrasef("op.reference_cycle",
			"cannot be checked: in the schema, %s and %s both lead to %q, which makes a loop",
			k.KeywordLocation1, k.KeywordLocation2, k.URL)
	case *kind.MultipleOf:
		return model.Phrasef("op.multiple_of", "is %s, but should be a multiple of %s", decimal(k.Got), decimal(k.Want))
	case *kind.MinProperties:
		return model.Phrasef("op.min_properties", "has too few fields: %s, and needs at least %s",
			number(k.Got), number(k.Want))
	case *kind.MaxProperties:
		return model.Phrasef("op.max_properties", "has too many fields: %s, and takes at most %s",
			number(k.Got), number(k.Want))
	case *kind.PropertyNames:
		return model.Phrasef("op.property_name", "cannot have a field named %s", literals(k.Property))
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
		return model.Phrasef("op.min_items", "has too few items: %s, and needs at least %s",
			number(k.Got), number(k.Want))
	case *kind.MaxItems:
		return model.Phrasef("op.max_items", "has too many items: %s, and takes at most %s",
			number(k.Got), number(k.Want))
	case *kind.AdditionalItems:
		return model.Phrasef("op.additional_items", "has too many items; remove the last %s", number(k.Count))
	case *kind.UniqueItems:
		return model.Phrasef("op.equal_items", "should have no duplicates, but the items at indexes %s and %s are equal",
			number(k.Duplicates[0]), number(k.Duplicates[1]))
	case *kind.Contains:
		return model.Phrasef("op.contains", "should hold an item of the required kind")
	case *kind.MinContains:
		if len(k.Got) == 0 {
			return model.Phrasef("op.min_contains_none",
				"needs at least %s of the required kind of item, and has none", number(k.Want))
		}
		return model.Phrasef("op.min_contains",
			"needs at least %s of the required kind of item, and has %s (at %s)",
			number(k.Want), number(len(k.Got)), positions(k.Got))
	case *kind.MaxContains:
		return model.Phrasef("op.max_contains",
			"takes at most %s of one kind of item, and has %s (at %s)",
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
		return model.Phrasef("op.only_value", "should be %s", literals(allowed...))
	}
	return model.Phrasef("op.one_of_values", "should be one of %s", literals(allowed...))
}

func requiredWith(missing []string, given string) model.Phrase {
	return model.Phrasef("op.required_with", "should also have %s, because it has %s",
		literals(missing...), literals(given))
}

func number(n int) string { return english.Sprintf("%v", n) }

func positions(indexes []int) string { return strings.Trim(fmt.Sprint(indexes), "[]") }

var singleQuotes = strings.NewReplacer(`\"`, `"`, `'`, `\'`)

// literals lists values, with strings in single quotes.
func literals[T any](values ...T) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
		if any(value) == nil {
			texts[i] = "null"
		}
		if text, ok := any(value).(string); ok {
			quoted := strconv.Quote(text)
			texts[i] = "'" + singleQuotes.Replace(quoted[1:len(quoted)-1]) + "'"
		}
	}
	return strings.Join(texts, ", ")
}
