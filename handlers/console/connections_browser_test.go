package console_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/connect/connecttest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestFromANewConnectionToAPersonsSignIn(t *testing.T) {
	provider := connecttest.Start(t)
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Open("/connections/new")
	b.Submit("name", "gitea", "origins", "https://git.example.com/api")
	b.Sees("with no path")
	b.Submit("origins", "https://git.example.com", "description", "Make a token under Settings, Applications")
	b.Inspect("connection-token-form", "/connections/gitea/edit")
	b.Open("/connections/new?kind=oauth")
	b.Submit("name", "notes", "origins", provider.URL)
	b.Open("/upstreams/new")
	b.Submit("name", "notes", "url", provider.URL+"/mcp", "connection", "notes")
	b.Sees("once connection notes is connected")

	b.Open("/me/connections/public/notes/connect")
	b.Submit()
	b.Sees("notes is connected.")
	b.Inspect("me-waiting", "/me")
	b.Inspect("me-connections", "/me/connections")
	b.Inspect("me-connect", "/me/connections/public/gitea/connect")
	b.Submit("token", "a-token-Zq81xKpw03LmVt")
	b.Sees("gitea is connected.")
	b.Open("/upstreams/notes/tools")
	b.Sees("whoami")
	b.Inspect("connections", "/connections")
	b.Inspect("connection", "/connections/notes/people")
	b.Open("/me/connections/public/gitea/disconnect")
	b.Submit()
	b.Sees("gitea is disconnected.")
}

func TestAMemberSeesOnlyTheConnectionsOfTheirServers(t *testing.T) {
	app := apptest.Start(t)
	alice := consoletest.As(t, app, model.Member)
	app.Apply(`
namespace: shop
connections:
  - {name: orders, origins: ["http://127.0.0.1:1"], token: {}}
  - {name: payroll, origins: ["http://127.0.0.1:1"], token: {}}
toolSpecs: [{name: list}]
servers:
  - uniqueKey: team
    access: [{user: member}]
    tools: [{toolName: list, routeRule: {url: "http://127.0.0.1:1/", connection: orders}}]`)
	const path = "/me/connections/shop/orders/connect"
	alice.Get("/me").Want(http.StatusOK, path).Lacks("payroll")
	alice.Get("/me/connections").Want(http.StatusOK, "orders", "Not connected").Lacks("payroll")
	alice.Get(strings.Replace(path, "orders", "payroll", 1)).Want(http.StatusNotFound)
	alice.Get(path+"?user=bob").Want(http.StatusForbidden, "is for bob")
	alice.Post(path, "token", "secret-one\nsecret-two").Want(http.StatusUnprocessableEntity).Lacks("secret-one")
	alice.Post(path, "token", "secret-one").LeadsTo("/me/connections")
	alice.Get(path).Want(http.StatusOK).Lacks("secret-one", "Not connected")
	consoletest.NewClient(t, app).Get("/client-metadata.json").Want(http.StatusOK,
		`"client_id":"`+app.URL+`/client-metadata.json"`, app.URL+"/me/connections/callback")

	admin := consoletest.As(t, app, model.Administrator)
	admin.Post("/me/connections/shop/orders/disconnect?user=member").LeadsTo("/me/connections")
	orders := registry.GetConnection{ConnectionRef: registry.ConnectionRef{Name: "orders"}}
	if apptest.Do(app.In("shop"), orders).Connection.Connected != 0 {
		t.Error("the member is still connected")
	}
}
