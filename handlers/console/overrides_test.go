package console_test

import (
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestOverridesInBrowser(t *testing.T) {
	const issue = `{"number":7,"title":"Cat is stuck","state":"open","body":"It went in and has not come out.",` +
		`"user":{"login":"ann","email":"ann@example.com"},"labels":[{"name":"bug","color":"red"}]}`
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("[" + issue + "," + issue + "]"))
	}))
	defer backend.Close()
	app := apptest.Start(t)
	app.Apply(`
toolSpecs: [{name: issues, inputSchema: {type: object, properties: {owner: {type: string}}}}]
servers: [{uniqueKey: team, tools: [{toolName: issues, routeRule: {method: GET, url: "` + backend.URL + `"}}]}]`)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "ann", model.Administrator))

	b.Inspect("override", "/servers/team/overrides/edit")
	b.Submit("tool", "issues", "as", "list_issues", "pin", `{"owner": "acme"}`)
	b.Sees("list_issues", `owner="acme"`)

	b.Open("/playground?server=team&draft=1")
	b.Click("#run")
	b.Sees("365 B whole, 365 B kept")
	b.Click(`#field-picker [value="number"]`)
	b.Click(`#field-picker [value="user.login"]`)
	b.Sees("365 B whole, 73 B kept (20%)")
	b.Screenshot("field-picker")
	b.Follow("#keep-fields")
	overrides := apptest.Do(app, registry.GetServer{ServerRef: registry.ServerRef{Server: "team"}}).Overrides
	if len(overrides) != 1 || overrides[0].As != "list_issues" ||
		!reflect.DeepEqual(overrides[0].Fields, []string{"number", "user.login"}) {
		t.Errorf("stored %+v", overrides)
	}
	b.Inspect("overrides", "/servers/team/overrides")

	// The result is now cut, but the picker still offers the whole.
	b.Open("/playground?server=team&draft=1")
	b.Click("#run")
	b.Sees("365 B whole, 73 B kept", "labels.color")
	if strings.Contains(b.Text(".attempt"), "Cat is stuck") {
		t.Error("the playground shows more than a client gets")
	}
	b.Open("/servers/team/changes")
	b.Sees("override:issues", "user.login")

	b.Open("/welcome")
	b.Follow(`a[href*="preset=memory"]`)
	b.Inspect("new-server", "/servers/new?preset=memory")
	b.Submit()
	b.Inspect("memory-overrides", "/servers/memory/overrides")
	b.Sees("remember", "read_document")
}
