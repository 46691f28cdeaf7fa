package console_test

import (
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestAPersonReadsTheirOwnAndAnAdministratorOnlyCountsIt(t *testing.T) {
	app := apptest.Start(t)
	consoletest.AddUser(app, "alice", model.Member)
	app.Apply(`{namespace: shop, servers: [{uniqueKey: team, tools: [{builtin: "web_*"}],
		access: [{user: alice, scopes: [web.write]}]}]}`)
	apptest.Do(app.In("shop"), registry.CreateKey{
		ServerRef:     registry.ServerRef{Server: "team"},
		KeyDefinition: registry.KeyDefinition{User: "alice", Name: "laptop", Secret: "alice"},
	})
	write := func(tool, fields, id string) string {
		text, _ := app.CallTool("team", "alice", tool, `{"confirm":true,`+fields+`}`)
		return gjson.Get(text, id).Str
	}
	memory := write("web_add_memory", `"title":"Diet","content":"Allergic to peanuts"`, "memory_id")
	write("web_add_memory", `"title":"Editor","content":"Prefers tabs"`, "memory_id")
	chat := write("web_create_session", `"name":"Trip","first_message":"Where to?"`, "session_id")
	write("web_send_message", `"session_id":"`+chat+`","content":"Lisbon in May"`, "message_id")
	write("web_record_token_usage", `"model_name":"small","input_tokens":700`, "")

	admin := consoletest.As(t, app, model.Administrator)
	for _, path := range []string{"/memories/" + memory, "/chats/" + chat, "/me/memories/" + memory, "/me/chats/" + chat} {
		admin.Get(path + "?_ns=shop&in=shop").Want(http.StatusNotFound)
	}
	admin.Get("/calls/export?format=csv&_ns=shop&user=alice").Want(http.StatusOK, "userId", "user:alice").Lacks("cli")

	b := consoletest.NewBrowser(t, app)
	b.SignIn("alice")
	b.Inspect("me-memories", "/me/memories")
	b.Sees("Allergic to peanuts", "Prefers tabs")
	b.Open("/me/memories?q=peanut")
	b.Follow(".record-cell a")
	b.Sees("Allergic to peanuts")
	b.Open("/me/memories/" + memory + "/delete?in=shop")
	b.Submit()
	b.Sees("Deleted", "Prefers tabs")
	b.Inspect("me-chats", "/me/chats")
	b.Open("/me/chats?q=lisbon")
	b.Follow(".record-cell a")
	b.Sees("Where to?", "Lisbon in May")
	b.Inspect("me-chat", "/me/chats/"+chat+"?in=shop")

	b = consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "root", model.Administrator))
	b.Inspect("person-calls", "/calls?_ns=shop&user=alice")
	b.Inspect("person-overview", "/overview?_ns=shop&user=alice")
	b.Inspect("person-usage", "/usage?_ns=shop&user=alice")
	b.Sees("700")
	b.Inspect("user-private", "/users/alice/private")
	b.Inspect("user-delete", "/users/alice/delete")
	admin.Post("/users/alice/delete").Want(http.StatusUnprocessableEntity)
	admin.Post("/users/alice/delete", "privateData", "share").LeadsTo("/users")
	admin.Get("/memories?_ns=shop").Want(http.StatusOK, "Prefers tabs").Lacks("peanuts")
}
