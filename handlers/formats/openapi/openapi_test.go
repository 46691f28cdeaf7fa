package openapi

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

func convert(t *testing.T, text string, options Options) []Result {
	t.Helper()
	document, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	results, _, err := document.Tools(options)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

const opening = "openapi: 3.0.3\nservers: [{url: 'https://a.example/v1'}]\n"

// withProperty converts a body whose one property, v, has the schema.
func withProperty(t *testing.T, schema, components string) Result {
	t.Helper()
	text := opening + `paths: {/a: {post: {requestBody: {content: {application/json: {schema: {properties: {v: ` + schema + "}}}}}}}}\n"
	return convert(t, strings.ReplaceAll(text+"components: {schemas: {"+components+"}}", "@", "#/components/schemas/"), Options{})[0]
}

func TestSchemas(t *testing.T) {
	for name, c := range map[string]struct{ schema, components, want, defs string }{
		"order, digits, enum and default are kept": {
			schema: `{type: object, example: {}, xml: {name: x}, properties: {z: {enum: [9007199254740993], default: 9007199254740993}, a: {type: integer, format: int64}}}`,
			want:   `{"type":"object","properties":{"z":{"enum":[9007199254740993],"default":9007199254740993},"a":{"type":"integer"}}}`,
		},
		"nullable enum": {schema: `{type: string, nullable: true, enum: [a]}`, want: `{"type":["string","null"],"enum":["a",null]}`},
		"nullable reference": {
			schema: `{nullable: true, description: Mine, allOf: [{$ref: "@A"}]}`, components: `A: {type: string, description: Theirs}`,
			want: `{"type":["string","null"],"description":"Mine"}`,
		},
		"this or null": {schema: `{title: V, anyOf: [{type: integer}, {type: "null"}]}`, want: `{"type":["integer","null"]}`},
		"recursion": {
			schema: `{$ref: "@Node"}`, components: `Node: {properties: {children: {items: {$ref: "@Node"}}}}`,
			want: `{"$ref":"#/$defs/Node"}`, defs: `{"Node":{"properties":{"children":{"items":{"$ref":"#/$defs/Node"}}}}}`,
		},
		"allOf with the tighter limits": {
			schema:     `{allOf: [{$ref: "@A"}, {required: [b], properties: {a: {minimum: 2, maximum: 99}, b: {}}}]}`,
			components: `A: {type: object, required: [a, id], properties: {a: {type: number, minimum: 1, maximum: 9}, id: {readOnly: true}}}`,
			want:       `{"type":"object","properties":{"a":{"type":"number","minimum":2,"maximum":9},"b":{}},"required":["a","b"]}`,
		},
		"a parent that lists its subtypes": {
			schema:     `{$ref: "@Cat"}`,
			components: `Pet: {properties: {kind: {}}, oneOf: [{$ref: "@Cat"}, {$ref: "@Dog"}]}, Cat: {allOf: [{$ref: "@Pet"}, {required: [kind]}]}, Dog: {}`,
			want:       `{"properties":{"kind":{}},"required":["kind"]}`,
		},
		"a discriminator": {
			schema: `{discriminator: {propertyName: k}, oneOf: [{type: object}, {required: [k]}]}`, want: `{"anyOf":[{"type":"object"},{"required":["k"]}]}`,
		},
		"constants":           {schema: `{oneOf: [{const: 1, title: Low}, {const: 2, title: High}]}`, want: `{"description":"1: Low\n2: High","enum":[1,2]}`},
		"exclusive as a flag": {schema: `{minimum: 0, exclusiveMinimum: true}`, want: `{"exclusiveMinimum":0}`},
		"generators' slips":   {schema: `{type: int, enum: ["1", "2"], required: true, maximum: "2"}`, want: `{"type":"integer","enum":[1,2],"maximum":2}`},
		"an escaped pointer":  {schema: `{$ref: "@a~1b%20%E7%8C%AB"}`, components: `a/b 猫: {type: boolean}`, want: `{"type":"boolean"}`},
	} {
		result := withProperty(t, c.schema, c.components)
		listed := objectOf(gjson.ParseBytes(result.InputSchema))
		if listed["properties"].Get("v").Raw != c.want || listed["$defs"].Raw != c.defs {
			t.Errorf("%s: got %s %s", name, result.InputSchema, result.Skipped)
		}
	}
}

func TestARequiredParameterCannotBeEmpty(t *testing.T) {
	result := convert(t, opening+`paths: {/a: {get: {parameters: [{name: v, in: query, required: true, schema: {type: array, nullable: true}}]}}}`, Options{})[0]
	if got := gjson.GetBytes(result.InputSchema, "properties.v").Raw; got != `{"type":"array","minItems":1}` {
		t.Errorf("got %s", got)
	}
}

func TestABrokenReferenceSkipsItsOperation(t *testing.T) {
	for reference, want := range map[string]string{
		"file:///etc/hostname": "leads outside", "https://b.example/s.json#/A": "leads outside", "common.yaml": "leads outside",
		"@Missing": "names nothing", "@Loop": "defined as itself",
	} {
		if result := withProperty(t, `{items: {$ref: "`+reference+`"}}`, `Loop: {$ref: "@Loop"}`); !strings.Contains(result.Skipped.Text, want) {
			t.Errorf("%s: got %+v", reference, result)
		}
	}
}

func TestASchemaStaysWithinItsBudget(t *testing.T) {
	var components []string
	for i := range 3000 {
		components = append(components, fmt.Sprintf(`S%d: {type: object, description: %s, properties: {a: {$ref: "@S%d"}, b: {oneOf: [{$ref: "@S%d"}, {$ref: "@S%d"}]}}}`,
			i, strings.Repeat("x", 50), (i+1)%3000, (2*i+1)%3000, (3*i+2)%3000))
	}
	result := withProperty(t, `{$ref: "@S0"}`, strings.Join(components, ","))
	if size := len(result.InputSchema); size == 0 || size > 2*schemaBudget || len(result.Notes) != 1 || strings.Contains(string(result.InputSchema), "oneOf") {
		t.Errorf("the schema has %d bytes, with %q %s", size, result.Notes, result.Skipped)
	}
}

func chosen(results []Result) (names []string) {
	for _, result := range results {
		if result.Skipped.Text == "" {
			names = append(names, result.Name)
		}
	}
	return names
}

func TestNamesAreShortDistinctAndStable(t *testing.T) {
	long := strings.Repeat("a", 79)
	paths := []string{
		"/1: {get: {operationId: " + long + "1}}", "/2: {get: {operationId: " + long + "2}}",
		"/3: {get: {operationId: list}}", "/4: {get: {operationId: list}}", "'/5/{id}': {get: {operationId: 查询}}",
	}
	names := chosen(convert(t, opening+"paths: {"+strings.Join(paths, ",")+"}", Options{Prefix: "shop_"}))
	slices.Reverse(paths)
	reordered := chosen(convert(t, opening+"paths: {"+strings.Join(paths, ",")+"}", Options{Prefix: "shop_"}))
	slices.Reverse(reordered)
	if len(union(nil, names)) != 5 || len(names[0]) != 64 || len(names[1]) != 64 || names[4] != "shop_get_5_id" || !slices.Equal(names, reordered) {
		t.Errorf("got %q, and in another order %q", names, reordered)
	}
}

const pets = opening + `paths:
  /pets: {get: {operationId: getPets, tags: [pets], summary: "List\nthem"}, post: {operationId: addPet, tags: [pets, getting started]}}
  /pets/{id}/toys: {delete: {operationId: dropToys, tags: [toys]}}
`

func TestChoosingOperations(t *testing.T) {
	for want, options := range map[string]Options{
		"getPets":          {Include: []string{"get*"}},
		"getPets addPet":   {Include: []string{"pets"}},
		"addPet dropToys":  {Include: []string{"tag:to*", "POST /*"}},
		"getPets dropToys": {Include: []string{"/pets*"}, Exclude: []string{"tag:getting started"}},
	} {
		if got := strings.Join(chosen(convert(t, pets, options)), " "); got != want {
			t.Errorf("%+v chose %s, want %s", options, got, want)
		}
	}
}

func TestAnnotationsFollowTheMethod(t *testing.T) {
	for i, want := range []string{`{"readOnlyHint":true}`, `{"readOnlyHint":false}`, `{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":true}`} {
		if got, _ := json.Marshal(convert(t, pets, Options{})[i].Annotations); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAFileAsPeopleSaveItGivesTheSameTools(t *testing.T) {
	saved := "\uFEFF" + strings.ReplaceAll(pets, "\n", "\r\n")
	if !reflect.DeepEqual(convert(t, saved, Options{}), convert(t, pets, Options{})) {
		t.Error("a BOM and CRLF changed the tools")
	}
}

func TestAddresses(t *testing.T) {
	const path = "\npaths: {/a: {get: {}}}"
	for _, c := range []struct{ document, base, source, want string }{
		{opening, "", "", "https://a.example/v1/a"},
		{opening, "http://b:1", "", "http://b:1/a"},
		{opening, "http://b:1/v2/?v=2", "", "http://b:1/v2/a?v=2"},
		{"openapi: 3.1.0\nservers: [{url: /v1}]", "http://b:1", "", "http://b:1/v1/a"},
		{"openapi: 3.1.0", "", "http://user:secret@b:1/docs/api.json", "http://b:1/a"},
		{"swagger: 2.0\nhost: a\nbasePath: /v1\nschemes: [http, https]", "", "", "https://a/v1/a"},
		{"swagger: 2.0\nhost: a\nbasePath: /v1", "http://b:1", "", "http://b:1/v1/a"},
		{"swagger: 2.0\nhost: a\nbasePath: /v1", "http://b:1/", "", "http://b:1/a"},
	} {
		if got := convert(t, c.document+path, Options{BaseURL: c.base, Source: c.source})[0].Rule.URL; got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}

func TestCredentialsGoOnlyWhereAskedFor(t *testing.T) {
	results := convert(t, opening+`security: [{bearer: []}]
components: {securitySchemes: {bearer: {type: http, scheme: Bearer}, basic: {type: http, scheme: basic},
  header: {type: apiKey, in: header, name: x-key}, cookie: {type: apiKey, in: cookie, name: sid}, other: {type: apiKey, in: query, name: k}}}
paths:
  /a: {get: {}, put: {security: []}, post: {security: [{other: [], basic: []}, {header: [], cookie: []}], parameters: [{in: header, name: X-Key}]},
    delete: {security: [{basic: []}]}}`,
		Options{Credentials: map[string]Credential{"bearer": {Token: "t"}, "basic": {Username: "u", Password: "p"}, "header": {Token: "h"}, "cookie": {Token: "c"}}})
	for i, want := range []map[string]string{{"Authorization": "Bearer t"}, {}, {"x-key": "h", "Cookie": "sid=c"}, {"Authorization": "Basic dTpw"}} {
		if rule := results[i].Rule; !reflect.DeepEqual(rule.AdditionHeaders, want) || len(rule.Arguments) > 0 || rule.ConvertType != model.ConvertURL {
			t.Errorf("%s has %+v", results[i].Operation, rule)
		}
	}
}

func TestNullableIsIgnoredWithANoteSince31(t *testing.T) {
	for version, want := range map[string]string{"3.0.3": `["string","null"] 0`, "3.1.0": `"string" 1`} {
		document, err := Parse([]byte("openapi: " + version + "\npaths: {/a: {get: {parameters: [{name: v, in: query, schema: {type: string, nullable: true}}]}}}"))
		if err != nil {
			t.Fatal(err)
		}
		results, notes, err := document.Tools(Options{BaseURL: "https://a.example"})
		if got := fmt.Sprint(gjson.GetBytes(results[0].InputSchema, "properties.v.type").Raw, " ", len(notes)); err != nil || got != want {
			t.Errorf("%s: got %s, %q, %v", version, got, notes, err)
		}
	}
}
