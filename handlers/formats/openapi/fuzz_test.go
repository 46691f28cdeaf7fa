package openapi

import (
	"slices"
	"strings"
	"testing"
)

func FuzzSplitReferences(f *testing.F) {
	f.Add("parts/a%20b.yaml#/N", `N: {properties: {next: {$ref: "#/N"}, id: {$ref: "../api.yaml#/x/0"}}}`)
	f.Add("parts/a b.yaml", `{$ref: "../../outside.yaml"}`)
	f.Add("parts/%2e%2e/.hidden.yaml", `{$ref: "a b.yaml"}`)
	f.Fuzz(func(t *testing.T, reference, part string) {
		const unreachable = "description: out of reach"
		folder := writeFiles(t, map[string]string{
			"api/parts/a b.yaml": part, "api/.hidden.yaml": unreachable, "outside.yaml": unreachable,
		})
		text := `{"openapi":"3.0.0","servers":[{"url":"https://a.invalid"}],"x":[{"type":"integer"}],"paths":{"/a":` +
			`{"post":{"requestBody":{"content":{"application/json":{"schema":{"$ref":` + quote(reference) + `}}}}}}}}`
		document, err := ParseAt([]byte(text), Location{folder + "/api", "api.yaml"})
		if err != nil {
			return
		}
		results, _, err := document.Tools(Options{})
		if err != nil {
			return
		}
		for _, result := range results {
			if len(result.InputSchema) > 0 && !result.InputSchema.IsValid() {
				t.Errorf("the schema is %s", result.InputSchema)
			}
		}
		if slices.ContainsFunc(document.Parts(), func(name string) bool { return !strings.HasPrefix(name, "parts/") }) {
			t.Errorf("read %q", document.Parts())
		}
	})
}
