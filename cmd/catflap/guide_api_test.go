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

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestTheAPIGuideOverridesAnImportedTool(t *testing.T) {
	t.Parallel()
	needTypeScript(t)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		order := fmt.Sprintf(`{"id":1,"shop":"x","note":%q,"customer":{"name":"C","history":"x"}}`, r.URL.Query().Encode())
		fmt.Fprint(w, "[", strings.Repeat(order+",", 99), order, "]")
	}))
	defer api.Close()
	guide, err := os.ReadFile("../../docs/guides/api.md")
	apptest.Check(t, err)
	files := yamlBlock.FindAllStringSubmatch(string(guide), -1)
	i := install(t)
	config := filepath.Join(filepath.Dir(i.file("shop.yaml", files[0][1])), "catflap.yaml")
	apptest.Check(t, os.WriteFile(config, []byte(strings.ReplaceAll(files[1][1], "http://127.0.0.1:9000", api.URL)), 0o600))
	i.run("apply", config)
	call := func(arguments string) sighting {
		return runScript(t, "node", "client.mjs", "v1", "stdio", "list_orders", arguments, binary, "stdio",
			"--data", i.dir, "shop")
	}

	seen := call(`{"page":2}`)
	const want = `[100,{"id":1,"note":"page=2&shop=north","customer":{"name":"C"}}]`
	if !slices.Equal(seen.Tools, []string{"list_orders", "read_result"}) || len(seen.Text) > 2000 ||
		gjson.Get(seen.Text, "[total,items.0]").Raw != want {
		t.Errorf("saw %+v", seen)
	}
	seen = call(`{"shop":"south"}`)
	if !strings.Contains(seen.Text, "is set by this server") {
		t.Errorf("another shop gave %s", seen.Text)
	}
}
