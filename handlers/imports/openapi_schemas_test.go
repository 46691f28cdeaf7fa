package imports_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/op"
)

var (
	plainKeywords = strings.Fields(`type enum const default nullable readOnly format pattern title description discriminator required
		minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties
		uniqueItems dependentRequired $ref $id $schema`)
	nestingKeywords = strings.Fields(`allOf anyOf oneOf prefixItems items properties patternProperties dependentSchemas
		additionalProperties propertyNames contains not if then else`)
	oddValues = strings.Fields(`null true false 0 -1 1.5 2 2.0 1e400 1e-400 1e99999999 -1e-99999999 "2" "" "(" "object" "array" "string" "null" [] {} [1,1]
		["a","a"] ["string","null"] {"a":["b"]} {"a":["b","b"]} {"a":1} "#/components/schemas/A" "#/components/schemas/B"`)
)

// sloppySchema gives real keywords values of any kind.
func sloppySchema(r *rand.Rand, depth int) string {
	var members []string
	for _, at := range r.Perm(len(plainKeywords))[:r.IntN(4)] {
		members = append(members, fmt.Sprintf("%q:%s", plainKeywords[at], pick(r, oddValues)))
	}
	for _, at := range r.Perm(len(nestingKeywords))[:r.IntN(depth+1)] {
		a, b := sloppySchema(r, depth-1), pick(r, []string{sloppySchema(r, depth-1), `{"$ref":"#/components/schemas/A"}`, `{"$ref":"#/components/schemas/B"}`})
		members = append(members, fmt.Sprintf("%q:%s", nestingKeywords[at], pick(r, []string{a, b, "[" + a + "," + b + "]", `{"a":` + a + `,"b":` + b + "}", pick(r, oddValues)})))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func TestWhateverADocumentSaysItsToolsHaveValidSchemas(t *testing.T) {
	r, tools := rand.New(rand.NewPCG(3, 4)), 0
	for range 2000 {
		text := fmt.Sprintf(`{"openapi":%q,"components":{"schemas":{"A":%s,"B":%s}},"paths":{"/a":{"post":{
			"parameters":[{"name":"q","in":"query","required":true,"schema":%s}],"requestBody":{"content":{%q:{"schema":%s}}}}}}}`,
			pick(r, []string{"3.0.3", "3.1.0"}), sloppySchema(r, 2), sloppySchema(r, 2), sloppySchema(r, 2),
			pick(r, []string{"application/json", "multipart/form-data"}), sloppySchema(r, 3))
		document, err := openapi.Parse([]byte(text))
		apptest.Check(t, err)
		results, _, err := document.Tools(openapi.Options{BaseURL: "https://a.example"})
		apptest.Check(t, err)
		if results[0].Skipped.Text != "" {
			continue
		}
		tools++
		if err := op.NewSchema(results[0].InputSchema).Check("inputSchema"); err != nil {
			t.Fatalf("%v\n%s\nfrom %s", err, results[0].InputSchema, text)
		}
	}
	if tools < 1000 {
		t.Errorf("only %d documents gave a tool", tools)
	}
}
