package console_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestARollbacksEntryShowsWhatTheRollbackChanged(t *testing.T) {
	app, admin := startOrders(t)
	post := func(path string, pairs ...string) { admin.Post(path, pairs...).Want(http.StatusSeeOther) }
	post("/servers/orders/builtin", "builtin", "web_*")
	post("/servers/orders/publish")
	post("/servers/orders/tools/remove?entry=find")
	post("/servers/orders/publish")
	post("/tool-specs/delete?group=imported&name=find")
	post("/servers/orders/releases/2/rollback")

	const difference = "/servers/orders/releases/2?from=3"
	admin.Get("/audit?operation=registry_rollback_server").Want(http.StatusOK, difference)
	admin.Get(difference).Want(http.StatusOK, "toolName: find").Lacks("web_*")
	restored := trailOf(app, "find")[0]
	if restored.Kind != model.AuditSpec || restored.Operation != "registry_rollback_server" {
		t.Errorf("the last entry of the restored spec is %+v", restored)
	}
}

func TestNothingLeadsToAReleaseThatIsNoLongerKept(t *testing.T) {
	app, admin := startOrders(t)
	for range 5 {
		for _, edit := range []string{"builtin", "tools/remove?entry=web_*"} {
			admin.Post("/servers/orders/"+edit, "builtin", "web_*").Want(http.StatusSeeOther)
			admin.Post("/servers/orders/publish").Want(http.StatusSeeOther)
		}
	}
	admin.Get("/audit").Want(http.StatusOK, "/releases/2?", "/releases/11?").Lacks(`/releases/1"`)
	admin.Get("/servers/orders/releases/2").Want(http.StatusOK, "Release 1, which this one replaced, is no longer kept")
	admin.Get("/servers/orders/releases/3").Want(http.StatusOK).Lacks("no longer kept")
	operate(t, app, "registry_delete_server", `{"server":"orders"}`)
	admin.Get("/audit").Want(http.StatusOK).Lacks("/releases/")
}

func TestADeletedRecordIsMarkedAndNotLinked(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	operate(t, app, "web_create_character", `{"name":"Luna"}`)
	id := trailOf(app, "Luna")[0].Subject
	admin.Get("/audit").Want(http.StatusOK, "/characters/"+id)
	operate(t, app, "web_delete_character", `{"character_id":"`+id+`"}`)
	admin.Get("/audit").Want(http.StatusOK).Lacks("/characters/"+id, "character_id")
	last := trailOf(app, "Luna")[0]
	if last.Action != model.AuditDeleted {
		t.Errorf("the deletion is %+v", last)
	}
}

func TestADeletedSpecIsNotLinked(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	operate(t, app, "registry_save_tool_spec", `{"name":"find","description":"Finds."}`)
	operate(t, app, "registry_save_tool_spec", `{"name":"find","description":"Finds orders."}`)
	admin.Get("/audit").Want(http.StatusOK, "/tool-specs/view")
	operate(t, app, "registry_delete_tool_spec", `{"name":"find"}`)
	admin.Get("/audit").Want(http.StatusOK).Lacks("/tool-specs/view")
}

func TestAMessagesEntryLeadsToItsChat(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	operate(t, app, "web_create_session", `{"name":"Talk"}`)
	id := apptest.Do(app, agent.ListSessions{}).Sessions[0].ID
	operate(t, app, "web_send_message", `{"session_id":"`+id+`","content":"Hi"}`)
	admin.Get("/audit?operation=web_send_message").Want(http.StatusOK, "/chats/"+id)
	operate(t, app, "web_delete_session", `{"session_id":"`+id+`"}`)
	admin.Get("/audit").Want(http.StatusOK).Lacks("/chats/" + id)
}

func TestASignInIsFiledUnderItsUser(t *testing.T) {
	app := apptest.Start(t)
	consoletest.AddUser(app, "vera", model.Viewer)
	vera := consoletest.NewClient(t, app)
	vera.Post("/sign-in", "name", "vera", "password", consoletest.Password).Want(http.StatusSeeOther)
	vera.Post("/sign-out").Want(http.StatusSeeOther)
	consoletest.As(t, app, model.Administrator).Get("/audit?user=vera").
		Want(http.StatusOK, ">account_sign_in<", ">account_sign_out<", "user:vera").Lacks("Fields:", ">visitor<")
}

func TestARefusedConnectionIsToldInChinese(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`{toolSpecs: [{name: find}], servers: [{uniqueKey: shop, keys: [{name: k, secret: k}],
		tools: [{toolName: find, routeRule: {url: "` + stoppedAPI(t) + `"}}]}]}`)
	app.CallTool("shop", "k", "find", "")
	consoletest.As(t, app, model.Viewer).Send(http.MethodGet, "/calls", "", "Accept-Language", "zh-CN").
		Want(http.StatusOK, "连接被拒绝").Lacks("connection refused")
}

func stoppedAPI(t *testing.T) string {
	t.Helper()
	api := httptest.NewServer(http.NotFoundHandler())
	api.Close()
	return api.URL
}
