package console_test

import (
	"html"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

// recordTraffic logs 300 tool calls of the last day, of which 40 fail and whose p95 is 113 ms, among rows that
// no figure of that day may count.
func recordTraffic(app *apptest.App) {
	for i := range 300 {
		call := shopCall([]string{"search", "refund"}[i%2], model.OutcomeOK, time.Duration(i)*286*time.Second)
		call.Micros = 113_000 + int64(i-284)*300
		if i < 37 {
			call.Outcome = model.Timeout
		} else if i < 40 {
			call.Outcome = model.UnknownTool
		}
		app.Calls.Record(call)
	}
	app.Calls.Record(shopCall("search", model.Timeout, 24*time.Hour+time.Second))
	app.Calls.Record(shopCall("search", model.Timeout, 7*24*time.Hour+time.Second))
	app.Calls.Record(shopCall("", model.PermissionDenied, 0))
	idle := shopCall("upstream:files", model.OutcomeOK, 0)
	idle.Door = model.DoorSystem
	app.Calls.Record(idle)
}

var rankedLink = regexp.MustCompile(`(?s)<a href="[^"]*/calls\?([^"]*)"><span class="ranking-name">.*?<strong>(\d+)</strong>`)

func TestFiguresCountToolCallsAndEqualTheirLists(t *testing.T) {
	app := apptest.Start(t)
	recordTraffic(app)
	for _, role := range []model.Role{model.Viewer, model.Editor, model.Administrator} {
		client := consoletest.As(t, app, role)
		client.Get("/servers/missing/tools").Want(http.StatusNotFound)
		for period, want := range map[string]string{
			"1h": "13 in all, of which 13", "24h": "300 in all, of which 40",
			"7d": "301 in all, of which 41", "30d": "302 in all, of which 42",
		} {
			page := client.Get("/overview?period="+period).Want(http.StatusOK, want).
				Lacks("account_", "registry_", "upstream:files")
			ranks := rankedLink.FindAllStringSubmatch(page.Body, -1)
			if len(ranks) < 4 {
				t.Fatalf("%s has %d ranked tools", period, len(ranks))
			}
			for _, rank := range ranks {
				list := client.Get("/calls/export?format=jsonl&" + html.UnescapeString(rank[1]))
				rows := strconv.Itoa(strings.Count(list.Body, "\n"))
				if rows != rank[2] {
					t.Errorf("%s is shown %s calls, and finds %s at %s", role, rank[2], rows, rank[1])
				}
			}
		}
	}
	total := apptest.Do(app, system.CallStats{}).Total
	if total.Calls != 300 || total.P95Micros < 109_000 || total.P95Micros > 117_000 || total.P99Micros > 117_500 {
		t.Errorf("%+v", total)
	}
}

func TestFiguresLeaveOutADeletedNamespaceOfTheSameName(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, registry.SaveNamespace{Name: "team"})
	for _, namespace := range apptest.Do(app, registry.ListNamespaces{}).Namespaces {
		for tool, after := range map[string]model.Time{"earlier": -1, "later": 0} {
			call := shopCall(tool, model.OutcomeOK, 0)
			call.Namespace = namespace.Name
			call.At = namespace.CreatedAt + after
			app.Calls.Record(call)
		}
	}
	consoletest.As(t, app, model.Viewer).Get("/overview?_ns=team").Want(http.StatusOK, "1 in all").Lacks("earlier")
	consoletest.As(t, app, model.Administrator).Get("/overview?_ns=team").Want(http.StatusOK, "2 in all")
}

func TestASwitchedOffToolIsNeitherLiveNorCounted(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(auditedShop + "\n      - {builtin: web_*_memory}")
	count := func() int {
		return apptest.Do(app, registry.ListServers{NameFilter: "shop"}).Servers[0].ToolCount
	}
	all := count()
	for _, tool := range []string{"refund", "web_add_memory"} {
		operate(t, app, "registry_set_switch", `{"server":"shop","tool":"`+tool+`","enabled":false}`)
	}
	if count() != all-2 {
		t.Errorf("%d of %d tools are counted with two switched off", count(), all)
	}
	page := consoletest.As(t, app, model.Viewer).Get("/servers/shop/tools").
		Want(http.StatusOK, strconv.Itoa(all-2)+" tools")
	if strings.Count(page.Body, ">Live<") != 1 {
		t.Error("only the entry of built-in tools should read Live")
	}
}
