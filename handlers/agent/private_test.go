package agent_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

// privateTeam is a server on which alice has a memory and a chat of her own, whose texts all hold "zebra".
// Each key's secret is its holder's name; robot's belongs to nobody.
type privateTeam struct {
	*apptest.App
	t     *testing.T
	ids   map[string]string
	users map[string]model.User
}

func startTeam(t *testing.T) *privateTeam {
	x := &privateTeam{apptest.Start(t), t, map[string]string{}, map[string]model.User{}}
	x.Apply(`servers: [{uniqueKey: team, logBodies: true, tools: [{builtin: "web_*"}, {builtin: "agent_*"},
		{builtin: import_files}], access: [{group: eng, scopes: [web.write]}]}]`)
	x.addKey(registry.KeyDefinition{Name: "robot", Secret: "robot", Scopes: model.Scopes{model.Admin}})
	x.join("alice")
	x.join("bob")
	x.ids["card"] = x.ok("robot", "web_create_character", `{"name":"Mimi"}`).Get("character_id").Str
	x.ok("alice", "web_add_memory", `{"title":"Lunch","content":"a sandwich at noon","shared":true}`)
	x.ids["memory"] = x.ok("alice", "web_add_memory", `{"title":"zebra","content":"a sandwich for a zebra",
		"priority":"high","character_name":"Mimi","target_id":"lin"}`).Get("memory_id").Str
	x.ids["chat"] = x.ok("alice", "web_create_session", `{"name":"zebra","character_id":"$card"}`).Get("session_id").Str
	x.ids["message"] = x.ok("alice", "web_send_message",
		`{"session_id":"$chat","content":"my zebra ate a sandwich"}`).Get("message_id").Str
	return x
}

func (x *privateTeam) addKey(key registry.KeyDefinition) {
	apptest.Do(x.App, registry.CreateKey{ServerRef: registry.ServerRef{Server: "team"}, KeyDefinition: key})
}

func (x *privateTeam) join(name string) {
	x.users[name] = apptest.Do(x.App,
		account.CreateUser{Name: name, Password: "a long password", Role: model.Member, Groups: []string{"eng"}})
	x.addKey(registry.KeyDefinition{User: name, Name: name, Secret: name})
}

func (x *privateTeam) fill(tool, arguments string) string {
	arguments = os.Expand(arguments, func(name string) string { return x.ids[name] })
	if x.Ops.Find(tool).Info().ReadOnly() {
		return arguments
	}
	return `{"confirm":true,` + arguments[1:]
}

// call is over MCP, but for "admin", who is an administrator in the console.
func (x *privateTeam) call(who, tool, arguments string) string {
	if who != "admin" {
		text, _ := x.CallTool("team", who, tool, x.fill(tool, arguments))
		return text
	}
	caller := op.Local(model.DoorConsole, "")
	caller.UserID = x.users["alice"].ID // Not even her own are on the console's shared pages.
	out, err := x.Ops.Call(x.t.Context(), caller, tool, []byte(x.fill(tool, arguments)))
	if err != nil {
		return fmt.Sprintf(`{"error":{"code":%q}}`, model.CodeOf(err))
	}
	encoded, _ := out.AppendJSON(nil)
	return gjson.GetBytes(encoded, "content.0.text").Str
}

func (x *privateTeam) ok(who, tool, arguments string) gjson.Result {
	x.t.Helper()
	result := gjson.Parse(x.call(who, tool, arguments))
	if !result.Get("ok").Bool() {
		x.t.Fatalf("%s, %s: %s", who, tool, result)
	}
	return result
}

func (x *privateTeam) want(who, tool, arguments, path, want string) {
	x.t.Helper()
	result := x.call(who, tool, arguments)
	if gjson.Get(result, path).String() != want {
		x.t.Errorf("%s, %s %s: %s should be %s in %s", who, tool, arguments, path, want, result)
	}
}

func (x *privateTeam) wantNoTrace(where, text string) {
	x.t.Helper()
	for _, trace := range []string{"zebra", x.ids["memory"], x.ids["chat"], x.ids["message"]} {
		if strings.Contains(text, trace) {
			x.t.Errorf("%s shows %s: %s", where, trace, text)
		}
	}
}

const (
	ofChat    = `{"session_id":"$chat"`
	ofMessage = ofChat + `,"message_id":"$message"`
	ofMemory  = `{"memory_id":"$memory"`
)

