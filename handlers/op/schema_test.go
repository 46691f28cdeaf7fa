package op

import (
	"reflect"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
)

// check validates {"a": value} against a schema for a.
func check(t *testing.T, property, value string) *model.Error {
	t.Helper()
	schema := NewSchema([]byte(`{"properties":{"a":` + property + `}}`))
	instance, err := schema.parse([]byte(`{"a":` + value + `}`))
	if err != nil {
		t.Fatal(err)
	}
	err = schema.validate(instance)
	if err == nil {
		t.Fatalf("%s passes %s", value, property)
	}
	return Coded(err)
}

func TestEveryKeywordHasAPhrase(t *testing.T) {
	for _, test := range []struct {
		property, value string
		id              model.MessageID
		// text is how the message starts.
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
		{`{"enum":["it's \"x\"",2,null]}`, `1`, "op.one_of_values", "a → should be one of 'it\\'s \"x\"', 2, null"},
		{`{"enum":[[]]}`, `1`, "op.enum_failed", "a → is not one of the allowed values"},
		{`{"const":"x"}`, `1`, "op.only_value", "a → should be 'x'"},
		{`{"const":{}}`, `1`, "op.const_failed", "a → is not the one value that is allowed"},
		{`{"not":{}}`, `1`, "op.not_failed", "a → is a value that is ruled out"},
		{`false`, `1`, "op.false_schema", "a → cannot be given"},
		{`{"oneOf":[{},{}]}`, `1`, "op.one_of_several",
			"a → should fit only one of the allowed forms, but fits those at indexes 0 and 1"},
		{`{"$ref":"#/properties/a"}`, `1`, "op.reference_cycle", "a → cannot be checked: in the schema, "},
		{`{"multipleOf":1000}`, `1500.5`, "op.multiple_of",
			"a → is 1500.5, but should be a multiple of 1000"},
		{`{"minProperties":1}`, `{}`, "op.min_properties",
			"a → has too few fields: 0, and needs at least 1"},
		{`{"maxProperties":0}`, `{"b":1}`, "op.max_properties",
			"a → has too many fields: 1, and takes at most 0"},
		{`{"dependentRequired":{"b":["c","d"]}}`, `{"b":1}`, "op.required_with",
			"a → should also have 'c', 'd', because it has 'b'"},
		{`{"minItems":1000}`, `[]`, "op.min_items",
			"a → has too few items: 0, and needs at least 1,000"},
		{`{"contains":{"type":"string"}}`, `[1]`, "op.contains", "a → should hold an item of the required kind"},
		{`{"propertyNames":{"maxLength":1}}`, `{"bc":1}`, "op.property_name", "a → cannot have a field named 'bc'"},
		{`{"maxItems":0}`, `[1]`, "op.max_items",
			"a → has too many items: 1, and takes at most 0"},
		{`{"uniqueItems":true}`, `[1,1]`, "op.equal_items",
			"a → should have no duplicates, but the items at indexes 0 and 1 are equal"},
		{`{"contains":{}}`, `[]`, "op.contains", "a → should hold an item of the required kind"},
		{`{"contains":{},"minContains":2}`, `[]`, "op.min_contains_none",
			"a → needs at least 2 of the required kind of item, and has none"},
		{`{"contains":{},"minContains":3}`, `[1,2]`, "op.min_contains",
			"a → needs at least 3 of the required kind of item, and has 2 (at 0 1)"},
		{`{"contains":{},"maxContains":1}`, `[1,2]`, "op.max_contains",
			"a → takes at most 1 of one kind of item, and has 2 (at 0 1)"},
	} {
		failure := check(t, test.property, test.value)
		worded := strings.HasPrefix(failure.Message, test.text)
		if failure.Code != model.InvalidInput || failure.Reason.ID != test.id || !worded {
			t.Errorf("%s: got %s %q, want %s %q", test.property, failure.Reason.ID, failure.Message, test.id, test.text)
		}
	}
}

func TestANamesPatternCarriesItsLength(t *testing.T) {
	for pattern, id := range map[string]model.MessageID{
		`^[A-Za-z0-9_.-]{1,64}$`:             "op.name_rule",
		`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`: "op.name_rule_with_start",
	} {
		failure := check(t, `{"pattern":"`+pattern+`"}`, `"a b"`)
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
