package imports_test

import (
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/registry"
)

const quirks = `swagger: "2.0"
info: {title: Quirks}
securityDefinitions: {key: {type: apiKey, in: header, name: appKey}}
security: [{key: []}]
parameters:
  object: {name: body, in: body, required: true, schema: {type: object}}
  id: {name: id, in: path, required: true, type: string, default: me}
paths:
  /merge:
    patch:
      operationId: merge
      consumes: [application/json-patch+json, application/merge-patch+json]
      parameters: [{$ref: "#/parameters/object"}]
  /steps:
    patch:
      operationId: steps
      consumes: [application/merge-patch+json, application/json-patch+json]
      parameters: [{name: body, in: body, schema: {type: array}}]
  /only:
    patch: {operationId: only, consumes: [application/json-patch+json], parameters: [{$ref: "#/parameters/object"}]}
  /ports:
    post:
      operationId: port
      parameters: [{name: body, in: body, schema: {properties: {port: {type: string, format: int-or-string}}}}]
  /pods:
    delete:
      operationId: evict
      parameters:
        - {name: dryRun, in: query, type: string, description: Only try}
        - {name: zone, in: query, type: string, description: From where}
        - {name: body, in: body, schema: {properties: {dryRun: {description: Only try}, zone: {description: To where}}}}
  /days:
    get:
      operationId: days
      parameters:
        - {name: Day, in: query, type: string}
        - {name: Day<, in: query, type: string}
        - {name: Day>, in: query, type: string}
  /users/{id}:
    parameters: [{$ref: "#/parameters/id"}]
    delete: {operationId: drop}
    get: {operationId: user, parameters: [{name: v, in: query, required: true, type: integer, default: "2"}]}
  /kinds:
    get: {operationId: kind, parameters: [{name: k, in: query, required: true, type: string, enum: [a], default: b}]}
  /chat:
    post:
      operationId: chat
      parameters:
        - {name: token, in: formData, required: true, type: string}
        - {name: room, in: formData, required: true, type: string, default: lobby}
  /open:
    get: {operationId: open, security: [], parameters: [{name: token, in: query, required: true, type: string}]}
`

func TestTheQuirksOfRealDocuments(t *testing.T) {
	app := apptest.Start(t)
	api := newAPI(t)
	report := importDocument(app, quirks, imports.OpenAPIOptions{Options: openapi.Options{
		BaseURL: api.url, Credentials: map[string]openapi.Credential{"key": {Token: "the-api-key"}},
	}})
	wantLine(t, report, "chat", imports.Created, "token is made optional")
	newKey(app)
	const steps = `[{"op":"remove","path":"/a"}]`
	for _, c := range []struct{ tool, arguments, target, contentType, body string }{
		{"merge", `{"body":{"a":null}}`, "/merge", "application/merge-patch+json", `{"a":null}`},
		{"steps", `{"body":` + steps + `}`, "/steps", "application/json-patch+json", steps},
		{"only", `{"body":` + steps + `}`, "/only", "application/json-patch+json", steps},
		{"port", `{"port":8080}`, "/ports", "application/json", `{"port":8080}`},
		{"port", `{"port":"http"}`, "/ports", "application/json", `{"port":"http"}`},
		{"days", `{"Day":"1","Day_lt":"2","Day_gt":"3"}`, "/days?Day=1&Day%3C=2&Day%3E=3", "", ""},
		{"user", `{}`, "/users/me?v=2", "", ""},
		{"user", `{"id":"7","v":3}`, "/users/7?v=3", "", ""},
		{"evict", `{"dryRun":["All"],"query_zone":"a"}`, "/pods?zone=a", "application/json", `{"dryRun":["All"]}`},
		{"chat", `{}`, "/chat", "application/x-www-form-urlencoded", "room=lobby"},
	} {
		sent := api.call(t, app, c.tool, c.arguments)
		contentType := sent.Header.Get("Content-Type")
		if sent.RequestURI != c.target || contentType != c.contentType || sent.body != c.body {
			t.Errorf("%s %s: sent %s with %s %q", c.tool, c.arguments, sent.RequestURI, contentType, sent.body)
		}
	}
	for tool, want := range map[string]string{"drop": "id", "kind": "k", "open": "token"} {
		text, _ := app.CallTool(testServer, testKey, tool, "{}")
		if !strings.Contains(text, want+" → is required") {
			t.Errorf("%s gave %q", tool, text)
		}
	}
	text, _ := app.CallTool(testServer, testKey, "evict", `{"query_dryRun":"All"}`)
	if !strings.Contains(text, "is not a known field") {
		t.Errorf("an option that the API would ignore gave %q", text)
	}
	described := listTools(app, testKey)["days"].Get("inputSchema.properties.Day_lt.description").Str
	if described != "Day<" {
		t.Errorf("Day_lt is described as %q", described)
	}
}

func TestImportingAgainRespellsAHeader(t *testing.T) {
	app := apptest.Start(t)
	for _, options := range []openapi.Options{
		{Headers: map[string]string{"Appkey": "the-first-key"}},
		{Credentials: map[string]openapi.Credential{"key": {Token: "the-second-key"}}},
		{Timeout: model.Duration(time.Minute)},
	} {
		options.BaseURL = "https://api.example"
		options.Include = []string{"days"}
		importDocument(app, quirks, imports.OpenAPIOptions{Options: options})
	}
	rule := apptest.Do(app, registry.GetServer{ServerRef: registry.ServerRef{Server: testServer}}).Live[0].RouteRule
	if len(rule.AdditionHeaders) != 1 || rule.AdditionHeaders["appKey"] == "" ||
		rule.Timeout != model.Duration(time.Minute) {
		t.Errorf("the route is %+v", rule)
	}
}
