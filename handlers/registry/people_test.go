package registry_test

import (
	"bufio"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const teamFile = `
servers:
  - uniqueKey: team
    tools: [{builtin: web_list_memories}, {builtin: web_add_memory}, {builtin: web_delete_memory}]
    access:
      - {group: eng, scopes: [web.write], tools: ["!*delete*"], ratePerMinute: 3}
      - {group: ops, scopes: [web.write]}
      - {user: carol, scopes: [web.write], readOnly: true}`

var team = registry.ServerRef{Server: "team"}

func startTeam(t *testing.T) *apptest.App {
	app := apptest.Start(t)
	app.Apply(teamFile)
	return app
}

// addMember gives the new user a personal key, whose secret is their name.
func addMember(app *apptest.App, name string, groups ...string) model.User {
	user := apptest.Do(app, account.CreateUser{Name: name, Password: "a long password", Role: model.Member, Groups: groups})
	apptest.Do(app, personalKey(registry.KeyDefinition{User: name, Name: "laptop", Secret: name}))
	return user
}

func personalKey(key registry.KeyDefinition) registry.CreateKey {
	return registry.CreateKey{ServerRef: team, KeyDefinition: key}
}

// wantTeamTools takes the tools by their verbs, or "refused".
func wantTeamTools(t *testing.T, app *apptest.App, secret, want string) {
	t.Helper()
	reply := app.RPC("team", secret, "tools/list", "")
	var verbs []string
	for _, name := range gjson.Get(reply.Body, "result.tools.#.name").Array() {
		verbs = append(verbs, strings.Split(name.Str, "_")[1])
	}
	if reply.Status != http.StatusOK {
		verbs = []string{"refused"}
	}
	if strings.Join(verbs, " ") != want {
		t.Errorf("%s gets %q, want %q", secret, verbs, want)
	}
}

func TestRulesAddUpAndADenialWins(t *testing.T) {
	app := startTeam(t)
	addMember(app, "alice", "Eng", "ops")
	addMember(app, "bob", "ops")
	addMember(app, "carol")
	for name, want := range map[string]string{"alice": "list add", "bob": "list add delete", "carol": "list"} {
		wantTeamTools(t, app, name, want)
		for _, verdict := range apptest.Do(app, registry.ExplainAccess{ServerRef: team, User: name}).Tools {
			text, _ := app.CallTool("team", name, verdict.Tool, "")
			if verdict.Allowed == strings.Contains(text, "permission_denied") {
				t.Errorf("%s is told %+v, but the call gives %s", name, verdict, text)
			}
		}
	}

	apptest.Do(app, personalKey(registry.KeyDefinition{
		User: "carol", Name: "wide", Secret: "wide", Scopes: model.Scopes{model.Admin}, Tools: model.Globs{"*"},
	}))
	wantTeamTools(t, app, "wide", "list")
	apptest.Do(app, personalKey(registry.KeyDefinition{User: "bob", Name: "narrow", Secret: "narrow", ReadOnly: true}))
	wantTeamTools(t, app, "narrow", "list")

	apptest.Do(app, account.CreateUser{Name: "root", Password: "a long password", Role: model.Administrator})
	_, err := apptest.Try(app, personalKey(registry.KeyDefinition{User: "root", Name: "laptop"}))
	apptest.WantCode(t, err, model.InvalidInput, "no access rule covers them")
}

func TestAPassIsAdmittedAsItsPerson(t *testing.T) {
	app := startTeam(t)
	alice := addMember(app, "alice", "eng")
	bob := addMember(app, "bob", "eng")
	pass := &catalog.Pass{UserID: alice.ID, Client: "one"}
	server := app.Catalog.Server("team")
	key := server.Admit(pass)
	caller := key.Caller(model.DoorHTTP)
	if caller.Principal != model.PersonPrincipal(alice.ID) || caller.UserID != alice.ID || caller.Actor != "user:alice" {
		t.Errorf("the caller is %+v", caller)
	}
	if &key.Tools()[0] != &server.Admit(&catalog.Pass{UserID: bob.ID}).Tools()[0] {
		t.Error("equal rights do not share a list")
	}
	if key.ID == server.Admit(&catalog.Pass{UserID: alice.ID, Client: "two"}).ID {
		t.Error("two clients share their sessions")
	}
	if len(server.Admit(&catalog.Pass{UserID: alice.ID, Scopes: model.Scopes{model.WebRead}}).Callable()) != 1 {
		t.Error("a pass's scopes do not narrow")
	}
	for what, refused := range map[string]*catalog.Pass{
		"unknown":     {UserID: "nobody"},
		"expired":     {UserID: alice.ID, ExpiresAt: model.Now()},
		"scopeless":   {UserID: alice.ID, Scopes: model.Scopes{}},
		"other-scope": {UserID: alice.ID, Scopes: model.Scopes{model.RegistryRead}},
		"revoked":     {UserID: alice.ID, Valid: func(*catalog.LiveServer) bool { return false }},
	} {
		if server.Admit(refused) != nil {
			t.Errorf("the %s pass is admitted", what)
		}
	}
	apptest.Do(app, account.UpdateUser{Name: "alice", Disabled: new(true)})
	if app.Catalog.Server("team").Recheck(key.Grant) != nil {
		t.Error("a disabled person's pass holds")
	}
}

func TestAPersonHasOneRateLimit(t *testing.T) {
	app := startTeam(t)
	addMember(app, "alice", "eng")
	for i, secret := range []string{"one", "two", "three", "four"} {
		apptest.Do(app, personalKey(registry.KeyDefinition{User: "alice", Name: secret, Secret: secret}))
		text, _ := app.CallTool("team", secret, "web_list_memories", "")
		if strings.Contains(text, "rate_limited") != (i == 3) {
			t.Errorf("call %d gives %s", i+1, text)
		}
	}
	addMember(app, "bob", "eng")
	text, failed := app.CallTool("team", "bob", "web_list_memories", "")
	if failed {
		t.Errorf("another person gets %s", text)
	}
}

// streamLines yields the lines of a key's stream, and closes when it ends.
func streamLines(t *testing.T, app *apptest.App, secret string) <-chan string {
	session := app.RPC("team", secret, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{}}`)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, app.URL+"/rnacos/mcp/team/"+secret, nil)
	apptest.Check(t, err)
	request.Header.Set("Accept", "text/event-stream")
	request.Header.Set("Mcp-Session-Id", session.Header.Get("Mcp-Session-Id"))
	response, err := http.DefaultClient.Do(request)
	apptest.Check(t, err)
	t.Cleanup(func() { response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		t.Fatalf("the stream gives %s", response.Status)
	}
	lines := make(chan string, 100)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(response.Body); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}

// awaitLine waits for a line with the text, or for the end of the stream if that is empty.
func awaitLine(t *testing.T, lines <-chan string, text string) {
	t.Helper()
	deadline := time.After(5 * time.Second) // Well short of a keep-alive, which would look again anyway.
	for {
		select {
		case line, open := <-lines:
			if !open && text != "" {
				t.Fatalf("the stream ended before %s", text)
			}
			if !open || (text != "" && strings.Contains(line, text)) {
				return
			}
		case <-deadline:
			t.Fatalf("the stream did not give %q", text)
		}
	}
}

func TestChangesReachAnotherNodesStreams(t *testing.T) {
	app := startTeam(t)
	addMember(app, "alice", "eng")
	addMember(app, "bob", "ops")
	addMember(app, "carol")
	other := apptest.StartWith(t, apptest.Options{DataDir: app.DataDir})
	alice := streamLines(t, other, "alice")
	bob := streamLines(t, other, "bob")
	carol := streamLines(t, other, "carol")

	apptest.Do(app, account.UpdateUser{Name: "alice", Join: []string{"ops"}, Leave: []string{"eng"}})
	awaitLine(t, alice, "tools/list_changed")
	wantTeamTools(t, other, "alice", "list add delete")

	apptest.Do(app, account.UpdateUser{Name: "alice", Disabled: new(true)})
	awaitLine(t, alice, "")
	wantTeamTools(t, other, "alice", "refused")
	apptest.Do(app, account.UpdateUser{Name: "alice", Disabled: new(false)})
	wantTeamTools(t, app, "alice", "list add delete")

	apptest.Do(app, account.DeleteUser{Name: "carol"})
	awaitLine(t, carol, "")
	namesake := apptest.Do(app, account.CreateUser{Name: "carol", Password: "a long password"})
	wantTeamTools(t, app, "carol", "refused")
	if app.Catalog.Server("team").Admit(&catalog.Pass{UserID: namesake.ID}) != nil {
		t.Error("a new user inherits the rules of a deleted one")
	}

	apptest.Do(app, registry.SetAccess{ServerRef: team, Access: model.AccessRules{}})
	awaitLine(t, bob, "")
}

func TestNobodyRaisesTheirRightsOrActsAsAnother(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`servers: [{uniqueKey: team, tools: [{builtin: "registry_*"}], access: [{everyone: true, scopes: [admin]}],
  keys: [{name: boss, secret: boss, scopes: [admin]}]}]`)
	addMember(app, "alice")
	for _, attempt := range [][3]string{
		{"alice", "registry_set_access", `"server":"team","access":[{"user":"alice"}]`},
		{"alice", "registry_create_key", `"server":"team","name":"more","user":"alice"`},
		{"boss", "registry_create_key", `"server":"team","name":"more","user":"alice"`},
		{"boss", "registry_apply", `"force":true,"servers":[{"uniqueKey":"b","keys":[{"name":"k","secret":"k","user":"alice"}]}]`},
		{"alice", "registry_apply", `"servers":[{"uniqueKey":"b","access":[{"user":"alice"}]}]`},
	} {
		text, _ := app.CallTool("team", attempt[0], attempt[1], `{"confirm":true,`+attempt[2]+`}`)
		if !strings.Contains(text, "permission_denied") {
			t.Errorf("%v gives %s", attempt, text)
		}
	}

	bob := addMember(app, "bob")
	alices := apptest.Do(app, registry.ListKeys{ServerRef: team}).Keys[1]
	_, err := op.Do(t.Context(), app.Ops, account.CallerOf(&bob, ""), registry.RevokeOwnKey{ID: alices.ID})
	apptest.WantCode(t, err, model.NotFound, "key")
	if apptest.Do(app, registry.RevokeKey{KeyRef: registry.KeyRef{Server: "team", Key: "alice/laptop"}}).Key.ID != alices.ID {
		t.Error("a label revokes another person's key")
	}
}

func TestAccessInTheFile(t *testing.T) {
	app := startTeam(t)
	addMember(app, "alice", "eng")
	exported := apptest.Do(app, apply.Export{}).Config
	exported.Servers = exported.Servers[len(exported.Servers)-1:]
	if len(exported.Servers[0].Access) != 3 || len(exported.Servers[0].Keys) != 0 {
		t.Fatalf("the export has %+v", exported.Servers[0])
	}
	for _, change := range apptest.Do(app, apply.Apply{Config: exported}).Changes {
		if change.Action != registry.Unchanged {
			t.Errorf("applying the export gives %+v", change)
		}
	}
	app.Apply(teamFile + "\n    keys: [{name: laptop, secret: shared}, {name: phone, secret: phone, user: Alice}]")
	wantTeamTools(t, app, "alice", "list add")
	wantTeamTools(t, app, "phone", "list add")

	for rule, text := range map[string]string{
		`{readOnly: true}`: "exactly one", `{user: a, group: b}`: "exactly one", `{group: "*"}`: "no comma or star",
		`{group: a, scopes: []}`: "at least one scope", `{group: a, tools: ["["]}`: "not a valid pattern",
	} {
		_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, `servers: [{uniqueKey: b, access: [`+rule+`]}]`)})
		apptest.WantCode(t, err, model.InvalidInput, text)
	}

	withoutRules, _, _ := strings.Cut(teamFile, "    access:")
	app.Apply(withoutRules)
	wantTeamTools(t, app, "alice", "refused")
	apptest.Do(app, registry.SetAccess{ServerRef: team, Access: model.AccessRules{{User: "alice"}}})
	_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, teamFile)})
	apptest.WantCode(t, err, model.Conflict, "changed outside this file")
}
