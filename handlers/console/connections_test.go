package console_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestDeletingAConnectionNamesWhatUsesIt(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`
connections:
  - {name: routed, origins: ["http://127.0.0.1:1"], token: {}}
  - {name: relayed, origins: ["http://127.0.0.1:1"], token: {}}
  - {name: spare, origins: ["http://127.0.0.1:1"], token: {}}
upstreams: [{name: notes, url: "http://127.0.0.1:1/mcp", connection: relayed}]
toolSpecs: [{name: whoami}]
servers: [{uniqueKey: team, tools: [{toolName: whoami, routeRule: {url: "http://127.0.0.1:1/me", connection: routed}}]}]`)
	admin := consoletest.As(t, app, model.Administrator)
	const inUse, consequence = "It is still in use", "credentials for it are deleted"
	admin.Get("/connections/routed/delete").Want(http.StatusOK, inUse, "/servers/team/tools?q=whoami").Lacks(consequence)
	admin.Get("/connections/relayed/delete").Want(http.StatusOK, inUse, "/upstreams/notes/tools").Lacks(consequence)
	admin.Get("/connections/spare/delete").Want(http.StatusOK, consequence).Lacks(inUse)
	admin.Post("/connections/routed/delete").Want(http.StatusConflict, inUse)
	admin.Post("/connections/spare/delete").LeadsTo("/connections")
}
