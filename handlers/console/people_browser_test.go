package console_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestFromARuleAndAnInvitationToAPersonsCall(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`{namespace: shop, servers: [{uniqueKey: team, name: Team, tools: [{builtin: "web_*_memor*"}]}]}`)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Open("/servers/team/access/new?_ns=shop")
	b.Submit("name", "eng", "tools", "!*delete*", "ratePerMinute", "120")
	b.Sees("Group eng", `obody is in the group "eng"`)
	b.Open("/servers/team/access/1/edit")
	b.Screenshot("access-rule")
	b.Submit("ratePerMinute", "60")

	b.Open("/users/invitations/new")
	b.Submit("groups", "eng")
	link := strings.TrimPrefix(strings.TrimSpace(b.Text("#link code")), app.URL)
	b.Inspect("invitations", "/users/invitations")
	b.Open(link)
	b.Submit("name", "alice", "password", consoletest.Password, "repeat", consoletest.Password)
	b.Sees("Welcome, alice", app.URL+"/rnacos/mcp/team")
	b.Inspect("me", "/")
	b.Inspect("me-server", "/me/servers/team")
	b.Open("/me/keys/new")
	b.Submit("name", "laptop")
	secret := strings.TrimSpace(b.Text("#secret code"))
	app.CallTool("team", secret, "web_list_memories", "")
	app.CallTool("team", secret, "web_delete_memory", "")
	b.Inspect("me-keys", "/me/keys")
	b.Inspect("me-calls", "/me/calls")
	b.Sees("web_list_memories", "does not cover web_delete_memory")
	b.Open("/me/servers/nekobot")
	b.Sees("ot found")

	b.Click("#user-menu summary")
	b.Follow("#user-menu button")
	b.SignIn("admin")
	b.Open("/me/calls")
	b.Sees("No calls yet")
	b.Inspect("access", "/servers/team/access?user=alice&_ns=shop")
	b.Sees("ule 1 denies it with !*delete*", "ule 1 allows it")
	b.Open("/servers/team/access/1/delete")
	b.Submit()
	b.Sees("No person may use this server yet")
}
