package handlers_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestTheCallLogShowsAFailureInThePagesLanguage(t *testing.T) {
	failing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "private-body", http.StatusInternalServerError)
	}))
	defer failing.Close()
	app := apptest.Start(t)
	app.Apply(`toolSpecs: [{name: fail, description: Fails.}]
servers:
  - uniqueKey: s
    keys: [{name: k, secret: k, scopes: [admin]}]
    tools: [{builtin: web_get_session}, {toolName: fail, routeRule: {url: "` + failing.URL + `"}}]`)
	app.CallTool("s", "k", "web_get_session", `{"misspelt":1}`)
	app.CallTool("s", "k", "fail", `{}`)

	admin := consoletest.As(t, app, model.Administrator)
	for language, want := range map[string]string{"en": "misspelt → is not a known field", "zh-CN": "misspelt → 没有这个字段"} {
		admin.Send(http.MethodGet, "/calls", "", "Accept-Language", language).
			Want(http.StatusOK, want, "500").Lacks("private-body")
	}
}
