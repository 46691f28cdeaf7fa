package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestOnlyADocumentOnDiskLeadsToOtherFiles(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for name, text := range map[string]string{
		"api.yaml": "openapi: 3.0.3\nservers: [{url: 'https://a.example'}]\n" +
			"paths: {/a: {get: {operationId: whole}}, /b: {$ref: b.yaml}}",
		"b.yaml":      "get: {operationId: apart, parameters: [{$ref: 'common.yaml#/components/parameters/Q'}]}",
		"common.yaml": "openapi: 3.0.3\npaths: {}\ncomponents: {parameters: {Q: {name: q, in: query}}}",
	} {
		apptest.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	document := filepath.Join(folder, "api.yaml")
	host := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer host.Close()
	i := install(t)
	for source, want := range map[string]string{
		document: "apart", folder: "read as a part of", host.URL + "/api.yaml": "only the command line",
	} {
		report := i.run("import", source, "--server", "split", "--dry-run")
		if !strings.Contains(report, want) || strings.Contains(report, "apart") == isURL(source) {
			t.Errorf("%s gave:\n%s", source, report)
		}
	}

	i.run("import", document, "--server", "flagged", "--timeout", "90s")
	i.run("apply", i.file("catflap.yaml",
		"servers: [{uniqueKey: applied, tools: [{openapi: '"+document+"', include: [apart], timeout: 2m}]}]"))
	exported := i.run("export")
	if strings.Count(exported, "timeout: 2m0s") != 1 || strings.Count(exported, "timeout: 1m30s") != 2 {
		t.Errorf("the export is:\n%s", exported)
	}
}
