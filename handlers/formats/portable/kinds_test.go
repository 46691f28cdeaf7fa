package portable

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestMembersOfTheWrongKindAreLeftOut(t *testing.T) {
	input := MendInput(jsontext.Value(`{"type":"object","required":true,"properties":{` +
		`"a":{"type":"int","required":[1],"minimum":0,"exclusiveMinimum":true},` +
		`"b":{"type":"object","properties":[],"pattern":"(?i)a"}}}`))
	got := MendListing(jsontext.Value(`{"name":"n","description":7,"_meta":[],"inputSchema":{},`+
		`"annotations":{"readOnlyHint":"yes","title":"T"},`+
		`"outputSchema":{"type":"object","properties":{"c":{"pattern":"(?P<n>a)"}}}}`), input.Schema)
	want := `{"name":"n","inputSchema":{"type":"object","properties":{"a":{"minimum":0},` +
		`"b":{"type":"object","pattern":"(?i)a"}}},"annotations":{"title":"T"},` +
		`"outputSchema":{"type":"object","properties":{"c":{}}}}`
	if string(got) != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestOutputSchemasCompileInTheTypeScriptSDK(t *testing.T) {
	for schema, want := range map[string]string{
		`{"id":"x","enum":[],"nullable":true}`:                        `{}`,
		`{"type":"string","nullable":true,"pattern":"{a}"}`:           `{"type":"string","nullable":true}`,
		`{"patternProperties":{"a":{}},"additionalProperties":false}`: `{}`,
		`{"properties":{"id":{},"pattern":{}},"additionalProperties":false}`: `{"properties":{"id":{},"pattern":{}},` +
			`"additionalProperties":false}`,
	} {
		got := mendOutput(jsontext.Value(schema))
		if string(got) != want {
			t.Errorf("%s became %s, want %s", schema, got, want)
		}
	}
}