// privateCases give the value at a path for alice and for anybody else. Without a path, others find nothing.
var privateCases = []struct{ tool, arguments, path, own, others string }{
	{"web_list_memories", `{}`, "total", "2", "1"},
	{"web_list_memories", `{"limit":1,"newest_first":true}`, "memories.0.private", "true", ""},
	{"web_list_memories", `{"include_expired":true,"limit":1}`, "total", "2", "1"},
	{"web_list_memories", `{"contains":"zeb"}`, "total", "1", "0"},
	{"web_list_memories", `{"target_id":"lin","limit":1}`, "total", "1", "0"},
	{"web_list_memories", `{"character_name":"Mimi","limit":1}`, "total", "1", "0"},
	{"web_search_memories", `{"query":"sandwich"}`, "count", "2", "1"},
	{"web_search_messages", `{"query":"sandwich"}`, "count", "1", "0"},
	{"web_list_sessions", `{}`, "total", "1", "0"},
	{"web_list_sessions", `{"archived":false}`, "total", "1", "0"},
	{"web_list_sessions", `{"character_id":"$card","limit":1}`, "total", "1", "0"},
	{"web_get_character", `{"character_id":"$card"}`, "used_by.sessions", "1", "0"},
	{"agent_get_holdings", `{}`, "[memories,sessions]", "[2,1]", "[1,0]"},
	{
		"web_build_context", `{"character_id":"$card","target_id":"lin","message":"a sandwich"}`,
		`pieces.#(kind=="memory")#|#`, "2", "1",
	},
	{tool: "web_build_context", arguments: ofChat + `}`},
	{tool: "web_search_messages", arguments: ofChat + `,"query":"sandwich"}`},
	{tool: "web_get_session", arguments: ofChat + `}`},
	{tool: "web_get_messages", arguments: ofChat + `}`},
	{tool: "agent_get_memory", arguments: ofMemory + `}`},
	{tool: "web_update_memory", arguments: ofMemory + `,"priority":"low"}`},
	{tool: "web_update_session", arguments: ofChat + `,"archived":true}`},
	{tool: "web_send_message", arguments: ofChat + `,"content":"zebra"}`},
	{tool: "web_update_message", arguments: ofMessage + `,"content":"zebra sandwich"}`},
	{tool: "web_delete_message", arguments: ofMessage + `}`},
	{tool: "web_delete_session", arguments: ofChat + `}`},
	{tool: "web_delete_memory", arguments: ofMemory + `}`},
}

func TestNoOperationShowsOrChangesAnotherPersonsOwn(t *testing.T) {
	x := startTeam(t)
	covered := map[string]bool{"web_add_memory": true, "web_create_session": true}
	for _, c := range privateCases {
		covered[c.tool] = true
		for _, who := range []string{"bob", "robot", "admin"} {
			if c.path == "" {
				x.want(who, c.tool, c.arguments, "error.code", "not_found")
				continue
			}
			x.want(who, c.tool, c.arguments, c.path, c.others)
			x.wantNoTrace(c.tool, x.call(who, c.tool, c.arguments))
		}
		if c.path == "" {
			x.ok("alice", c.tool, c.arguments)
		} else {
			x.want("alice", c.tool, c.arguments, c.path, c.own)
		}
	}
	for _, tool := range agent.Operations(nil, nil) {
		info := tool.Info()
		concerned := strings.Contains(info.Name, "memor") || strings.Contains(info.Name, "session") ||
			strings.Contains(info.Name, "message")
		if concerned && info.Scope != model.Self && !covered[info.Name] {
			t.Errorf("%s is not among privateCases", info.Name)
		}
	}
	x.want("alice", "agent_get_holdings", `{}`, "[memories,sessions]", "[1,0]")

	for _, entry := range apptest.Do(x.App, system.ListAudit{}).Entries {
		x.wantNoTrace("the audit trail", fmt.Sprint(entry))
	}
	var hers system.ListCalls
	hers.User = "alice"
	hers.Door = model.DoorHTTP
	calls := apptest.Do(x.App, hers).Calls
	if len(calls) < len(privateCases) {
		t.Fatalf("only %d of her calls were logged", len(calls))
	}
	for _, call := range calls {
		x.wantNoTrace("the call log", fmt.Sprint(apptest.Do(x.App, system.GetCall{ID: call.ID})))
	}
}

func TestAScoreDoesNotTellWhatOthersWrote(t *testing.T) {
	x := startTeam(t)
	x.ok("bob", "web_add_memory", `{"title":"one","content":"zebra"}`)
	x.ok("bob", "web_add_memory", `{"title":"two","content":"koala"}`)
	unwritten := x.ok("bob", "web_search_memories", `{"query":"koala"}`).Get("results.0.score").String()
	x.want("bob", "web_search_memories", `{"query":"zebra"}`, "results.0.score", unwritten)
}

