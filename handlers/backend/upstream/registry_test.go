package upstream_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/system"
)

var serverS = registry.ServerRef{Server: "s"}

func TestIncludeExcludeAndPrefix(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	app.Apply(configOf("{name: u, "+endpoint(t, "sessions")+"}",
		`{upstream: u, prefix: my_, include: [echo, "test_simple_*", "static-*"], exclude: ["*_text", static-binary]}`))
	for method, parts := range map[string][]string{
		"tools/list":               {`"my_echo"`, "!test_simple_text", "!pid"},
		"prompts/list":             {`"my_test_simple_prompt"`, "!with_image"},
		"resources/list":           {"test://static-text", "!static-binary"},
		"resources/templates/list": {"[]"},
	} {
		holds(t, app.RPC("s", key, method, "").Body, parts...)
	}
	holds(t, callText(app, "my_echo", `{"count":1}`), `{"count":1}`)
	holds(t, callText(app, "my_echo", `{"count":"one"}`), "count → should be integer")
	holds(t, app.RPC("s", key, "tools/call", `{"name":"pid"}`).Body, "Unknown tool")
	holds(t, app.RPC("s", key, "prompts/get", `{"name":"my_test_simple_prompt"}`).Body, "A plain prompt.")
	holds(t, app.RPC("s", key, "completion/complete", `{"ref":{"type":"ref/prompt","name":"my_test_simple_prompt"},"argument":{"name":"a","value":""}}`).Body,
		`["test_simple_prompt"]`)
	for _, uri := range []string{"test://static-binary", "test://template/1/data"} {
		holds(t, app.RPC("s", key, "resources/read", `{"uri":"`+uri+`"}`).Body, "Resource not found")
	}
}

func TestAKeysRightsCoverPromptsAndResources(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	app.Apply(strings.Replace(configOf("{name: u, "+endpoint(t, "sessions")+"}", "{upstream: u}"), "keys: [",
		`keys: [{name: few, secret: few-tools-key, tools: [echo, "prompt:*_image"]}, {name: web, secret: web-only-key, scopes: [web.read]}, `, 1))
	holds(t, app.RPC("s", "few-tools-key", "prompts/list", "").Body, "test_prompt_with_image", "!test_simple_prompt")
	for _, secret := range []string{"few-tools-key", "web-only-key"} {
		holds(t, app.RPC("s", secret, "resources/list", "").Body, "[]")
		holds(t, app.RPC("s", secret, "initialize", "").Body, "!with care")
		holds(t, app.RPC("s", secret, "resources/read", `{"uri":"test://static-text"}`).Body, "permission_denied")
		holds(t, app.RPC("s", secret, "prompts/get", `{"name":"test_simple_prompt"}`).Body, "permission_denied")
		holds(t, app.RPC("s", secret, "tools/call", `{"name":"pid"}`).Body, "permission_denied")
	}
}

func TestNameClashes(t *testing.T) {
	t.Parallel()
	app, upstreams := apptest.Start(t), fmt.Sprintf("{name: a, %s}, {name: b, %s}", endpoint(t, "sessions"), endpoint(t, "sessions"))
	_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, configOf(upstreams, "{upstream: a}, {upstream: b}"))})
	apptest.WantCode(t, err, model.InvalidInput, "the tool add_resource of upstream b has the same name as in upstream a")
	if left := apptest.Do(app, registry.ListUpstreams{}).Total; left != 0 {
		t.Errorf("the refused apply left %d upstreams", left)
	}

	// The newcomer is in the earlier binding, and still loses.
	app.Apply(configOf(upstreams, "{upstream: a}, {upstream: b, prefix: b_}"))
	callText(app, "add_tool", `{"name":"b_echo"}`)
	eventually(t, "the clash is reported", func() bool {
		return strings.Contains(strings.Join(apptest.Do(app, registry.GetServer{ServerRef: serverS}).Warnings, "\n"), "the tool b_echo of upstream a")
	})
	for _, node := range []*apptest.App{app, apptest.StartWith(t, apptest.Options{DataDir: app.DataDir})} {
		holds(t, callText(node, "b_echo", `{"count":1}`), `{"count":1}`)
	}
}

