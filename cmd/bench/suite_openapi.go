package main

import (
	"fmt"
	"math/rand/v2"
)

func init() {
	suites["openapi"] = func(l *lab) error {
		return l.compareImports(
			importWork{"operations in JSON", 5_000, openAPIDocument("api.json", "", false)},
			// The comment leaves it to the YAML parser, for which JSON is one of its own styles.
			importWork{"operations in YAML", 5_000, openAPIDocument("api.yaml", "# generated\n", false)},
			importWork{"operations whose types all lead to each other", 1_000, openAPIDocument("api.json", "", true)},
		)
	}
}

// openAPIDocument has a GET and a PUT for each type. A type refers to itself and a shared one or, when
// tangled, to three at random.
func openAPIDocument(name, opening string, tangled bool) importInput {
	return func(n int, text func(int) string) (map[string]string, int) {
		random := rand.New(rand.NewPCG(2, uint64(n)))
		reference := func(i int) string { return fmt.Sprintf(`{"$ref": "#/components/schemas/Type%d"}`, i) }
		types := joinEach(n/2, ",\n", func(i int) string {
			links := [3]int{i, 0, 0}
			if tangled {
				links = [3]int{(i + 1) % (n / 2), random.IntN(n / 2), random.IntN(n / 2)}
			}
			fields := joinEach(8, ",\n", func(j int) string {
				return fmt.Sprintf(
					`"field%d": {"type": "string", "nullable": true, "maxLength": 80, "description": %q}`, j, text(6))
			})
			return fmt.Sprintf(`"Type%d": {"allOf": [{"required": ["field0"]}, {"type": "object", "properties": {%s,
"children": {"type": "array", "items": %s}, "owner": %s, "editor": %s}}]}`, i, fields, reference(links[0]),
				reference(links[1]), reference(links[2]))
		})
		paths := joinEach(n/2, ",\n", func(i int) string {
			content := `{"application/json": {"schema": ` + reference(i) + `}}`
			return fmt.Sprintf(
				`"/things%d/{id}": {"parameters": [{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}],
"get": {"operationId": "getThing%[1]d", "summary": %q, "responses": {"200": {"description": "Found", "content": %s}}},
"put": {"operationId": "putThing%[1]d", "summary": %[2]q, "requestBody": {"content": %[3]s}, "responses": {"204": {"description": "Saved"}}}}`, i, text(12), content)
		})
		document := fmt.Sprintf(
			`%s{"openapi": "3.0.3", "info": {"title": "Bench"}, "servers": [{"url": "https://api.example.com"}],
"paths": {%s}, "components": {"schemas": {%s}}}`, opening, paths, types)
		return map[string]string{name: document}, n + 1 // The server has a line too.
	}
}
