package console_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestTheLast24HoursHoldNoOlderCall(t *testing.T) {
	app := apptest.Start(t)
	viewer := consoletest.As(t, app, model.Viewer)
	// The period starts on a whole minute, so the call within it is further from the edge.
	app.Calls.Record(shopCall("just_within", model.OutcomeOK, 24*time.Hour-3*time.Minute))
	app.Calls.Record(shopCall("just_beyond", model.OutcomeOK, 24*time.Hour+time.Second))
	viewer.Get("/overview?server=shop&period=24h").Want(http.StatusOK, "1 in all", "just_within").Lacks("just_beyond")
	viewer.Get("/calls?server=shop&period=24h").Want(http.StatusOK, "just_within").Lacks("just_beyond")
	viewer.Get("/overview?server=shop&period=7d").Want(http.StatusOK, "2 in all", "just_beyond")
}

func TestDeletingANamespaceErasesItsTokenUsageAndNoOther(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	team := app.In("team")
	for _, age := range []time.Duration{0, 48 * time.Hour} {
		apptest.Do(team, agent.RecordTokenUsage{ModelName: "teams-model", Day: model.Now().Add(-age).Day()})
	}
	apptest.Do(app, agent.RecordTokenUsage{ModelName: "publics-model"})
	admin.Get("/@team/usage").Want(http.StatusOK, "teams-model")
	admin.Get("/@team/namespaces/team/delete").Want(http.StatusOK, "token usage, which covers 2 days, is erased")
	admin.Post("/@team/namespaces/team/delete").LeadsTo("/@public/namespaces")

	admin.Post("/@public/namespaces/new", "name", "team").Want(http.StatusSeeOther)
	admin.Get("/@team/usage").Want(http.StatusOK).Lacks("teams-model")
	admin.Get("/@team/namespaces/team/delete").Want(http.StatusOK).Lacks("is erased")
	admin.Get("/@public/usage").Want(http.StatusOK, "publics-model").Lacks("teams-model")
}

func TestAnUpstreamWithoutATabOpensItsTools(t *testing.T) {
	editor := consoletest.As(t, apptest.Start(t), model.Editor)
	editor.Get("/upstreams/wiki").LeadsTo("/upstreams/wiki/tools")
	editor.Get("/upstreams/new").Want(http.StatusOK)
}
