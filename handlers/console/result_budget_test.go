package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestABudgetIsProposedAndCanBeCleared(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	budget := func() int {
		return apptest.Do(app, registry.GetServer{ServerRef: registry.ServerRef{Server: "team"}}).Server.ResultBudget
	}
	admin.Get("/servers/new").Want(http.StatusOK, `value="20000"`)
	admin.Post("/servers/new", "uniqueKey", "team", "resultBudget", "20000")
	admin.Post("/servers/team/settings", "resultBudget", "7").Want(http.StatusUnprocessableEntity, "from 500")
	if budget() != 20000 {
		t.Errorf("the budget is %d", budget())
	}
	admin.Post("/servers/team/settings", "resultBudget", "")
	if budget() != 0 {
		t.Errorf("the budget is still %d", budget())
	}
}

func TestThePlaygroundAndOverviewShowShaping(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`{servers: [{uniqueKey: team, resultBudget: 1000, tools: [{builtin: "web_*_memor*"}],
		keys: [{name: k, secret: team-key, scopes: [admin]}]}]}`)
	for i := range 9 {
		app.CallTool("team", "team-key", "web_add_memory",
			fmt.Sprintf(`{"title":"%d","content":"%s","confirm":true}`, i, strings.Repeat("tuna ", 50+i)))
	}
	app.CallTool("team", "team-key", "web_list_memories", `{}`)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "ada", model.Administrator))
	b.Open("/overview")
	b.Sees("Saved by shaping", "Where shaping saved the most")
	b.Screenshot("overview-shaping")
	b.Open("/servers/new")
	b.Screenshot("new-server-budget")
	b.Click(`[name="preset"][value="memory"]`)
	b.Until(`document.querySelector("[name=resultBudget]").value === ""`)
	b.Click(`[name="preset"][value=""]`)
	b.Until(`document.querySelector("[name=resultBudget]").value === "20000"`)
	b.Open("/playground?server=team&tool=read_result")
	b.Sees("Read more of a large result")
}
