package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestAnExportKeepsEntriesAndAppliesBack(t *testing.T) {
	t.Parallel()
	i := install(t, depotVariables...)
	file := i.depotFile()
	i.run("apply", file)
	export := func(flags ...string) string {
		return i.run(append([]string{"--namespace", "team", "export"}, flags...)...)
	}
	exported := export()
	wantText(t, exported, "password: ${TOKEN}")
	wantNoText(t, exported, "hush", "listParcels")

	// Neither the variables nor the document are needed.
	i.env = nil
	apptest.Check(t, os.RemoveAll(filepath.Dir(file)))
	for _, text := range []string{exported, export("--expand")} {
		saved := i.file("export.yaml", text)
		i.run("validate", saved)
		i.run("apply", saved, "--check")
		i.run("apply", saved, "--prune")
		if export() != exported {
			t.Errorf("the export became:\n%s", export())
		}
	}
	edited := strings.Replace(exported, "pinned:", "prefix: d_\n        pinned:", 1)
	i.fail("baseUrl → is masked", "apply", i.file("edited.yaml", edited))

	// Once a tool is no longer as the document gave it, the entry would not tell the truth.
	i.run("--namespace", "team", "call", "registry_save_tool_spec", `{"group":"depot","name":"listParcels"}`)
	exported = export()
	wantNoText(t, exported, "openapi:")
	i.run("apply", i.file("export.yaml", exported), "--check")
}

func TestAnExportWithoutMasksAppliesElsewhere(t *testing.T) {
	t.Parallel()
	i := install(t)
	document, err := filepath.Abs(depotDocument)
	apptest.Check(t, err)
	i.apply("servers: [{uniqueKey: depot, tools: [{openapi: '" + document + "', baseUrl: 'https://depot.example'}]}]")
	wantText(t, install(t).apply(i.run("export")), "depot/listParcels")
}

func TestAnImportShowsOnlyWhatDiffers(t *testing.T) {
	t.Parallel()
	i := install(t)
	i.run("import", depotDocument, "--base-url", "https://depot.example")
	report := i.run("import", depotDocument, "--base-url", "https://depot.example", "--dry-run")
	wantNoText(t, report, "unchanged", "@@")
	report = i.run("import", depotDocument, "--base-url", "https://depot.example", "--dry-run",
		"--include", "listParcels", "--timeout", "9s", "--header", "X-Key: hush")
	wantText(t, report, "+ timeout: 9s")
	wantNoText(t, report, "hush", "createParcel")
}
