package schemaform

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
)

const order = `{"type":"object","required":["id"],"$defs":{"a/b":{"properties":{"city":{"type":"string"},"next":{"$ref":"#/$defs/a~1b"}}}},
	"allOf":[{"properties":{"late":{"type":"boolean"}},"required":["late"]}],
	"properties":{"id":{"type":"integer"},"a.b c":{"type":["string","null"]},"size":{"enum":["S",1.50,null]},
	"tags":{"type":"array","items":{"type":"string"}},"lines":{"type":"array","items":{"type":"object"}},
	"to":{"anyOf":[{"$ref":"#/$defs/a~1b"},{"type":"null"}]},"either":{"oneOf":[{"type":"string"},{"type":"number"}]},"any":true,"loop":{"$ref":"#/properties/loop"}}}`

func outline(fields Fields) (text string) {
	for _, f := range fields {
		text += fmt.Sprintf("%s=%s ", f.Name, []string{"json", "text", "number", "choice", "lines", "group"}[f.Kind])
		if f.Required {
			text += "! "
		}
		text += outline(f.Fields)
	}
	return text
}

func TestFieldsFollowTheSchema(t *testing.T) {
	const want = "arg.id=number ! arg.a%2Eb+c=text arg.size=choice arg.tags=lines arg.lines=json arg.to=group arg.to.city=text arg.to.next=group " +
		"arg.to.next.city=text arg.to.next.next=json arg.either=json arg.any=json arg.loop=json arg.late=choice ! "
	if got := outline(Of([]byte(order))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestASchemaThatHoldsItselfStaysSmall(t *testing.T) {
	var properties []string
	for i := range 200 {
		properties = append(properties, fmt.Sprintf(`"p%d":{"$ref":"#"}`, i))
	}
	if count := strings.Count(outline(Of([]byte(`{"properties":{`+strings.Join(properties, ",")+`}}`))), "="); count > 1000 {
		t.Errorf("it has %d fields", count)
	}
}

func TestArgumentsSurviveTheFormOrAreSaidNotTo(t *testing.T) {
	fields := Of([]byte(order))
	for arguments, fits := range map[string]bool{
		`{}`: true, `{"id":12345678901234567890123,"a.b c":" x\ny ","size":1.50,"late":false}`: true,
		`{"size":null,"tags":["a, b"," c"],"lines":[{"z":1,"a":2}],"to":{"next":{"city":"北京"}},"any":""}`: true,
		`{"a.b c":""}`: false, `{"a.b c":"x\r\n"}`: false, `{"a.b c":1}`: false, `{"id":"1"}`: false, `{"tags":[]}`: false,
		`{"tags":["a\nb"]}`: false, `{"to":{}}`: false, `{"to":null}`: false, `{"unknown":1}`: false, `[]`: false, `{"id":`: false,
	} {
		values, ok := fields.Values([]byte(arguments))
		if back, _ := fields.Arguments(values); ok != fits || (fits && string(back) != arguments) {
			t.Errorf("%s fits: %t, and comes back as %s", arguments, ok, back)
		}
	}
}

func TestAnErrorFindsItsControl(t *testing.T) {
	fields := Of([]byte(order))
	for name, text := range map[string]string{"arg.id": "true", "arg.to.next.next": "{", "arg.any": `{"a":1,"a":2}`} {
		_, err := fields.Arguments(url.Values{name: {text}})
		failure, ok := err.(*model.Error) //nolint:errorlint // It is never wrapped.
		if !ok {
			t.Fatalf("%s took %s", name, text)
		}
		if control, exact := fields.Blame(failure.Field); control != name || !exact {
			t.Errorf("%v is blamed on %q", err, control)
		}
	}
	if control, exact := fields.Blame("lines.0.sku"); control != "arg.lines" || exact {
		t.Errorf("an item is blamed on %q", control)
	}
}

func TestAddingAPropertyKeepsTheRest(t *testing.T) {
	const schema = `{"properties":{"2":{"maximum":99999999999999999999},"1":{}},"required":["2"],"type":"object"}`
	got, err := Property{Name: " tags ", Type: "string[]", Description: `"x"`, Required: true}.AddTo([]byte(schema))
	const want = `{"properties":{"2":{"maximum":99999999999999999999},"1":{},"tags":{"type":"array","items":{"type":"string"},"description":"\"x\""}},"required":["2","tags"],"type":"object"}`
	if string(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := (Property{Name: "1"}).AddTo([]byte(schema)); err == nil {
		t.Error("a property was replaced")
	}
}
