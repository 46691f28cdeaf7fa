package console_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestErrorsKeepThePersonsTextAndUseTheFormsWords(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`{toolSpecs: [{name: find, inputSchema: {type: object, required: [orderId],
		properties: {orderId: {type: string}, tags: {type: array, minItems: 1}}}}],
  servers: [{uniqueKey: orders, tools: [{toolName: find, routeRule: {url: "http://orders.invalid/"}}]}]}`)
	admin := consoletest.As(t, app, model.Administrator)
	try := func(arguments string) consoletest.Reply {
		return admin.Post("/playground?server=orders&tool=find", "raw", "true", "arguments", arguments)
	}
	const refused = http.StatusUnprocessableEntity
	try(`{}`).Want(http.StatusOK, "data-verbatim>orderId → is required")
	try(`{"orderId":"7","tags":[]}`).Want(http.StatusOK, "tags → has too few items: 0, and needs at least 1").
		Lacks("minItems: got")
	admin.Post("/servers/orders/builtin", "builtin", "memory").Want(refused, "data-verbatim>&#34;memory&#34; matches")
	admin.Post("/servers/new", "uniqueKey", "a b").Want(refused, `-note">should be up to 128`)
	admin.Post("/tool-specs/new", "name", "a", "inputSchema", `{"type":"object","properties":{"a":{"type":"int"}}}`).
		Want(refused).Lacks("inputSchema.")

	for field, want := range map[string]string{
		"openapi.baseUrl": "Base URL: ", "openapi.prefix": "Prefix: should be", "openapi.timeout": "Time-out: ",
		"server": "Server: ", "headers": ": should each be written",
	} {
		shopImporter(t, admin)(field, "not this!").Want(refused, want).Lacks("→")
	}
}

func TestAnImportsTimeoutAndARoutesDefaultsSurviveTheConsole(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	editor.Post("/import/openapi", "text", shopDocument).Want(http.StatusOK, `name="openapi.timeout"`)
	shopImporter(t, editor)("openapi.timeout", "2m").Want(http.StatusOK)
	timeout := serverDetail(app, "shop").Draft[0].RouteRule.Timeout
	if timeout != model.Duration(2*time.Minute) {
		t.Errorf("the time-out is %v", timeout)
	}

	app.Apply(`{toolSpecs: [{group: imported, name: find, inputSchema: {type: object, properties: {id: {type: string}}}}],
  servers: [{uniqueKey: orders, tools: [{toolGroup: imported, toolName: find,
    routeRule: {url: "http://orders.invalid/", defaults: {id: "7", page: 12345678901234567890}}}]}]}`)
	before := string(serverDetail(app, "orders").Draft[0].RouteRule.Defaults)
	sendForm(editor, findRoute, formAsSent(t, editor.Get(findRoute)), "routeRule.method", "POST").Want(http.StatusSeeOther)
	saved := serverDetail(app, "orders").Draft[0].RouteRule
	if before == "" || saved.Method != http.MethodPost || string(saved.Defaults) != before {
		t.Errorf("the route is %s with the defaults %s, which were %s", saved.Method, saved.Defaults, before)
	}
}
