package console_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

func shopCall(tool string, outcome model.Code, age time.Duration) model.Call {
	return model.Call{
		At:      model.Now().Add(-age),
		Server:  "shop",
		Tool:    tool,
		Actor:   "key:ci",
		Door:    model.DoorHTTP,
		Outcome: outcome,
		Micros:  1234,
	}
}

// logCall records a call, and returns its id.
func logCall(app *apptest.App, call model.Call) int64 {
	app.Calls.Record(call)
	reader := app.In(call.Namespace)
	reader.Admin.Door = model.DoorConsole // The command line's reads are logged in turn.
	return apptest.Do(reader, system.ListCalls{}).Calls[0].ID
}

func TestTheCallLogIsFilteredAndPagedByItsURL(t *testing.T) {
	app := apptest.Start(t)
	viewer := consoletest.As(t, app, model.Viewer)
	old := logCall(app, shopCall("refund", model.Timeout, 48*time.Hour))
	for i := range 60 {
		app.Calls.Record(shopCall(fmt.Sprintf("tool_%02d", i), model.OutcomeOK, 0))
	}
	older := fmt.Sprintf("before=%d", old+11)
	viewer.Get(
		"/calls?server=shop",
	).Want(
		http.StatusOK,
		">tool_59<",
		">tool_10<",
		"1.23 ms",
		older+"&amp;server=shop",
	).Lacks(
		">tool_09<",
	)
	viewer.Get(
		"/calls?server=shop&"+older,
	).Want(
		http.StatusOK,
		">tool_09<",
		">refund<",
		fmt.Sprintf("after=%d", old+10),
	).Lacks(
		">tool_10<",
		"Older",
	)
	viewer.Get("/calls?outcome=failed").Want(http.StatusOK, ">refund<").Lacks(">tool_59<")
	viewer.Get("/calls?outcome=failed&period=24h").Want(http.StatusOK, "Nothing matches")
	viewer.Get(
		"/calls?until="+url.QueryEscape(model.Now().Add(-time.Hour).String()),
	).Want(
		http.StatusOK,
		">refund<",
	).Lacks(
		">tool_59<",
	)
	viewer.Get(
		"/calls?since=yesterday",
	).Want(
		http.StatusUnprocessableEntity,
		"should be a time such as",
		`value="yesterday"`,
	)
	viewer.Get("/calls?since=2030-01-02&until=2030-01-01").Want(http.StatusUnprocessableEntity, "should be later")
	viewer.Get("/calls?before=x").Want(http.StatusUnprocessableEntity, "whole number")
	viewer.Get("/calls/x").Want(http.StatusNotFound)

	viewer.Send(
		http.MethodGet,
		fmt.Sprintf("/calls?server=shop&live=1&seen=%d", old+60),
		"",
		"HX-Request",
		"true",
	).Want(
		http.StatusNoContent,
	)
	fresh := viewer.Send(
		http.MethodGet,
		fmt.Sprintf("/calls?server=shop&live=1&seen=%d", old+58),
		"",
		"HX-Request",
		"true",
	).Want(
		http.StatusOK,
	)
	count := strings.Count(fresh.Body, `class="fresh"`)
	if count != 2 {
		t.Errorf("%d rows are marked as new, want 2", count)
	}
}

func TestEachRoleSeesOnlyItsPartOfTheActivity(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, registry.SaveNamespace{Name: "team"})
	elsewhere := shopCall("private_tool", model.OutcomeOK, 0)
	elsewhere.Namespace = "team"
	hidden := logCall(app, elsewhere)
	kept := shopCall("a&b", model.OutcomeOK, 0)
	kept.Arguments = "{}"
	id := logCall(app, kept)
	bare := logCall(app, shopCall("bare", model.OutcomeOK, 0))
	replay := fmt.Sprintf("/playground?replay=%d&amp;server=shop&amp;tool=a%%26b", id)

	viewer := consoletest.As(t, app, model.Viewer)
	editor := consoletest.As(t, app, model.Editor)
	for _, path := range []string{"/overview", "/calls", fmt.Sprint("/calls/", id), "/audit", "/audit?actor=cli", "/audit?subject=editor", "/calls/export?format=csv"} {
		viewer.Get(
			path,
		).Want(
			http.StatusOK,
		).Lacks(
			"replay=",
			"/calls/retention",
			`href="/backups"`,
			"private_tool",
			"account_",
		)
	}
	ofUsers := apptest.Do(app, system.ListCalls{CallFilter: model.CallFilter{Tool: "account_create_user"}}).Calls[0].ID
	app.Calls.Record(shopCall("account_create_user", model.OutcomeOK, 0))
	viewer.Get(
		"/calls?tool=account_create_user",
	).Want(
		http.StatusOK,
		"key:ci",
	).Lacks(
		fmt.Sprintf(`/calls/%d"`, ofUsers),
	)
	viewer.Get(fmt.Sprint("/calls/", ofUsers)).Want(http.StatusNotFound)
	viewer.Get(fmt.Sprint("/calls/", hidden)).Want(http.StatusNotFound)
	editor.Get("/calls").Want(http.StatusOK, replay)
	editor.Get(fmt.Sprint("/calls/", id)).Want(http.StatusOK, replay)
	editor.Get("/calls?tool=bare").Want(http.StatusOK, ">bare<").Lacks("replay=")
	editor.Get(fmt.Sprint("/calls/", bare)).Want(http.StatusOK, "were not kept").Lacks("replay=")
	kept.Tool = "registry_list_keys"
	withheld := fmt.Sprint("/calls/", logCall(app, kept))
	viewer.Get(withheld).Want(http.StatusOK, "hidden from you").Lacks("were not kept")
	editor.Get(withheld).Want(http.StatusOK, "hidden from you").Lacks("replay=")

	admin := consoletest.As(t, app, model.Administrator)
	admin.Post("/calls/retention", "days", "0", "mib", "9").Want(http.StatusUnprocessableEntity, "at least 1")
	admin.Post("/calls/retention", "days", "3", "mib", "9").LeadsTo("/calls")
	admin.Post(
		"/calls/retention",
		"days",
		"4",
		"mib",
		"9",
		"was",
		`{"days":30,"mib":512}`,
	).Want(
		http.StatusConflict,
		"someone else",
	)
	got := apptest.Do(app, system.GetCallRetention{})
	if got != (model.Retention{Days: 3, MiB: 9}) {
		t.Errorf("%+v", got)
	}
	admin.Get(
		"/audit?actor=user:administrator&operation=registry_set_call_retention",
	).Want(
		http.StatusOK,
		"30 → 3",
		"512 → 9",
	).Lacks(
		"registry_save_namespace",
	)
}

