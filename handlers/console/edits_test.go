package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

// sendForm posts a form as it was opened, with some fields changed.
func sendForm(client *consoletest.Client, path string, form url.Values, pairs ...string) consoletest.Reply {
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return client.Send(http.MethodPost, path, form.Encode())
}

func serverDetail(app *apptest.App, key string) registry.ServerDetail {
	return apptest.Do(app, registry.GetServer{ServerRef: registry.ServerRef{Server: key}})
}

// startOrders has a server with one GET tool, and its administrator.
func startOrders(t *testing.T) (*apptest.App, *consoletest.Client) {
	app := apptest.Start(t)
	app.Apply(strings.ReplaceAll(`
toolSpecs: [{group: imported, name: find, inputSchema: {type: object, properties: {id: {type: string}}}}]
servers:
  - uniqueKey: orders
    keys: [{name: ci, secret: orders-key}]
    tools: [{toolGroup: imported, toolName: find, routeRule: {url: API/find}}]
`, "API", echoAPI(t)))
	return app, consoletest.As(t, app, model.Administrator)
}

const findRoute = "/servers/orders/route?group=imported&name=find"

func TestArgumentsFollowAChangeOfMethod(t *testing.T) {
	app, admin := startOrders(t)
	for _, step := range []struct {
		fields []string
		want   model.ConvertType
	}{
		{[]string{"routeRule.method", "POST"}, model.ConvertNone},
		{[]string{"routeRule.method", "GET"}, model.ConvertURL},
		{[]string{"routeRule.method", "POST", "routeRule.convertType", "JSON_TO_URL"}, model.ConvertURL},
		{[]string{"routeRule.method", "PUT"}, model.ConvertURL},
	} {
		sendForm(admin, findRoute, formAsSent(t, admin.Get(findRoute)), step.fields...).Want(http.StatusSeeOther)
		got := serverDetail(app, "orders").Draft[0].RouteRule.ConvertType
		if got != step.want {
			t.Errorf("after %v the arguments go as %s, want %s", step.fields, got, step.want)
		}
	}
}

func TestANewSpecWithAToolsNameGetsARouteOfItsOwn(t *testing.T) {
	app, admin := startOrders(t)
	route := admin.Post("/tool-specs/new?server=orders", "name", "find", "description", "Mine").Header.Get("Location")
	page := admin.Get(route).Want(http.StatusOK, "already has a tool named find, from the group imported").
		Lacks(serverDetail(app, "orders").Draft[0].RouteRule.URL)
	sendForm(admin, route, formAsSent(t, page), "routeRule.url", app.URL+"/mine").Want(http.StatusSeeOther)
	draft := serverDetail(app, "orders").Draft
	if len(draft) != 1 || draft[0].Spec.Description != "Mine" {
		t.Errorf("the draft is %+v", draft)
	}
}

func TestAnOpenFormIsRefusedOnlyForAChangeToWhatItEdits(t *testing.T) {
	app, admin := startOrders(t)
	key := apptest.Do(app, registry.ListKeys{ServerRef: registry.ServerRef{Server: "orders"}}).Keys[0].ID
	admin.Post("/servers/orders/overrides/edit", "tool", "find", "description", "First").Want(http.StatusSeeOther)
	for i, form := range []struct{ path, field, mine, late string }{
		{findRoute, "routeRule.accept", "text/mine", "text/late"},
		{"/servers/orders/overrides/edit?tool=find", "description", "Mine", "Late"},
		{"/servers/orders/settings", "description", "Settled", "Late"},
		{"/servers/orders/keys/" + key + "/edit", "ratePerMinute", "7001", "7002"},
	} {
		opened := formAsSent(t, admin.Get(form.path))
		admin.Post("/servers/orders/keys/new", "name", fmt.Sprint("key", i), "scopes", "tools.call")
		if opened.Get("ifRevision") == fmt.Sprint(serverDetail(app, "orders").Server.Revision) {
			t.Fatal("no key was made")
		}
		sendForm(admin, form.path, opened, form.field, form.mine).Want(http.StatusSeeOther)
		sendForm(admin, form.path, opened, form.field, form.late).Want(http.StatusConflict, form.late)
		admin.Get(form.path).Want(http.StatusOK, form.mine).Lacks(form.late)
	}
	reviewed := formAsSent(t, admin.Get("/servers/orders/changes"))
	admin.Post("/servers/orders/builtin", "builtin", "web_*").Want(http.StatusSeeOther)
	sendForm(admin, "/servers/orders/publish", reviewed).Want(http.StatusConflict)
	again := formAsSent(t, admin.Get("/servers/orders/changes"))
	apptest.Do(app, registry.RevokeKey{KeyRef: registry.KeyRef{Server: "orders", Key: key}})
	sendForm(admin, "/servers/orders/publish", again).LeadsTo("/servers/orders/releases")
}

func TestAURLsUnknownArgumentIsPointedOut(t *testing.T) {
	app, admin := startOrders(t)
	const warning = "{{order}}, which is not among its arguments"
	form := formAsSent(t, admin.Get(findRoute).Lacks(warning))
	sendForm(admin, findRoute, form, "routeRule.url", app.URL+"/{{order}}", "preview", "true").Want(http.StatusOK, warning)
	if serverDetail(app, "orders").Unpublished {
		t.Error("a preview was saved")
	}
	form.Del("preview")
	sendForm(admin, findRoute, form).Want(http.StatusSeeOther)
	admin.Get(findRoute).Want(http.StatusOK, warning)
	admin.Get("/servers/orders/changes").Want(http.StatusOK, warning)

	admin.Post("/tool-specs/new", "name", "bare", "inputSchema", `{"type":"object","properties":{}}`)
	admin.Post("/servers/orders/route?name=bare", "routeRule.url", app.URL+"/{{order}}", "preview", "true").
		Want(http.StatusOK, warning)
}

func TestDeletingAServiceNamesItsServers(t *testing.T) {
	_, admin := startOrders(t)
	admin.Post("/services/new", "name", "stock", "addresses", strings.TrimPrefix(echoAPI(t), "http://"))
	admin.Get("/services/delete?name=stock").Want(http.StatusOK, "No server")
	admin.Post(findRoute, "routeRule.url", "/find", "routeRule.serviceName", "stock").Want(http.StatusSeeOther)
	admin.Get("/services/delete?name=stock").Want(http.StatusOK, "These servers call it", "/servers/orders/tools")
	admin.Post("/servers/orders/publish").Want(http.StatusSeeOther)
	admin.Get("/services/delete?name=stock").Want(http.StatusOK, "These servers call it", "/servers/orders/tools")
}
