package imports_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/imports"
)

func TestAnImportsPlainHeadersStayInResults(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Header.Get("X-Tenant"), " ", r.Header.Get("X-Other"))
	}))
	defer api.Close()
	var options imports.OpenAPIOptions
	apptest.Check(t, json.Unmarshal([]byte(`{"plain": ["X-Tenant"], "publish": true,
		"headers": {"X-Tenant": "9fK2mQ7xLp4ZvB8wRt3N", "X-Other": "Hh3Jk9Qw2Er7Ty5Ui8Op"}}`), &options))
	app := apptest.Start(t)
	importDocument(app, `{openapi: 3.0.3, info: {title: API, version: "1"}, servers: [{url: "`+api.URL+`"}],
  paths: {/who: {get: {operationId: who, responses: {"200": {description: The caller}}}}}}`, options)
	got, _ := app.CallTool(testServer, newKey(app), "who", "{}")
	if got != "9fK2mQ7xLp4ZvB8wRt3N ********" {
		t.Errorf("got %q", got)
	}
}
