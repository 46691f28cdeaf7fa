package agent_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent/agenttest"
	"github.com/catflap/catflap/handlers/apptest"
)

// offer publishes the web_* tools in a namespace, as a server of the same name with the keys
// "admin-key" and "scoped-key".
func offer(app *apptest.App, namespace string, scope model.Scope) {
	app.Apply(fmt.Sprintf(`{namespace: %s, servers: [{uniqueKey: %[1]s, tools: [{builtin: "web_*"}],
		keys: [{name: admin, secret: admin-key, scopes: [admin]}, {name: scoped, secret: scoped-key, scopes: [%s]}]}]}`,
		namespace, scope))
}

func wantRefusal(t *testing.T, app *apptest.App, server, key, tool, arguments string, code model.Code) {
	t.Helper()
	text, isError := app.CallTool(server, key, tool, arguments)
	if !isError || !strings.HasPrefix(text, `{"ok":false,"error":{"code":"`+string(code)+`","message":"`) {
		t.Errorf("%s %s: got %s, want %s", tool, arguments, text, code)
	}
}

// needsOwnRecord matches the arguments that name a record. A memory's target is only a label.
var needsOwnRecord = regexp.MustCompile(`"(session|character|book|memory|doc|model)_ids?":"\$`)

func TestEveryToolAgainstEveryScopeConfirmAndNamespace(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	for _, tool := range app.Ops.All() {
		name := tool.Info().Name
		if strings.HasPrefix(name, "web_") && !slices.ContainsFunc(agenttest.Tour, func(s agenttest.Step) bool {
			return s.Tool == name
		}) {
			t.Errorf("add %s to agenttest.Tour", name)
		}
	}
	for _, scope := range model.KeyScopes {
		ours := "ours-" + string(scope)
		theirs := "theirs-" + string(scope)
		ids := agenttest.IDs{}
		offer(app, ours, scope)
		offer(app, theirs, scope)
		var written []string
		for _, step := range agenttest.Tour {
			allowed := scope == model.Admin || scope == model.WebRead && !step.Writes() ||
				scope == model.WebWrite && !strings.HasSuffix(step.Tool, "_ai_model")
			confirmed := ids.Arguments(step, true)
			unconfirmed := ids.Arguments(step, false)
			key := "scoped-key"
			switch {
			case !allowed:
				wantRefusal(t, app, ours, key, step.Tool, unconfirmed, model.PermissionDenied)
				wantRefusal(t, app, ours, key, step.Tool, confirmed, model.PermissionDenied)
				key = "admin-key"
			case step.Writes():
				wantRefusal(t, app, ours, key, step.Tool, unconfirmed, model.ConfirmationRequired)
				wantRefusal(t, app, ours, key, step.Tool, `{"misspelt":1,"confirm":false}`, model.ConfirmationRequired)
				fallthrough
			default:
				wantRefusal(t, app, ours, key, step.Tool, strings.Replace(`{"misspelt":1,`+confirmed[1:], ",}", "}", 1),
					model.InvalidInput)
			}

			if needsOwnRecord.MatchString(step.Arguments) {
				wantRefusal(t, app, theirs, key, step.Tool, confirmed, model.NotFound)
			} else {
				text, isError := app.CallTool(theirs, key, step.Tool, confirmed)
				for _, id := range ids {
					if isError || strings.Contains(text, id) {
						t.Errorf("%s in another namespace: %s", step.Tool, text)
					}
				}
			}

			text, _ := app.CallTool(ours, key, step.Tool, confirmed)
			ids.Check(t, step, text)
			if step.Writes() {
				written = append(written, step.Tool)
			}
		}
		audited := auditedTools(t, app, ours)
		if !slices.Equal(audited, written) {
			t.Errorf("the audit trail has\n%v, want\n%v", audited, written)
		}
	}
}

func auditedTools(t *testing.T, app *apptest.App, namespace string) (tools []string) {
	apptest.Check(t, app.Store.Read(t.Context(), func(tx *db.Tx) error {
		filter := model.AuditFilter{LogFilter: model.LogFilter{Server: namespace, Door: model.DoorHTTP}}
		entries, _, err := tx.AuditEntries(namespace, filter, model.Cursor{Limit: 200})
		for _, entry := range slices.Backward(entries) {
			tools = append(tools, entry.Operation)
			if entry.Subject == "" || strings.Contains(fmt.Sprint(entry), "sk-secret") {
				t.Errorf("audit entry %+v", entry)
			}
		}
		return err
	}))
	return tools
}

func TestSwitchesAndFailedSaves(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	offer(app, "team", model.WebRead)
	call(t, app.In("team"), "registry_set_switch", `{"server":"team","tool":"web_add_memory","enabled":false}`, `{}`)
	call(t, app.In("team"), "registry_set_switch", `{"server":"team","tool":"web_create_session","needsConfirm":false}`,
		`{}`)
	wantRefusal(t, app, "team", "scoped-key", "web_add_memory", `{}`, model.PermissionDenied)
	wantRefusal(t, app, "team", "admin-key", "web_add_memory", `{}`, model.ToolDisabled)
	if text, isError := app.CallTool("team", "admin-key", "web_create_session", `{}`); isError {
		t.Errorf("with confirm switched off: %s", text)
	}

	restore := breakWrites(t, app, "search_pending")
	wantRefusal(t, app, "team", "admin-key", "web_add_knowledge", `{"title":"t","content":"c","confirm":true}`,
		model.SaveFailed)
	restore()
	call(t, app.In("team"), "web_list_knowledge", `{}`, `{"count":0,"total":0}`)
}
