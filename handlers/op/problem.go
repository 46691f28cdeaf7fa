package op

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// firstProblem picks one failure, the same one every time, and names its field.
func firstProblem(failure *jsonschema.ValidationError) (field, problem string) {
	for len(failure.Causes) > 0 {
		failure = slices.MinFunc(failure.Causes, func(a, b *jsonschema.ValidationError) int {
			return cmp.Or(slices.Compare(a.InstanceLocation, b.InstanceLocation), rank(a)-rank(b))
		})
	}
	path := failure.InstanceLocation
	switch k := failure.ErrorKind.(type) {
	case *kind.Required:
		path, problem = append(slices.Clip(path), k.Missing[0]), "is required"
	case *kind.AdditionalProperties:
		path, problem = append(slices.Clip(path), slices.Min(k.Properties)), "is not a known field"
	case *kind.Type:
		problem = fmt.Sprintf("should be %s, not %s", strings.Join(k.Want, " or "), k.Got)
	// The library would quote the value in the next two, and it may be a secret.
	case *kind.Pattern:
		problem = fmt.Sprintf("should match pattern '%s'", k.Want)
	case *kind.Format:
		problem = "should be a valid " + k.Want
	case *kind.MinLength:
		if problem = fmt.Sprintf("should have at least %d characters", k.Want); k.Want == 1 {
			problem = "must not be empty"
		}
	case *kind.MaxLength:
		problem = fmt.Sprintf("should have at most %d characters", k.Want)
	case *kind.Minimum:
		problem = "should be at least " + decimal(k.Want)
	case *kind.Maximum:
		problem = "should be at most " + decimal(k.Want)
	case *kind.ExclusiveMinimum:
		problem = "should be more than " + decimal(k.Want)
	case *kind.ExclusiveMaximum:
		problem = "should be less than " + decimal(k.Want)
	default:
		problem = k.LocalizedString(english)
	}
	return fieldName(path), problem
}

// rank puts an unknown field first: it is often the misspelling of one that is missing.
func rank(failure *jsonschema.ValidationError) int {
	if _, unknown := failure.ErrorKind.(*kind.AdditionalProperties); unknown {
		return 0
	}
	return 1
}

func decimal(number *big.Rat) string {
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}

func fieldName(path []string) string {
	if len(path) == 0 {
		return "arguments"
	}
	return shorten(strings.Join(path, "."), maxLoggedName)
}
