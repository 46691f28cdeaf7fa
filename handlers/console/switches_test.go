package console_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestRulesAreWrittenAndReportedInTheConsole(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`servers: [{uniqueKey: s, tools: [{builtin: "web_*_memor*"}]}]`)
	admin := consoletest.As(t, app, model.Administrator)

	admin.Post("/servers/s/keys/new", "name", "k", "scopes", "").Want(http.StatusUnprocessableEntity, "at least one scope")
	admin.Post("/servers/s/keys/new", "name", "k", "scopes", "web.write", "secret", "k",
		"readOnly", "true", "tools", "!wipe").Want(http.StatusOK, "matches no tool today")
	admin.Get("/servers/s/keys").Want(http.StatusOK, "Read-only tools only", "matches no tool today")

	add := func(pattern, enabled, needsConfirm string) {
		admin.Post("/servers/s/switches/new", "tool", pattern, "enabled", enabled, "needsConfirm", needsConfirm).
			LeadsTo("/servers/s/switches")
	}
	add("web_list_*", "", "true")
	add("purge_*", "false", "")
	admin.Get("/servers/s/switches").Want(http.StatusOK, "web_list_*", "matches no tool today")
	if text, isError := app.CallTool("s", "k", "web_list_memories", ""); !isError {
		t.Errorf("it ran unconfirmed: %s", text)
	}
	admin.Post("/playground?server=s&tool=web_list_memories").Want(http.StatusOK, "Succeeded").Lacks("arg.confirm")
	admin.Post("/servers/s/switches/remove?tool=purge_*").LeadsTo("/servers/s/switches")
	admin.Get("/servers/s/switches").Lacks("matches no tool today")
}
