package system_test

import (
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/system"
)

func keyWith(scopes ...model.Scope) *op.Caller {
	return &op.Caller{Actor: "key:k", Door: model.DoorHTTP, Server: "s", Scopes: scopes}
}

func TestBodiesNeedTheRightToReadAgentData(t *testing.T) {
	app := apptest.Start(t)
	app.Calls.Record(model.Call{
		At: model.Now(), Tool: "t", Outcome: model.BackendError, Message: "HTTP 500\nprivate",
		Arguments: `{"a":"private"}`, Result: "private",
	})
	page := apptest.Do(app, system.ListCalls{CallFilter: model.CallFilter{Tool: "t"}})
	if len(page.Calls) != 1 || page.Calls[0].Message != "HTTP 500" || page.Calls[0].Arguments != "" {
		t.Fatalf("%+v", page)
	}
	get := system.GetCall{ID: page.Calls[0].ID}

	plain, err := op.Do(t.Context(), app.Ops, keyWith(model.RegistryRead), get)
	if err != nil || !plain.BodiesWithheld || plain.Call.Message != "HTTP 500" || plain.Call.Arguments+plain.Call.Result != "" {
		t.Errorf("with registry.read: %+v, %v", plain, err)
	}
	full, err := op.Do(t.Context(), app.Ops, keyWith(model.RegistryRead, model.WebRead), get)
	if err != nil || full.BodiesWithheld || full.Call.Result != "private" || full.Call.Message != "HTTP 500\nprivate" {
		t.Errorf("with web.read too: %+v, %v", full, err)
	}
	_, err = op.Do(t.Context(), app.Ops, keyWith(model.WebRead), get)
	apptest.WantCode(t, err, model.PermissionDenied, "registry.read")
	_, err = apptest.Try(app.In("team"), get)
	apptest.WantCode(t, err, model.NotFound, "call")
}

func TestCallStats(t *testing.T) {
	app := apptest.Start(t)
	hour := model.Now().Truncate(time.Hour).Add(-2 * time.Hour)
	record := func(n int, after time.Duration, tool string, outcome model.Code, micros int64) {
		for range n {
			app.Calls.Record(model.Call{At: hour.Add(after), Server: "s", Tool: tool, Outcome: outcome, Micros: micros})
		}
	}
	record(90, 0, "fast", model.OutcomeOK, 600)
	record(8, 2*time.Minute, "slow", model.OutcomeOK, 2e6)
	record(2, 2*time.Minute+time.Second, "slow", model.Timeout, 2e6)
	app.Calls.Record(model.Call{At: hour, Namespace: "team", Server: "s", Tool: "fast"})

	stats := apptest.Do(app, system.CallStats{
		Period: model.Period{Since: hour, Until: hour.Add(150 * time.Second)},
	})
	want := system.Figures{
		Calls: 100, Errors: 2, MeanMicros: 200540, P50Micros: 592, P95Micros: 1998848, P99Micros: 1998848,
	}
	if stats.Total != want || stats.Step != model.Duration(time.Minute) || len(stats.Series) != 3 ||
		stats.Series[0].Calls != 90 || stats.Series[1] != (system.Point{At: hour.Add(time.Minute)}) ||
		stats.Series[2].Errors != 2 {
		t.Errorf("%+v", stats)
	}
	if len(stats.Busiest) != 2 || stats.Busiest[0].Tool != "fast" || len(stats.Failing) != 1 ||
		stats.Failing[0].Tool != "slow" {
		t.Errorf("busiest %+v, failing %+v", stats.Busiest, stats.Failing)
	}

	for since, step := range map[model.Time]time.Duration{
		0: time.Hour, hour.Add(-30 * 24 * time.Hour): 24 * time.Hour,
	} {
		stats := apptest.Do(app, system.CallStats{Server: "s", Top: 1, Period: model.Period{Since: since}})
		if stats.Total != want || stats.Step != model.Duration(step) || len(stats.Busiest) != 1 {
			t.Errorf("since %v: %+v by %v", since, stats.Total, stats.Step)
		}
	}
}

func TestAuditTrail(t *testing.T) {
	app := apptest.Start(t)
	for days := range int64(5) {
		apptest.Do(app, system.SetCallRetention{Retention: model.Retention{Days: days + 1}})
	}
	kept := apptest.Do(app, system.SetCallRetention{})
	if kept != (model.Retention{Days: 5, MiB: 512}) {
		t.Errorf("retention: %+v", kept)
	}
	list := system.ListAudit{
		AuditFilter: model.AuditFilter{Operation: "registry_set_call_retention"}, Cursor: model.Cursor{Limit: 3},
	}
	first := apptest.Do(app, list)
	list.Before = first.Older
	second := apptest.Do(app, list)
	if len(first.Entries) != 3 || first.Newer != 0 || len(second.Entries) != 2 || second.Older != 0 ||
		second.Newer != second.Entries[0].ID || first.Entries[0].Actor != "cli" || first.Entries[0].Fields != "days" {
		t.Errorf("%+v\n%+v", first, second)
	}
	other := apptest.Do(app.In("team"), system.ListAudit{})
	if len(other.Entries) != 5 {
		t.Errorf("of the installation's changes, another namespace sees %+v", other)
	}
	_, err := op.Do(t.Context(), app.Ops, keyWith(model.Admin), system.SetCallRetention{})
	apptest.WantCode(t, err, model.PermissionDenied, "host")
}

func TestBadFiltersAreNamed(t *testing.T) {
	app := apptest.Start(t)
	for call, field := range map[string]string{
		`registry_list_calls {"outcome":"bad"}`:                           "outcome",
		`registry_list_calls {"since":"yesterday"}`:                       "since",
		`registry_list_calls {"limit":1001}`:                              "limit",
		`registry_list_audit {"since":"2030-01-02","until":"2030-01-01"}`: "until",
		`registry_call_stats {"since":"2001-01-01"}`:                      "since",
	} {
		name, arguments, _ := strings.Cut(call, " ")
		_, err := app.Ops.Call(t.Context(), app.Admin, name, jsontext.Value(arguments))
		apptest.WantCode(t, err, model.InvalidInput, field)
	}
}

func TestBodiesOfAnAdministratorsToolNeedThatScope(t *testing.T) {
	app := apptest.Start(t)
	// All but the first may be called with fewer scopes, and then show less.
	for _, tool := range []string{"registry_list_keys", "registry_get_upstream", "registry_get_call", "registry_list_audit"} {
		app.Calls.Record(model.Call{At: model.Now(), Server: tool, Tool: tool, Outcome: model.OutcomeOK, Result: "private"})
		var list system.ListCalls
		list.Server = tool
		get := system.GetCall{ID: apptest.Do(app, list).Calls[0].ID}
		for want, caller := range map[string]*op.Caller{
			"": keyWith(model.Editor.Scopes()...), "private": keyWith(model.Admin),
		} {
			got, err := op.Do(t.Context(), app.Ops, caller, get)
			if err != nil || got.Call.Result != want {
				t.Errorf("%v reads %+v, %v", caller.Scopes, got, err)
			}
		}
	}
}
