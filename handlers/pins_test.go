package handlers_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

// startPinned serves a route as an OpenAPI import writes it, whose backend answers with the request.
func startPinned(t *testing.T, pin string) *apptest.App {
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(w, "%s %s", r.URL.RequestURI(), body)
	}))
	t.Cleanup(backend.Close)
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf(`
toolSpecs:
  - name: block
    inputSchema:
      type: object
      additionalProperties: false
      properties: {owner: {}, path_owner: {}, query_owner: {}, filter_org: {}, filter: {}, options: {}}
servers:
  - uniqueKey: team
    keys: [{name: agent, secret: %s}]
    tools:
      - toolName: block
        routeRule:
          method: POST
          url: "%s/repos/{{path_owner}}"
          arguments:
            path_owner: {in: path}
            query_owner: {in: query, name: owner}
            filter_org: {in: query, name: "filter[org]"}
            filter: {in: query, style: deepObject}
            options: {in: query, style: form, explode: true}
    overrides: [{tool: "*", pin: %s}]
`, overridesKey, backend.URL, pin))
	return app
}

func TestPinCoversEachArgumentSentUnderItsName(t *testing.T) {
	for pin, want := range map[string]string{
		`{owner: acme}`:                  `/repos/acme?owner=acme {"owner":"acme"}`,
		`{path_owner: cat, owner: acme}`: `/repos/cat?owner=acme {"owner":"acme"}`,
	} {
		app := startPinned(t, pin)
		text, _ := app.CallTool("team", overridesKey, "block", `{}`)
		if text != want {
			t.Errorf("%s gave %s, want %s", pin, text, want)
		}
		for _, arguments := range []string{`{"path_owner":"other"}`, `{"query_owner":"other"}`} {
			text, _ = app.CallTool("team", overridesKey, "block", arguments)
			if !strings.Contains(text, "is set by this server") {
				t.Errorf("%s gave %s", arguments, text)
			}
		}
	}
}

func TestPinOfANestedParameterHoldsAgainstItsObject(t *testing.T) {
	app := startPinned(t, `{path_owner: acme, "filter[org]": acme}`)
	for arguments, wantRefusal := range map[string]bool{
		`{"filter":{"org":"other"}}`:              true,
		`{"filter":{"ORG":["other"]}}`:            true,
		`{"options":{"filter":{"org":"other"}}}`:  true,
		`{"filter":{"organ":"x","state":"open"}}`: false,
		`{"options":{"org":"other"}}`:             false,
	} {
		text, _ := app.CallTool("team", overridesKey, "block", arguments)
		if strings.Contains(text, "is set by this server") != wantRefusal {
			t.Errorf("%s gave %s", arguments, text)
		}
	}
}
