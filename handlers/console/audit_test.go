package console_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

const auditedShop = `toolSpecs: [{name: refund, description: Refunds.}]
servers:
  - uniqueKey: shop
    keys: [{name: ci, secret: the-keys-secret, scopes: [admin]}]
    tools:
      - toolName: refund
        routeRule: {url: "http://shop.invalid/v1/hook77", timeout: 5s, additionHeaders: {X-Key: the-headers-secret}}`

func operate(t *testing.T, app *apptest.App, name, arguments string) {
	t.Helper()
	_, err := app.Ops.Call(t.Context(), app.Admin, name, jsontext.Value(arguments))
	apptest.Check(t, err)
}

func trailOf(app *apptest.App, subject string) []model.AuditEntry {
	return apptest.Do(app, system.ListAudit{AuditFilter: model.AuditFilter{Subject: subject}}).Entries
}

func editRefund(t *testing.T, app *apptest.App, route string) {
	t.Helper()
	operate(t, app, registry.SetServerTool{}.Spec().Name,
		`{"server":"shop","toolName":"refund","routeRule":{"additionHeaders":{"X-Key":"********"},`+route+`}}`)
}

func TestTheTrailFilesEachChangeUnderItsNameWithBeforeAndAfter(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(auditedShop)
	editRefund(t, app, `"url":"http://shop.invalid/v1/hook77","timeout":"9s"`)
	editRefund(t, app, `"url":"http://shop.invalid/v2/hook77","timeout":"9s"`)
	operate(t, app, "registry_publish_server", `{"server":"shop"}`)
	operate(t, app, "registry_set_switch", `{"server":"shop","tool":"refund","enabled":false}`)
	operate(t, app, "registry_set_switch", `{"server":"shop","tool":"refund","enabled":true}`)
	operate(t, app, "registry_save_tool_spec", `{"name":"refund","description":"Pays back."}`)

	var got []string
	for _, entry := range slices.Backward(trailOf(app, "refund")) {
		if entry.Action == model.AuditCreated {
			entry.Changes = nil
		}
		got = append(got, fmt.Sprint(entry.Kind, " ", entry.Action, " ", entry.Changes))
	}
	want := []string{
		"spec created []",
		"tool created []",
		"tool changed [timeout: 5s → 9s]",
		"tool changed [url: http://shop.invalid/v1/hook77 → http://shop.invalid/v2/hook77]",
		"switch changed [enabled:  → false]",
		"switch changed [enabled: false →]",
		"spec changed [description: Refunds. → Pays back. version: 1 → 2]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the trail of refund is\n%s", strings.Join(got, "\n"))
	}

	admin := consoletest.As(t, app, model.Administrator)
	viewer := consoletest.As(t, app, model.Viewer)
	for _, filter := range []string{"server=shop", "subject=shop"} {
		admin.Get("/audit?"+filter).Want(http.StatusOK, "5s → 9s", "v2/hook77", ">ci<", "/servers/shop/releases/2").
			Lacks("the-keys-secret", "the-headers-secret")
		viewer.Get("/audit?"+filter).Want(http.StatusOK, "5s → 9s", "(default) → false").Lacks("hook77")
	}
	admin.Get("/audit?subject=refund").Want(http.StatusOK, "group=DEFAULT_GROUP&amp;name=refund&amp;version=2")
	admin.Get("/audit/export?format=csv&subject=refund").Want(http.StatusOK, "timeout: 5s → 9s")

	editRefund(t, app, `"url":"http://shop.invalid/v2/hook77","urlSecrets":["hook77"]`)
	admin.Get("/audit/export?format=jsonl").Want(http.StatusOK, "v2/********", `"9s"`).Lacks("hook77")
}

func TestTheTrailNamesRecordsAndForgetsADeletedTitle(t *testing.T) {
	app := apptest.Start(t)
	operate(t, app, "web_create_character", `{"name":"Luna","description":"first words"}`)
	id := trailOf(app, "Luna")[0].Subject
	operate(t, app, "web_update_character", `{"character_id":"`+id+`","name":"Luna","description":"other words"}`)
	operate(t, app, "web_delete_character", `{"character_id":"`+id+`"}`)
	luna := trailOf(app, "Luna")
	if len(luna) != 3 || luna[1].Fields != "description" || strings.Contains(fmt.Sprint(luna), "words") {
		t.Errorf("%+v", luna)
	}

	operate(t, app, "web_add_memory", `{"title":"Allergy","content":"walnuts"}`)
	id = trailOf(app, "Allergy")[0].Subject
	admin := consoletest.As(t, app, model.Administrator)
	admin.Get("/audit").Want(http.StatusOK, ">Allergy<", "/memories/"+id).Lacks("walnuts")
	app.Apply(`servers: [{uniqueKey: s, keys: [{name: k, secret: k, scopes: [registry.read]}], tools: [{builtin: "*"}]}]`)
	text, _ := app.CallTool("s", "k", "registry_list_audit", "")
	if !strings.Contains(text, id) || strings.Contains(text, "Allergy") {
		t.Errorf("a key that may not read memories gets %s", text)
	}
	operate(t, app, "web_delete_memory", `{"memory_id":"`+id+`"}`)
	admin.Get("/audit").Want(http.StatusOK, id).Lacks("Allergy")
}

func TestHostEventsAreInEveryNamespacesTrail(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, registry.SaveNamespace{Name: "team"})
	consoletest.AddUser(app.In("team"), "newcomer", model.Administrator)
	for _, name := range []string{"newcomer", "a-mistyped-password"} {
		consoletest.NewClient(t, app).Post("/sign-in", "name", name, "password", "wrong")
	}
	admin := consoletest.As(t, app, model.Administrator)
	viewer := consoletest.As(t, app, model.Viewer)
	for _, path := range []string{"/audit", "/audit?_ns=team"} {
		admin.Get(path).Want(http.StatusOK, ">newcomer<", "account_sign_in_failed", "visitor:127.0.0.1", "(unknown)").
			Lacks("a-mistyped-password", "argon")
		viewer.Get(path).Want(http.StatusOK).Lacks("newcomer", "127.0.0.1<")
	}
}
