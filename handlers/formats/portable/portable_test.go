package portable

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

func TestInputSchemasAreMended(t *testing.T) {
	const same = ""
	for name, c := range map[string]struct{ schema, want string }{
		"a sound schema keeps its bytes": {
			`{"type": "object", "properties": {"n": {"const": null, "default": null, "maximum": 9007199254740993}}}`, same,
		},
		"data is not a schema": {
			`{"properties":{"type":{"enum":["array"],"default":{"type":"array","a":null},"examples":[{"$ref":"x"}]}}}`, same,
		},
		"arrays get items at every depth": {
			`{"properties":{"a":{"type":"array"},"b":{"anyOf":[{"type":["array","null"],"items":null}]}},` +
				`"$defs":{"c":{"type":"array","items":{"type":"array"}}}}`,
			`{"properties":{"a":{"type":"array","items":{}},"b":{"anyOf":[{"type":["array","null"],"items":{}}]}},` +
				`"$defs":{"c":{"type":"array","items":{"type":"array","items":{}}}}}`,
		},
		"null keywords": {
			`{"type":"object","properties":null,"required":null,"description":null}`, `{"type":"object"}`,
		},
		"properties that are not objects": {
			`{"properties":{"a":true,"b":false,"c":null}}`, `{"properties":{"a":{},"b":{"not":{}},"c":{}}}`,
		},
		"references that resolve": {
			`{"properties":{"a":{"$ref":"#/$defs/a~1b%20c"},"b":{"$ref":"#"},"c":{"$ref":"#n"},` +
				`"d":{"$ref":"#/$defs/l/anyOf/0"}},"$defs":{"a/b c":{"$anchor":"n"},"l":{"anyOf":[{}]}}}`, same,
		},
		"references that dangle": {
			`{"properties":{"a":{"$ref":"#/$defs/Gone","title":"A"},"b":{"$ref":"other.json"},"c":{"$ref":"#gone"}}}`,
			`{"properties":{"a":{"title":"A"},"b":{},"c":{}}}`,
		},
		"a choice at the root": {
			`{"type":"object","oneOf":[{"$ref":"#/$defs/A"},{"properties":{"k":{"const":2},"url":{}},"required":["k","url"]}],` +
				`"$defs":{"A":{"properties":{"k":{"const":1},"id":{}},"required":["k","id"]}}}`,
			`{"type":"object","$defs":{"A":{"properties":{"k":{"const":1},"id":{}},"required":["k","id"]}},` +
				`"properties":{"k":{"anyOf":[{"const":1},{"const":2}]},"id":{},"url":{}},"required":["k"],` +
				`"description":"Give one of these sets of arguments: (k, id) or (k, url)."}`,
		},
		"a choice between refused names": {
			`{"oneOf":[{"properties":{"a[x]":{}},"required":["a[x]"]},{"properties":{"b":{}},"required":["b"]}]}`,
			`{"properties":{"a_x":{"description":"(Sent as a[x])"},"b":{}},` +
				`"description":"Give one of these sets of arguments: (a_x) or (b)."}`,
		},
		"allOf at the root, which refers to itself": {
			`{"allOf":[{"properties":{"a":{}},"required":["a"]},{"properties":{"b":{}}},{"$ref":"#"}]}`,
			`{"properties":{"a":{},"b":{}},"required":["a"]}`,
		},
		"a refused name": {
			`{"properties":{"filter[id]":{"description":"Id."},"o":{"properties":{"$x":{}}}},"required":["filter[id]"]}`,
			`{"properties":{"filter_id":{"description":"Id. (Sent as filter[id])"},"o":{"properties":{"$x":{}}}},` +
				`"required":["filter_id"]}`,
		},
	} {
		want := c.want
		if want == same {
			want = c.schema
		}
		got := MendInput(jsontext.Value(c.schema)).Schema
		if string(got) != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestEveryRenamedArgumentFindsItsWayBack(t *testing.T) {
	names := []string{"Day", "Day<", "Day>", "城市", "日期", "$top", "", strings.Repeat("n", 70), strings.Repeat("n", 71)}
	properties := []byte{'{'}
	for _, name := range names {
		properties = wire.AppendMember(properties, name, anything)
	}
	properties = append(properties, '}')
	input := MendInput(wire.WithMember(anything, "properties", properties))

	arguments := []byte{'{'}
	for name := range wire.Members(wire.Member(input.Schema, "properties")) {
		if !AcceptedName(name) {
			t.Errorf("%q is listed", name)
		}
		arguments = wire.AppendMember(arguments, name, anything)
	}
	restored := input.Restore(append(arguments, '}'))
	if string(restored) != string(properties) {
		t.Errorf("restored %s, want %s", restored, properties)
	}
}

func FuzzMendInput(f *testing.F) {
	f.Add(`{"oneOf":[{"$ref":"#/$defs/a"},{"required":["b c"]}],"$defs":{"a":{"properties":{"b c":{"type":"array"}}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		schema := jsontext.Value(text)
		if !schema.IsValid() || schema.Kind() != '{' {
			return
		}
		mended := MendInput(schema).Schema
		if !mended.IsValid() || wire.Member(mended, "oneOf") != nil {
			t.Errorf("mended to %s", mended)
		}
	})
}
