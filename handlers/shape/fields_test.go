package shape

import (
	"strings"
	"testing"
)

func fieldsOf(t testing.TB, paths string) *Fields {
	t.Helper()
	f, err := ParseFields(strings.Fields(paths))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestCut(t *testing.T) {
	for _, c := range []struct{ fields, in, want string }{
		{"b a", `{"a":1.10,"x":2,"b":12345678901234567890}`, `{"a":1.10,"b":12345678901234567890}`},
		{"n u.login", `[{"n":1,"u":{"id":1,"login":"猫"}},{"u":null},[{"n":2,"z":1}],7]`,
			`[{"n":1,"u":{"login":"猫"}},{"u":null},[{"n":2}],7]`},
		{"l.name", `{"l":[{"name":"a","id":1},{"id":2}]}`, `{"l":[{"name":"a"},{}]}`},
		{"u.id u", `{"u":{"id":1,"b":2}}`, `{"u":{"id":1,"b":2}}`},
		{"u u.id", `{"u":{"id":1,"b":2}}`, `{"u":{"id":1,"b":2}}`},
		{"a", "{\n \"a\": {\n  \"b\": [1e3, \"\\u0041 b\"]\n }\n}\n", `{"a":{"b":[1e3,"\u0041 b"]}}`},
		{"@odata.count a", `{"@odata.count":3,"@odata.next":"x","a.b":1}`, `{"@odata.count":3}`},
		{"名", `{"\u540d":1,"b":2}`, `{"\u540d":1}`},
		{"a", `{"a":1,"b":`, `{"a":1,"b":`},
		{"a", `{"a":1,"b":2} more`, `{"a":1,"b":2} more`},
		{"a", `[a link](x)`, `[a link](x)`},
		{"a", ``, ``},
	} {
		got := string(fieldsOf(t, c.fields).Cut([]byte(c.in)))
		if got != c.want {
			t.Errorf("%s of %s is %s, want %s", c.fields, c.in, got, c.want)
		}
	}
	for _, bad := range []string{"", "a.", ".a", "a..b"} {
		if _, err := ParseFields([]string{bad}); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func TestStructuredContentAndItsTwinAreCutAlike(t *testing.T) {
	const image = `{"type":"image","data":"AA=="}`
	for _, c := range []struct{ fields, text, structured, wantText, wantStructured string }{
		{"a", `{\"a\":1,\"b\":2}`, `{"a":1,"b":2}`, `{\"a\":1}`, `{"a":1}`},
		{"a", `[{\"a\":1,\"b\":2}]`, `{"result":[{"a":1,"b":2}]}`, `[{\"a\":1}]`, `{"result":[{"a":1}]}`},
		{"result.a", `{\"a\":1,\"b\":2}`, `{"result":[{"a":1,"b":2}]}`, `{\"a\":1}`, `{"result":[{"a":1}]}`},
		{"a", `[{\"a\":1,\"b\":2}]`, `{"result":"[{\"a\":1,\"b\":2}]"}`, `[{\"a\":1}]`, `{"result":"[{\"a\":1}]"}`},
		{"a", `[plain`, `{"result":"[plain"}`, `[plain`, `{"result":"[plain"}`},
		{"a", ``, `{"a":1,"b":2}`, ``, `{"a":1}`},
	} {
		result := func(text, structured string) string {
			return `{"content":[{"type":"text","text":"` + text + `"},` + image + `],"structuredContent":` +
				structured + `,"_meta":{"b":1}}`
		}
		shaper := Shaper{Fields: fieldsOf(t, c.fields)}
		got := string(shaper.Result(t.Context(), []byte(result(c.text, c.structured))))
		if got != result(c.wantText, c.wantStructured) {
			t.Errorf("%s gives %s", c.fields, got)
		}
	}
}

func TestOutputSchemaPromisesOnlyWhatIsKept(t *testing.T) {
	const user = `"$defs":{"U":{"type":"object","properties":{"id":{},"login":{}},"required":["id","login"]}}`
	for _, c := range []struct{ fields, in, want string }{
		{"a", `{"type":"object","properties":{"a":{"enum":[1]},"b":{}},"required":["a","b"],"minProperties":2}`,
			`{"type":"object","properties":{"a":{"enum":[1]}},"required":["a"]}`},
		{"login", `{"properties":{"result":{"items":{"$ref":"#/$defs/U"},"uniqueItems":true}},` + user + `}`,
			`{"properties":{"result":{"items":{"type":"object","properties":{"login":{}},"required":["login"]}}}}`},
		{"u", `{"properties":{"u":{"$ref":"#/$defs/U"},"v":{}},` + user + `}`,
			`{"properties":{"u":{"$ref":"#/$defs/U"}},` + user + `}`},
		{"a", `{"oneOf":[{"required":["a"]},{"required":["b"]}]}`, `{"anyOf":[{"required":["a"]},{}]}`},
		{"a", `{"properties":{"a":{"$ref":"#/properties/b"},"b":{}}}`, ``},
		{"a", `{"$ref":"#/$defs/A","$defs":{"A":{"$ref":"#/$defs/A"}}}`, `{}`},
	} {
		got := string(fieldsOf(t, c.fields).OutputSchema([]byte(c.in)))
		if got != c.want {
			t.Errorf("%s of %s is %s, want %s", c.fields, c.in, got, c.want)
		}
	}
}
