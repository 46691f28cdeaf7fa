package imports_test

import (
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/giteatest"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/registry"
)

// The requests are model-labelled. The ranking was tuned on the first half, and never on the second.
func TestPlainRequestsFindGiteasTools(t *testing.T) {
	gitea := giteatest.Start(t)
	reply, err := http.Get(gitea.URL + "/swagger.v1.json")
	apptest.Check(t, err)
	defer reply.Body.Close()
	document, err := io.ReadAll(reply.Body)
	apptest.Check(t, err)

	app := apptest.Start(t)
	importDocument(app, string(document), imports.OpenAPIOptions{Options: openapi.Options{BaseURL: gitea.URL + "/api/v1"}})
	newKey(app)
	apptest.Do(app, registry.UpdateServer{ServerEdit: registry.ServerEdit{Server: testServer}, ToolSearch: new(true)})

	file, err := os.ReadFile("testdata/gitea-requests.jsonl")
	apptest.Check(t, err)
	for half := range slices.Chunk(slices.Collect(strings.Lines(string(file))), 50) {
		first, amongFive := 0, 0
		for _, line := range half {
			found, _ := app.CallTool(testServer, testKey, "search_tools", `{"query":`+gjson.Get(line, "text").Raw+`}`)
			place := slices.IndexFunc(gjson.Get(found, "tools.#.name").Array(), func(name gjson.Result) bool {
				return strings.Contains(gjson.Get(line, "relevant").Raw, name.Raw)
			})
			if place == 0 {
				first++
			}
			if place >= 0 {
				amongFive++
			}
		}
		t.Logf("of 50 requests, the right tool is first for %d and among five for %d", first, amongFive)
		if first < 25 || amongFive < 40 {
			t.Error("want at least 25 and 40")
		}
	}
}
