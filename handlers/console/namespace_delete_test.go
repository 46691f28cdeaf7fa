package console_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestDeletingANamespaceDoesWhatItSays(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	team := app.In("team")
	team.Apply("servers: [{uniqueKey: orders}, {uniqueKey: stock}]")
	apptest.Do(team, agent.RecordTokenUsage{ModelName: "small"})
	const path = "/@team/namespaces/team/delete"
	admin.Get(path).Want(http.StatusOK, `href="/@team/servers">Servers</a></td><td>2</td>`).Lacks("button danger")
	admin.Post(path).Want(http.StatusConflict)
	admin.Post("/@team/servers/orders/delete").LeadsTo("/@team/servers")
	admin.Post("/@team/servers/stock/delete").LeadsTo("/@team/servers")

	admin.Get(path).Want(http.StatusOK, "token usage, which covers 1 day, is erased", "entries, stays")
	admin.Post(path).LeadsTo("/@public/namespaces")
	admin.Get("/namespaces").Want(http.StatusOK, `href="/@team/audit"`)
	admin.Get("/@team/audit").Want(http.StatusOK, "stock")
	admin.Get("/audit/export?format=csv&_ns=team").Want(http.StatusOK, "registry_delete_server")
	admin.Get("/@team/servers").Want(http.StatusNotFound)
	admin.Get("/@never/audit").Want(http.StatusNotFound)

	editor := consoletest.As(t, app, model.Editor)
	editor.Get("/namespaces").Want(http.StatusOK).Lacks("team/audit")
	editor.Get("/@team/audit").Want(http.StatusNotFound)
}
