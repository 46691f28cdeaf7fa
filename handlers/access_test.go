package handlers_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
)

// operationGroups is written by hand, and never derived from the operations: one that is new, or
// whose scope changes, fails the test until someone has decided here who may call it.
var operationGroups = map[string]string{
	"read data": `web_list_sessions web_get_session web_get_messages web_search_messages web_list_characters web_get_character
		web_list_world_books web_get_world_book web_list_memories web_search_memories web_list_knowledge web_search_knowledge
		web_get_knowledge web_list_ai_models web_get_active_models web_get_token_usage web_build_context
		agent_get_holdings agent_get_avatar agent_get_entry agent_match_entries agent_get_memory agent_get_model
		export_character export_world_book chat_get_transcript chat_get_message chat_fit_lore`,
	"write data": `web_create_session web_update_session web_delete_session web_send_message web_update_message web_delete_message
		web_create_character web_update_character web_delete_character web_create_world_book web_update_world_book
		web_delete_world_book web_add_world_book_entry web_update_world_book_entry web_delete_world_book_entry
		web_add_memory web_update_memory web_delete_memory web_add_knowledge web_update_knowledge web_delete_knowledge
		web_record_token_usage agent_set_avatar import_files chat_reply chat_regenerate chat_stop chat_decide`,
	"read registry": `registry_list_connections
		registry_list_namespaces registry_list_tool_specs registry_get_tool_spec registry_list_upstreams
		registry_get_upstream registry_list_servers registry_get_server registry_get_release registry_list_services
		registry_get_service registry_get_nacos registry_list_calls registry_get_call registry_call_stats
		registry_get_call_retention registry_list_audit registry_check_secrets registry_list_upstream_changes`,
	"write registry": `registry_set_override registry_remove_override
		registry_save_tool_spec registry_delete_tool_spec registry_save_upstream registry_refresh_upstream
		registry_delete_upstream registry_create_server registry_update_server registry_delete_server registry_set_server_tool
		registry_remove_server_tool registry_discard_draft registry_publish_server registry_rollback_server import_inspect_openapi`,
	"run a namespace": `web_save_ai_model web_delete_ai_model chat_test_model chat_list_endpoint_models
		registry_get_search registry_set_search
		registry_set_switch registry_list_keys registry_create_key registry_update_key registry_revoke_key registry_apply
		registry_export registry_save_service registry_delete_service registry_save_nacos registry_check_nacos
		registry_delete_nacos registry_get_oauth registry_set_oauth registry_check_oauth registry_remove_oauth
		registry_remove_switch registry_get_access registry_set_access registry_approve_upstream`,
	"sign in": `account_set_up account_sign_in account_sign_out account_change_password account_join`,
	"run the host": `registry_get_connection registry_save_connection registry_delete_connection
		account_list_users account_get_user account_create_user account_set_role account_reset_password
		account_update_user account_invite account_list_invitations account_revoke_invitation registry_explain_access
		account_get_sso account_set_sso account_check_sso account_remove_sso account_begin_sso account_finish_sso
		account_list_links account_link_user account_unlink_user
		account_count_private account_delete_private
		account_delete_user account_create_setup_link registry_save_namespace registry_delete_namespace
		registry_count_namespace
		registry_set_call_retention registry_get_backups registry_set_backup_schedule registry_run_backup
		registry_delete_backup registry_download_backup system_list_nodes`,
	"own things": `me_list_links connection_list connection_get connection_set_token connection_disconnect
		connection_begin_sign_in connection_finish_sign_in
		me_review_client me_authorize_client me_list_clients me_revoke_client
		me_list_servers me_list_keys me_create_key me_revoke_key me_list_calls
		me_count_private me_list_memories me_search_memories me_get_memory me_delete_memory me_list_sessions
		me_search_messages me_get_session me_get_messages me_delete_session`,
	"call out": `ping_backend`,
}

var (
	editorGroups    = []string{"read data", "write data", "read registry", "write registry"}
	adminKeyGroups  = append([]string{"call out", "run a namespace"}, editorGroups...)
	groupsOfCallers = map[string][]string{
		"tools.call":     {"call out"},
		"web.read":       {"read data"},
		"web.write":      {"read data", "write data"},
		"registry.read":  {"read registry"},
		"registry.write": {"read registry", "write registry"},
		"admin":          adminKeyGroups,
		"stdio":          adminKeyGroups,
		"nobody":         {},
		"visitor":        {"sign in"},
		"member":         {"own things"},
		"viewer":         {"own things", "read data", "read registry"},
		"editor":         append([]string{"own things"}, editorGroups...),
		"administrator":  append([]string{"own things", "run a namespace", "sign in", "run the host"}, editorGroups...),
	}
	keyScopes = []string{"tools.call", "web.read", "web.write", "registry.read", "registry.write", "admin"}
)

func operationsOf(groups ...string) (names []string) {
	for _, group := range groups {
		names = append(names, strings.Fields(operationGroups[group])...)
	}
	slices.Sort(names)
	return names
}

// startHome has a server that offers everything, with a key named after each scope, and another
// such server with an admin key in the namespace away. No call reaches the backend.
func startHome(t *testing.T, options apptest.Options) *apptest.App {
	app := apptest.StartWith(t, options)
	var keys string
	for _, scope := range keyScopes {
		keys += fmt.Sprintf("{name: %s, secret: %[1]s, scopes: [%[1]s]},", scope)
	}
	app.Apply(`
toolSpecs: [{name: ping_backend, inputSchema: {type: object, additionalProperties: false}}]
servers:
  - uniqueKey: home
    logBodies: true
    keys: [` + keys + `]
    tools: [{builtin: "*"}, {toolName: ping_backend, routeRule: {url: /ping, serviceName: nowhere}}]`)
	app.Apply(`{namespace: away, servers: [{uniqueKey: away, tools: [{builtin: "*"}], keys: [{name: boss, secret: foreign, scopes: [admin]}]}]}`)
	return app
}

