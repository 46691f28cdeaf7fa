package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

const depotDocument = "../../handlers/imports/testdata/openapi/depot-3.0.yaml"

func TestApplyingAnOpenAPIDocument(t *testing.T) {
	t.Parallel()
	i := install(t, "DEPOT_KEY=hush-key")
	document, err := os.ReadFile(depotDocument)
	apptest.Check(t, err)
	file := filepath.Join(filepath.Dir(i.file("depot.yaml", string(document))), "catflap.yaml")
	write := func(more string) {
		apptest.Check(t, os.WriteFile(file, []byte(`toolSpecs: [{name: d_createParcel}]
servers:
  - uniqueKey: depot
    tools:
      - {toolName: d_createParcel, routeRule: {url: "https://mine.example/"}}
      - openapi: depot.yaml
        baseUrl: https://depot.example/v3
        include: ["tag:parcels", broken]
        exclude: ["delete*"]
        prefix: d_
        headers: {X-Version: 2}
        credentials: {key: {token: "${DEPOT_KEY}"}}
`+more), 0o600))
	}
	write("")
	report := i.run("apply", file)
	for _, want := range []string{
		"depot/d_listParcels", "d_broken (GET /broken): $ref", "d_createParcel: the file has a tool of this name",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
	again := i.run("apply", file)
	if strings.Contains(again, "created") || strings.Contains("\n"+again, "\nchanged") {
		t.Errorf("applying again gave:\n%s", again)
	}
	exported := i.run("export", "--expand")
	if !strings.Contains(exported, "https://depot.example/v3/parcels?k=********") ||
		strings.Contains(exported, "hush") || strings.Contains(exported, "deleteParcels") {
		t.Errorf("the export is:\n%s", exported)
	}
	for more, want := range map[string]string{
		"        baseURL: x\n":                        "line 13: servers.0.tools.1.baseURL → is not a known field",
		"      - openapi: gone.yaml\n":                "line 13: servers.0.tools.2.openapi → cannot be read",
		"      - toolName: unrouted\n":                "line 13: servers.0.tools.2.routeRule → is required",
		"      - {openapi: depot.yaml, prefix: d_}\n": "the document on line 6 also has a tool d_listParcels",
	} {
		write(more)
		i.fail(want, "apply", file)
	}
}

func TestAClientUsesADocumentImportedFromAURL(t *testing.T) {
	t.Parallel()
	needTypeScript(t)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, ok := r.BasicAuth()
		if ok {
			fmt.Fprint(w, r.URL.Path, " ", user, " ", password, " ", r.Header.Get("X-Zones"))
		} else {
			http.ServeFile(w, r, depotDocument)
		}
	}))
	defer api.Close()
	i := install(t, "PASSWORD=p,w")
	i.run("import", api.URL+"/v3/api-docs", "--base-url", api.URL, "--header", "X-Zones: 1,2",
		"--credential", "staff.username=ann", "--credential", "staff.password=${PASSWORD}")
	for _, sdk := range []string{"v1", "v2"} {
		seen := runScript(t, "node", "client.mjs", sdk, "stdio", "post_shifts", `{"who":"me"}`, binary, "stdio",
			"--data", i.dir, "depot")
		if len(seen.Tools) != 7 || !slices.Contains(seen.Tools, "createParcel") || seen.Text != "/shifts ann p,w 1,2" ||
			len(seen.Errors) > 0 {
			t.Errorf("%s saw %+v", sdk, seen)
		}
	}
}
