package console_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestRemovingAnOverrideOrARuleDoesNotThreatenItsTool(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`servers: [{uniqueKey: s, preset: memory}]`)
	admin := consoletest.As(t, app, model.Administrator)

	admin.Get("/servers/s/overrides/remove?tool=web_add_memory").
		Want(http.StatusOK, "Remove the override of", "The tool stays").Lacks("route and secrets")
	admin.Get("/servers/s/switches/remove?tool=web_add_memory").Want(http.StatusOK, "Delete the rule for")
}
