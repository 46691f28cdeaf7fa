package op

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/catflap/catflap/db/model"
)

// check validates {"a": value} against a schema for a. It also returns the validator's own words.
func check(t *testing.T, property, value string) (failure *model.Error, validatorText string) {
	t.Helper()
	schema := NewSchema([]byte(`{"properties":{"a":` + property + `}}`))
	instance, err := schema.parse([]byte(`{"a":` + value + `}`))
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := schema.compiled()
	if err != nil {
		t.Fatal(err)
	}
	leaf, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(instance))
	if !ok {
		t.Fatalf("%s passes %s", value, property)
	}
	for len(leaf.Causes) > 0 {
		leaf = leaf.Causes[0]
	}
	return Coded(schema.validate(instance)), leaf.ErrorKind.LocalizedString(english)
}

func TestEveryKeywordHasAPhrase(t *testing.T) {
	for _, test := range []struct {
		property, value string
		id              model.MessageID
		// text is empty where it is the validator's own.
		text string
	}{
		{`{"required":["b"]}`, `{}`, "op.required", "a.b → is required"},
		{`{"additionalProperties":false}`, `{"z":1,"b":1}`, "op.unknown_field", "a.b → is not a known field"},
		{`{"type":["null","string"]}`, `1`, "op.wrong_type", "a → should be null or string, not number"},
		{`{"pattern":"^x"}`, `"private"`, "op.pattern", "a → should match pattern '^x'"},
		{`{"minLength":1}`, `""`, "op.empty", "a → must not be empty"},
		{`{"minLength":2}`, `"猫"`, "op.too_short", "a → should have at least 2 characters"},
		{`{"maxLength":1}`, `"ab"`, "op.too_long", "a → should have at most 1 characters"},
		{`{"minimum":0.5}`, `0`, "op.at_least", "a → should be at least 0.5"},
		{`{"maximum":9007199254740992}`, `9007199254740993`, "op.at_most", "a → should be at most 9007199254740992"},
		{`{"exclusiveMinimum":1}`, `1`, "op.more_than", "a → should be more than 1"},
		{`{"exclusiveMaximum":1}`, `1`, "op.less_than", "a → should be less than 1"},
		{`{"enum":["it's \"x\"",2,null]}`, `1`, "op.one_of_values", ""},
		{`{"enum":[[]]}`, `1`, "op.enum_failed", ""},
		{`{"const":"x"}`, `1`, "op.only_value", ""},
		{`{"const":{}}`, `1`, "op.const_failed", ""},
		{`{"not":{}}`, `1`, "op.not_failed", ""},
		{`false`, `1`, "op.false_schema", ""},
		{`{"oneOf":[{},{}]}`, `1`, "op.one_of_several", ""},
		{`{"$ref":"#/properties/a"}`, `1`, "op.reference_cycle", ""},
		{`{"multipleOf":1000}`, `1500.5`, "op.multiple_of", ""},
		{`{"minProperties":1}`, `{}`, "op.min_properties", ""},
		{`{"maxProperties":0}`, `{"b":1}`, "op.max_properties", ""},
		{`{"dependentRequired":{"b":["c","d"]}}`, `{"b":1}`, "op.required_with", ""},
		{`{"minItems":1000}`, `[]`, "op.min_items", ""},
		{`{"maxItems":0}`, `[1]`, "op.max_items", ""},
		{`{"uniqueItems":true}`, `[1,1]`, "op.equal_items", ""},
		{`{"contains":{}}`, `[]`, "op.contains", ""},
		{`{"contains":{},"minContains":2}`, `[]`, "op.min_contains_none", ""},
		{`{"contains":{},"minContains":3}`, `[1,2]`, "op.min_contains", ""},
		{`{"contains":{},"maxContains":1}`, `[1,2]`, "op.max_contains", ""},
	} {
		failure, validatorText := check(t, test.property, test.value)
		if test.text == "" {
			test.text = "a → " + validatorText
		}
		if failure.Code != model.InvalidInput || failure.Reason.ID != test.id || failure.Message != test.text {
			t.Errorf("%s: got %s %q, want %s %q", test.property, failure.Reason.ID, failure.Message, test.id, test.text)
		}
	}
}

func TestANamesPatternCarriesItsLength(t *testing.T) {
	for pattern, id := range map[string]model.MessageID{
		`^[A-Za-z0-9_.-]{1,64}$`:             "op.name_rule",
		`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`: "op.name_rule_with_start",
	} {
		failure, _ := check(t, `{"pattern":"`+pattern+`"}`, `"a b"`)
		want := model.Phrase{ID: id, Text: "should match pattern '" + pattern + "'", Params: []model.Phrase{{Text: "64"}}}
		if !reflect.DeepEqual(failure.Reason, want) || !reflect.DeepEqual(loggedReason(failure).Params[1], want) {
			t.Errorf("got %#v, logged as %#v", failure.Reason, loggedReason(failure))
		}
	}
}

func TestCheckingASchema(t *testing.T) {
	for source, want := range map[string]model.MessageID{
		`{"type":"object"}`:                  "",
		`{"pattern":"(?=lookahead)"}`:        "",
		`{"required":"a"}`:                   "op.spec_bad_part",
		`{"$ref":"other:///elsewhere.json"}`: "op.spec_outside",
		`{"$ref":"#/$defs/absent"}`:          "op.spec_not_schema",
	} {
		var got model.MessageID
		if err := NewSchema([]byte(source)).Check("schema"); err != nil {
			got = Coded(err).Reason.ID
		}
		ownFails := NewSchema([]byte(source)).validate(map[string]any{}) != nil
		foreignFails := ForeignSchema([]byte(source)).validate(map[string]any{}) != nil
		if got != want || ownFails != (want != "") || foreignFails {
			t.Errorf("%s: got %q, want %q; refuses calls %t, as an upstream's %t", source, got, want, ownFails, foreignFails)
		}
	}
}

func TestMalformedArguments(t *testing.T) {
	schema := NewSchema([]byte(`{}`))
	schema.maxText = 4
	for _, test := range []struct {
		arguments, field string
		id               model.MessageID
	}{
		{`"text"`, "arguments", "op.not_json_object"},
		{`{"a":`, "arguments", "op.not_json"},
		{"{\"a\":\"\xff\"}", "arguments", "op.not_json"},
		{`{}{}`, "arguments", "op.text_after_object"},
		{`{"a":` + strings.Repeat("[", 128), "arguments", "op.too_deep"},
		{`{"a":[{"b":"12345"}]}`, "a.0.b", "op.text_too_long"},
		{`{"a":1e-401}`, "a", "op.too_many_digits"},
		{`{"a":1e99999999999999999999}`, "a", "op.too_many_digits"},
		{`{"a":` + strings.Repeat("9", 401) + `}`, "a", "op.too_many_digits"},
	} {
		_, err := schema.parse([]byte(test.arguments))
		failure := Coded(err)
		if failure.Field != test.field || failure.Reason.ID != test.id {
			t.Errorf("%.30s: got %s %v", test.arguments, failure.Reason.ID, err)
		}
	}
}
