package op

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/catflap/catflap/db/model"
)

// firstProblem picks one failure, the same one every time, and names its field.
func firstProblem(failure *jsonschema.ValidationError) (field string, problem model.Phrase) {
	for len(failure.Causes) > 0 && !concernsTheWhole(failure.ErrorKind) {
		failure = slices.MinFunc(failure.Causes, func(a, b *jsonschema.ValidationError) int {
			return cmp.Or(slices.Compare(a.InstanceLocation, b.InstanceLocation), rank(a)-rank(b))
		})
	}
	path := slices.Clip(failure.InstanceLocation)
	switch k := failure.ErrorKind.(type) {
	case *kind.Required:
		path = append(path, k.Missing[0])
	case *kind.AdditionalProperties:
		path = append(path, slices.Min(k.Properties))
	}
	return fieldName(path), describeProblem(failure.ErrorKind)
}

// concernsTheWhole finds a failure whose causes would mislead: they blame an item that need not
// change, or speak of a field's name as if it were a value.
func concernsTheWhole(failure jsonschema.ErrorKind) bool {
	switch failure.(type) {
	case *kind.Contains, *kind.MinContains, *kind.PropertyNames:
		return true
	default:
		return false
	}
}

// rank puts an unknown field first: it is often the misspelling of one that is missing.
func rank(failure *jsonschema.ValidationError) int {
	if _, ok := failure.ErrorKind.(*kind.AdditionalProperties); ok {
		return 0
	}
	return 1
}

// describeProblem words a failure for models and people alike.
func describeProblem(failure jsonschema.ErrorKind) model.Phrase {
	switch k := failure.(type) {
	case *kind.Required:
		return model.Phrasef("op.required", "is required")
	case *kind.AdditionalProperties:
		return model.Phrasef("op.unknown_field", "is not a known field")
	case *kind.Type:
		return model.Phrasef("op.wrong_type", "should be %s, not %s", alternatives(k.Want), k.Got)
	// The validator would quote the value in the next two, and it may be a secret.
	case *kind.Pattern:
		return describePattern(k.Want)
	case *kind.Format:
		return model.Phrasef("op.wrong_format", "should be a valid %s", k.Want)
	case *kind.MinLength:
		if k.Want == 1 {
			return model.Phrasef("op.empty", "must not be empty")
		}
		return model.Phrasef("op.too_short", "should have at least %d characters", k.Want)
	case *kind.MaxLength:
		return model.Phrasef("op.too_long", "should have at most %d characters", k.Want)
	case *kind.Minimum:
		return model.Phrasef("op.at_least", "should be at least %s", decimal(k.Want))
	case *kind.Maximum:
		return model.Phrasef("op.at_most", "should be at most %s", decimal(k.Want))
	case *kind.ExclusiveMinimum:
		return model.Phrasef("op.more_than", "should be more than %s", decimal(k.Want))
	case *kind.ExclusiveMaximum:
		return model.Phrasef("op.less_than", "should be less than %s", decimal(k.Want))
	default:
		return validatorPhrase(failure)
	}
}

func alternatives(names []string) model.Phrase {
	if len(names) <= 1 {
		return model.Verbatim(strings.Join(names, ""))
	}
	return model.Phrasef("op.either", "%s or %s", names[0], alternatives(names[1:]))
}

// namePattern recognises the patterns of our own names. Its groups are the rule for the first
// character, if there is one, and the most characters that may follow.
var namePattern = regexp.MustCompile(`^\^(\[A-Za-z0-9_\])?\[A-Za-z0-9_\.-\]\{[01],(\d{1,4})\}\$$`)

// describePattern gives a program the regular expression. For a name, the console puts the rule in
// words instead, in English too, so the phrase's parameter is the name's greatest length.
func describePattern(pattern string) model.Phrase {
	found := namePattern.FindStringSubmatch(pattern)
	if found == nil {
		return model.Phrasef("op.pattern", "should match pattern '%s'", pattern)
	}
	longest, _ := strconv.Atoi(found[2]) // The pattern took only digits.
	phrase := model.Phrasef("op.name_rule", "should match pattern '%s'", pattern)
	if found[1] != "" {
		phrase = model.Phrasef("op.name_rule_with_start", "should match pattern '%s'", pattern)
		longest++
	}
	phrase.Params = []model.Phrase{model.PhraseOf(longest)}
	return phrase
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
