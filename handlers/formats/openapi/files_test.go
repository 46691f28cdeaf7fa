package openapi

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func convertAt(t *testing.T, text string, location Location) (*Document, []Result) {
	t.Helper()
	document, err := ParseAt([]byte(text), location)
	if err != nil {
		t.Fatal(err)
	}
	results, _, err := document.Tools(Options{})
	if err != nil {
		t.Fatal(err)
	}
	return document, results
}

func TestADocumentSplitOverFiles(t *testing.T) {
	folder := writeFiles(t, map[string]string{
		"v1/paths/all.yaml": `/a: {post: {$ref: "./add a.yaml"}}`,
		"v1/paths/add a.yaml": `{operationId: add, parameters: [{$ref: "../api.yaml#/components/parameters/P"}],
  requestBody: {content: {application/json: {schema: {properties: {v: {$ref: "../api.yaml#/components/schemas/N"}}}}}}}`,
		"v1/schemas.yaml": `N: {$ref: ../common/Node.json}`,
		"common/Node.json": `{"properties": {"next": {"$ref": "Node.json"}, "id": {"$ref": "#/$defs/Id"}},
  "$defs": {"Id": {"type": "integer"}}}`,
	})
	document, results := convertAt(t, opening+`paths: {$ref: paths/all.yaml}
components: {schemas: {$ref: ./schemas.yaml}, parameters: {P: {name: p, in: query, schema: {type: boolean}}}}`,
		Location{folder, "v1/api.yaml"})
	listed := objectOf(gjson.ParseBytes(results[0].InputSchema))
	if listed["properties"].Raw != `{"p":{"type":"boolean"},"v":{"$ref":"#/$defs/Node"}}` ||
		listed["$defs"].Raw != `{"Node":{"properties":{"next":{"$ref":"#/$defs/Node"},"id":{"type":"integer"}}}}` {
		t.Errorf("got %s %s", results[0].InputSchema, results[0].Skipped)
	}
	want := []string{"common/Node.json", "v1/paths/add a.yaml", "v1/paths/all.yaml", "v1/schemas.yaml"}
	if !slices.Equal(document.Parts(), want) {
		t.Errorf("read %q", document.Parts())
	}
}

func TestReferencesStayInTheDocumentsFolder(t *testing.T) {
	const operation = `{operationId: read}`
	folder := writeFiles(t, map[string]string{
		"other.yaml": operation, "api/.hidden/a.yaml": operation, "api/broken.yaml": "a: [",
		"api/climbs.yaml": `$ref: ../other.yaml`, "api/loop.yaml": `$ref: "loop.yaml#/a"`,
	})
	outside := filepath.Join(folder, "other.yaml")
	if err := os.Symlink(outside, filepath.Join(folder, "api/link.yaml")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	for reference, want := range map[string]string{
		"../other.yaml": "outside the document's folder", "%2E%2E/other.yaml": "outside the document's folder",
		"climbs.yaml": "outside the document's folder", ".hidden/a.yaml": "hidden", "link.yaml": "escapes",
		outside: "leads outside", "file://" + outside: "leads outside", "//b.example/a.yaml": "leads outside",
		"gone.yaml": "no such file", "broken.yaml": "cannot be read", "loop.yaml": "names nothing",
	} {
		_, results := convertAt(t, opening+`paths: {/a: {get: {$ref: "`+reference+`"}}}`,
			Location{filepath.Join(folder, "api"), "api.yaml"})
		if !strings.Contains(results[0].Skipped.Text, want) {
			t.Errorf("%s gave %q, want %q", reference, results[0].Skipped.Text, want)
		}
	}
}

func TestWithoutALocationNoFileIsRead(t *testing.T) {
	t.Chdir(writeFiles(t, map[string]string{"a.yaml": `{operationId: read}`}))
	result := convert(t, opening+`paths: {/a: {get: {$ref: a.yaml}}}`, Options{})[0]
	if !strings.Contains(result.Skipped.Text, "only the command line") {
		t.Errorf("got %+v", result)
	}
}