func TestSharingAndDeletingACharacter(t *testing.T) {
	x := startTeam(t)
	x.wantNoTrace("deleting", x.ok("bob", "web_delete_character", `{"character_id":"$card"}`).Raw)
	x.want("alice", "web_get_session", ofChat+`}`, "session.[private,character_id]", `[true,""]`)
	x.want("bob", "web_update_memory", ofMemory+`,"shared":true}`, "error.code", "not_found")
	x.ok("alice", "web_update_memory", ofMemory+`,"shared":true}`)
	x.ok("alice", "web_update_session", ofChat+`,"shared":true}`)
	x.ok("alice", "web_create_session", `{"shared":true,"first_message":"zebra"}`)
	for _, who := range []string{"alice", "robot"} {
		x.want(who, "agent_get_holdings", `{}`, "[memories,sessions]", "[2,2]")
		x.want(who, "web_search_memories", `{"query":"zebra"}`, "count", "1")
		x.want(who, "web_search_messages", `{"query":"zebra"}`, "count", "2")
	}
}

func TestAnImportCannotReplaceAnotherPersonsChat(t *testing.T) {
	x := startTeam(t)
	const chat = `{"user_name":"Lin","character_name":"Rex"}` + "\n" + `{"name":"Lin","is_user":true,"mes":"okapi"}`
	files := fmt.Sprintf(`{"force":true,"files":[{"name":"chat.jsonl","text":%q}]}`, chat)
	x.ok("alice", "import_files", files)
	x.want("bob", "import_files", files, "error.code", "conflict")
	x.want("bob", "web_search_messages", `{"query":"okapi"}`, "count", "0")
	x.want("alice", "web_search_messages", `{"query":"okapi"}`, "count", "1")
}

func TestDeletingAPersonAsksWhatBecomesOfTheirOwn(t *testing.T) {
	for bequest, left := range map[account.Bequest]int{account.DeleteAll: 0, account.ShareAll: 1} {
		x := startTeam(t)
		x.ok("bob", "web_add_memory", `{"title":"his","content":"koala"}`)
		_, err := apptest.Try(x.App, account.DeleteUser{Name: "alice"})
		apptest.WantCode(t, err, model.InvalidInput, "memories: 1, chats: 1")
		apptest.Do(x.App, account.DeleteUser{Name: "alice", PrivateData: bequest})
		x.want("robot", "agent_get_holdings", `{}`, "[memories,sessions]", fmt.Sprintf("[%d,%d]", 1+left, left))
		x.want("bob", "web_search_memories", `{"query":"zebra"}`, "count", fmt.Sprint(left))
		x.want("bob", "web_search_messages", `{"query":"zebra"}`, "count", fmt.Sprint(left))

		deleted := apptest.Do(x.App, account.DeletePrivate{Name: "bob"})
		if fmt.Sprint(deleted.Total()) != "1 0" {
			t.Errorf("deleted %v", deleted)
		}
		x.want("bob", "web_search_memories", `{"query":"koala"}`, "count", "0")
		apptest.Do(x.App, account.DeleteUser{Name: "bob"})
	}
}

func TestLogsAndUsageTellTwoPeopleOfOneNameApart(t *testing.T) {
	x := startTeam(t)
	x.ok("alice", "web_record_token_usage", `{"model_name":"m","input_tokens":7}`)
	apptest.Do(x.App, account.DeleteUser{Name: "alice", PrivateData: account.DeleteAll})
	former := x.users["alice"].ID
	apptest.Do(x.App, account.CreateUser{Name: "alice", Password: "a long password", Groups: []string{"eng"}})
	x.addKey(registry.KeyDefinition{User: "alice", Name: "second", Secret: "second"})
	x.ok("second", "web_record_token_usage", `{"model_name":"m","input_tokens":30}`)

	for user, want := range map[string]string{former: "5 5 5 7", "alice": "1 1 1 30", "bob": "0 0 0 0"} {
		filter := model.LogFilter{User: user}
		got := fmt.Sprint(
			len(apptest.Do(x.App, system.ListCalls{CallFilter: model.CallFilter{LogFilter: filter}}).Calls),
			len(apptest.Do(x.App, system.ListAudit{AuditFilter: model.AuditFilter{LogFilter: filter}}).Entries),
			apptest.Do(x.App, system.CallStats{User: user}).Total.Calls,
			apptest.Do(x.App, agent.GetTokenUsage{User: user}).Total.InputTokens)
		if got != want {
			t.Errorf("calls, changes, counted calls and tokens of %s are %s, want %s", user, got, want)
		}
	}
	x.want("bob", "web_get_token_usage", `{"by_day":true}`, "days.#.input_tokens", "[37]")
	x.want("bob", "web_get_token_usage", `{"user":"alice"}`, "error.code", "permission_denied")
	x.want("second", "web_get_token_usage", `{"user":"alice"}`, "total.input_tokens", "30")
	_, err := apptest.Try(x.App, system.CallStats{User: "nobody"})
	apptest.WantCode(t, err, model.InvalidInput, "neither")
}