func TestSecretsAreSealedAndKept(t *testing.T) {
	t.Parallel()
	address := serveRemote(t, scripted(nil, nil)).URL
	config := configOf(fmt.Sprintf(`{name: r, url: "%s/?token=url-secret", headers: {X-Key: header-secret}}, {name: u, %s, env: {TOKEN: env-secret}}`,
		address, endpoint(t, "stdio")), "{upstream: u}, {upstream: r}")
	app := apptest.Start(t)
	app.Apply(config)
	exported, err := json.Marshal(apptest.Do(app, apply.Export{}).Config)
	apptest.Check(t, err)
	for _, again := range []string{config, string(exported)} {
		holds(t, fmt.Sprint(app.Apply(again).Changes), "!created", "! changed")
	}
	holds(t, callText(app, "environment", ""), "TOKEN=********")
	files, _ := filepath.Glob(filepath.Join(app.DataDir, "catflap.db*"))
	for _, file := range files {
		stored, err := os.ReadFile(file)
		apptest.Check(t, err)
		exported = append(exported, stored...)
	}
	holds(t, string(exported)+fmt.Sprint(detail(app, "u").Stderr), "!url-secret", "!header-secret", "!env-secret", "with the token ********")

	moved := detail(app, "r").Upstream.UpstreamDefinition
	moved.URL = serveRemote(t, scripted(nil, nil)).URL
	_, err = apptest.Try(app, registry.SaveUpstream{UpstreamDefinition: moved})
	apptest.WantCode(t, err, model.InvalidInput, "headers.X-Key → is masked")

	apptest.Check(t, os.Remove(filepath.Join(app.DataDir, "secret.key")))
	keyless := apptest.StartWith(t, apptest.Options{DataDir: app.DataDir})
	holds(t, fmt.Sprint(apptest.Do(keyless, system.CheckSecrets{}).Unreadable), "upstream r", "upstream u")
	holds(t, callText(keyless, "pid", ""), "upstream u cannot be used")
}

func TestOnlyTheHostSetsACommand(t *testing.T) {
	t.Parallel()
	app := gateway(t, endpoint(t, "stdio")+", env: {TOKEN: env-secret}")
	stored := detail(app, "u").Upstream.UpstreamDefinition
	admin := &op.Caller{Actor: "key:admin", Scopes: model.KeyScopes, Confirmed: true}
	for name, change := range map[string]func(*model.UpstreamDefinition){
		"new":      func(d *model.UpstreamDefinition) { d.Name = "another" },
		"argument": func(d *model.UpstreamDefinition) { d.Command = append([]string{d.Command[0]}, "--more") },
		"env":      func(d *model.UpstreamDefinition) { d.Env = map[string]string{"TOKEN": "env-secret"} },
		"cwd":      func(d *model.UpstreamDefinition) { d.Dir = t.TempDir() },
		"to a URL": func(d *model.UpstreamDefinition) { d.Endpoint = model.Endpoint{URL: app.URL} },
	} {
		changed := stored
		change(&changed)
		_, saved := op.Do(t.Context(), app.Ops, admin, registry.SaveUpstream{UpstreamDefinition: changed})
		_, applied := op.Do(t.Context(), app.Ops, admin, apply.Apply{Config: apply.Config{Upstreams: []model.UpstreamDefinition{changed}}})
		if model.CodeOf(saved) != model.PermissionDenied || model.CodeOf(applied) != model.PermissionDenied {
			t.Errorf("%s: saving gave %v and applying %v", name, saved, applied)
		}
	}
	stored.Description = "Only this changes"
	_, err := op.Do(t.Context(), app.Ops, admin, registry.SaveUpstream{UpstreamDefinition: stored})
	apptest.Check(t, err)
}

func TestDeletingAnUpstream(t *testing.T) {
	t.Parallel()
	app, remove := gateway(t, endpoint(t, "sessions")), registry.DeleteUpstream{UpstreamRef: registry.UpstreamRef{Name: "u"}}
	_, err := apptest.Try(app, remove)
	apptest.WantCode(t, err, model.Conflict, "is used by s")
	edit := registry.ServerEdit{Server: "s"}
	apptest.Do(app, registry.RemoveServerTool{ServerEdit: edit, Tool: "upstream:u"})
	apptest.Do(app, registry.PublishServer{ServerEdit: edit})
	apptest.Do(app, remove)
	apptest.Do(app, registry.RollbackServer{ServerEdit: edit, Release: 1})
	holds(t, app.RPC("s", key, "tools/list", "").Body, "[]")
	holds(t, fmt.Sprint(apptest.Do(app, registry.GetServer{ServerRef: serverS}).Warnings), "upstream u has been deleted")
}

func TestBadDefinitionsAreRefused(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	for config, want := range map[string]string{
		"upstreams: [{name: u}]":                                                    "or else command is required",
		"upstreams: [{name: u, url: example.test/mcp}]":                             "should be a whole address",
		"upstreams: [{name: u, url: 'http://example.test', env: {A: b}}]":           "takes no env",
		"upstreams: [{name: u, url: 'http://example.test', headers: {'A b': c}}]":   "upstreams.0.headers → has a header name",
		"upstreams: [{name: u, command: [x], env: {A: '********'}}]":                "env.A → is masked",
		"upstreams: [{name: u, command: [x]}, {name: u, command: [y]}]":             "listed twice",
		"servers: [{uniqueKey: s, tools: [{upstream: none}]}]":                      `upstream "none" was not found`,
		"servers: [{uniqueKey: s, tools: [{builtin: 'registry_*', exclude: [a]}]}]": "is required with include, exclude or prefix",
	} {
		_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, config), DryRun: true})
		holds(t, fmt.Sprint(err), want)
	}
}