func TestExportsHoldEveryMatchAndNoFormula(t *testing.T) {
	app := apptest.Start(t)
	viewer := consoletest.As(t, app, model.Viewer)
	admin := consoletest.As(t, app, model.Administrator)
	for range 2500 {
		app.Calls.Record(shopCall("search", model.OutcomeOK, 0))
	}
	awkward := shopCall("=1+1", model.UnknownTool, 0)
	awkward.Message = `没有这个工具, "查询"`
	awkward.Arguments = "a body"
	id := logCall(app, awkward)

	reply := viewer.Get("/calls/export?format=csv&server=shop&before=5").Want(http.StatusOK, "\r\n").Lacks("a body")
	text, marked := strings.CutPrefix(reply.Body, "\uFEFF")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	apptest.Check(t, err)
	want := []string{
		fmt.Sprint(id),
		awkward.At.String(),
		"1234",
		"public",
		"shop",
		"'=1+1",
		"key:ci",
		"http",
		"unknown_tool",
		awkward.Message,
		"",
	}
	if !marked || len(rows) != 2502 || !slices.Equal(rows[1], want) || rows[2501][0] != fmt.Sprint(id-2500) {
		t.Errorf("byte order mark: %v; %d rows, starting %q", marked, len(rows), rows[1])
	}
	name := reply.Header.Get("Content-Disposition")
	if !strings.HasPrefix(name, "attachment") || !strings.HasSuffix(name, ".csv") {
		t.Error(name)
	}

	lines := slices.Collect(strings.Lines(viewer.Get("/calls/export?format=jsonl&server=shop").Body))
	var first model.Call
	apptest.Check(t, json.Unmarshal([]byte(lines[0]), &first))
	awkward.ID = id
	awkward.Arguments = ""
	if len(lines) != 2501 || first != awkward {
		t.Errorf("%d lines, starting %+v", len(lines), first)
	}

	apptest.Do(app, registry.SaveNamespace{Name: "007"})
	admin.Get(
		"/audit/export?format=csv&subject=007",
	).Want(
		http.StatusOK,
		",registry_save_namespace,'007,",
	).Lacks(
		"account_",
	)
	admin.Get("/audit/export?format=jsonl&subject=007").Want(http.StatusOK, `"subject":"007"`)
	viewer.Get("/audit/export?format=xlsx").Want(http.StatusUnprocessableEntity, "csv or jsonl")
	viewer.Get("/calls/export?format=csv&outcome=fine").Want(http.StatusUnprocessableEntity, "outcome")
}

func TestDownloadedBackupsAreWholeAndAudited(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	saved := apptest.Do(app, system.RunBackup{}).File
	for _, path := range []string{"/backups/download", "/backups/" + saved + "/download"} {
		reply := admin.Post(path)
		if !strings.HasPrefix(reply.Body, "SQLite format 3") ||
			reply.Header.Get("Content-Length") != fmt.Sprint(len(reply.Body)) {
			t.Errorf("%s gave %d, %v", path, reply.Status, reply.Header)
		}
	}
	admin.Post("/backups/..%2Fsecret.key/download").Want(http.StatusNotFound)
	trail := apptest.Do(app, system.ListAudit{AuditFilter: model.AuditFilter{Operation: "registry_download_backup"}})
	if len(trail.Entries) != 2 {
		t.Errorf("%+v", trail)
	}
	admin.Post(
		"/backups",
		"enabled",
		"true",
		"everyHours",
		"6",
		"keep",
		"0",
	).Want(
		http.StatusUnprocessableEntity,
		`aria-invalid="true"`,
		`value="6"`,
	)
}