// strayArguments pass no schema, and that is the guard's last check: whoever hears so was let in, and nothing ran.
const strayArguments = `{"confirm":true,"no_such_argument":1}`

func callParams(name, arguments string) string {
	return `{"name":"` + name + `","arguments":` + arguments + `}`
}

func outcomeOf(reply string) model.Code {
	if gjson.Get(reply, "error.code").Int() == -32602 {
		return model.UnknownTool
	} else if !gjson.Get(reply, "result.isError").Bool() && gjson.Get(reply, "result").Exists() {
		return model.OutcomeOK
	}
	return model.Code(gjson.Get(gjson.Get(reply, "result.content.0.text").Str, "error.code").Str)
}

// overStdio is a second process's worth of Catflap on the same data, for one exchange of requests.
func overStdio(t *testing.T, app *apptest.App, method string, params ...string) []string {
	other, err := handlers.Open(t.Context(), handlers.Config{
		DataDir: app.DataDir, DatabaseURL: app.DatabaseURL, Log: slog.New(slog.DiscardHandler),
	})
	apptest.Check(t, err)
	defer other.Close()
	var in, out bytes.Buffer
	for id, p := range params {
		fmt.Fprintf(&in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, p)
	}
	apptest.Check(t, other.Stdio(t.Context(), "home", &in, &out))
	replies := make([]string, len(params))
	for line := range strings.Lines(out.String()) {
		if id := gjson.Get(line, "id"); id.Exists() {
			replies[id.Int()] = line
		}
	}
	return replies
}

func TestEveryOperationAgainstEveryCaller(t *testing.T) {
	app := startHome(t, apptest.Options{})
	names := []string{"ping_backend"}
	for _, tool := range app.Ops.All() {
		names = append(names, tool.Info().Name)
	}
	wantSame(t, "the table", operationsOf(slices.Collect(maps.Keys(operationGroups))...), names)

	check := func(caller string, outcome func(at int) model.Code) {
		var admitted []string
		for at, name := range names {
			switch got := outcome(at); got {
			case model.InvalidInput:
				admitted = append(admitted, name)
			case model.PermissionDenied, model.UnknownTool:
			default:
				t.Errorf("%s gives %s %q", name, caller, got)
			}
		}
		wantSame(t, "what "+caller+" may call", admitted, operationsOf(groupsOfCallers[caller]...))
	}
	checkList := func(caller, reply string) {
		var listed []string
		for _, name := range gjson.Get(reply, "result.tools.#.name").Array() {
			listed = append(listed, name.Str)
		}
		wantSame(t, "what is listed to "+caller, listed, operationsOf(groupsOfCallers[caller]...))
	}

	calls := make([]string, len(names))
	for at, name := range names {
		calls[at] = callParams(name, strayArguments)
	}
	for _, key := range keyScopes {
		checkList(key, app.RPC("home", key, "tools/list", "").Body)
		check(key, func(at int) model.Code { return outcomeOf(app.RPC("home", key, "tools/call", calls[at]).Body) })
	}
	checkList("stdio", overStdio(t, app, "tools/list", "{}")[0])
	replies := overStdio(t, app, "tools/call", calls...)
	check("stdio", func(at int) model.Code { return outcomeOf(replies[at]) })

	people := map[string]*op.Caller{"nobody": {}, "visitor": account.Visitor()}
	for _, role := range model.Roles {
		people[string(role)] = account.CallerOf(&model.User{Name: "someone", Role: role}, "")
	}
	for name, caller := range people {
		check(name, func(at int) model.Code {
			_, err := app.Ops.Call(t.Context(), caller, names[at], []byte(strayArguments))
			return model.CodeOf(err)
		})
	}
}

func wantSame(t *testing.T, what string, got, want []string) {
	t.Helper()
	without := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(name string) bool { return slices.Contains(b, name) })
	}
	if extra, missing := without(got, want), without(want, got); len(extra)+len(missing) > 0 {
		t.Errorf("%s has %q too many, and lacks %q", what, extra, missing)
	}
}

func TestOnlyTheHostSetsACommand(t *testing.T) {
	app := startHome(t, apptest.Options{})
	const upstream = `"name":"tool","command":["catflap-no-such-program"]`
	editor := account.CallerOf(&model.User{Name: "someone", Role: model.Editor}, "")
	for name, arguments := range map[string]string{
		"registry_save_upstream": `{"confirm":true,` + upstream + `}`,
		"registry_apply":         `{"confirm":true,"upstreams":[{` + upstream + `}]}`,
		"import_files":           `{"confirm":true,"files":[{"name":"mcp.json","text":"{\"mcpServers\":{\"tool\":{\"command\":\"catflap-no-such-program\"}}}"}]}`,
	} {
		output, err := app.Ops.Call(t.Context(), editor, name, []byte(arguments))
		call := callParams(name, arguments)
		for _, reply := range []string{fmt.Sprint(output, err), app.RPC("home", "admin", "tools/call", call).Body, overStdio(t, app, "tools/call", call)[0]} {
			if !strings.Contains(reply, "administrator") && !strings.Contains(reply, "needs the admin scope") {
				t.Errorf("%s is not refused for who asks: %s", name, reply)
			}
		}
	}
	if list, _ := app.CallTool("home", "admin", "registry_list_upstreams", ""); gjson.Get(list, "total").Raw != "0" {
		t.Errorf("a command was stored: %s", list)
	}
}
