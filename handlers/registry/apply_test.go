package registry_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func wantNoChange(t *testing.T, applied apply.Applied) {
	t.Helper()
	for _, change := range applied.Changes {
		if change.Action != registry.Unchanged {
			t.Errorf("unexpected %+v", change)
		}
	}
}

func exported(t *testing.T, app *apptest.App) string {
	text, err := json.Marshal(apptest.Do(app, apply.Export{}).Config, json.Deterministic(true))
	apptest.Check(t, err)
	return string(text)
}

func TestApplyingTwiceChangesNothing(t *testing.T) {
	app, backend := startShop(t)
	before := apptest.Do(app, registry.GetServer{ServerRef: shop}).Server
	wantNoChange(t, app.Apply(shopConfig(backend)))
	wantNoChange(t, app.Apply(exported(t, app)))
	if after := apptest.Do(app, registry.GetServer{ServerRef: shop}).Server; after != before {
		t.Errorf("got %+v, was %+v", after, before)
	}
	wantCall(t, app, "ci-key", "query", "", "url-secret header-secret")
}

func TestApplyIsAllOrNothing(t *testing.T) {
	app, backend := apptest.Start(t), echo(t)
	before := exported(t, app)
	for extra, want := range map[string]string{
		`{uniqueKey: b, tools: [{toolName: nope, routeRule: {url: "http://h.test"}}]}`: "servers.1.tools.0.toolName",
		`{uniqueKey: b, tools: [{toolName: query, routeRule: {url: "ftp://h.test"}}]}`: "servers.1.tools.0.routeRule.url",
		`{uniqueKey: b, tools: [{builtin: "wbe_*"}]}`:                                  "matches no built-in",
		`{uniqueKey: b, keys: [{name: a}]}`:                                            "servers.1.keys.0.secret",
		`{uniqueKey: b, keys: [{name: a, secret: "********"}]}`:                        "give its secret",
		`{uniqueKey: b, keys: [{name: a, secret: x}, {name: a, secret: y}]}`:           "servers.1.keys.1.name",
		`{uniqueKey: b, keys: [{name: a, secret: x, scopes: [root]}]}`:                 "servers.1.keys.0.scopes.0",
		`{name: b}`:         "servers.1.uniqueKey → is required",
		`{uniqueKey: shop}`: "listed twice",
	} {
		_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, shopConfig(backend)+"  - "+extra)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", extra, err, want)
		}
	}
	preview := apptest.Do(app, apply.Apply{Config: apptest.Config(t, shopConfig(backend)), DryRun: true})
	if len(preview.Changes) != 4 {
		t.Errorf("the dry run reports %+v", preview.Changes)
	}
	if after := exported(t, app); after != before {
		t.Errorf("the registry changed:\n%s", after)
	}
}

func TestApplyRevokesOnlyItsOwnKeysAndNeverRevives(t *testing.T) {
	app, backend := startShop(t)
	byHand := apptest.Do(app, registry.CreateKey{ServerRef: shop, KeyDefinition: registry.KeyDefinition{Name: "by hand"}})
	app.Apply(strings.Replace(shopConfig(backend), "ci-key", "rotated", 1))
	wantCall(t, app, "rotated", "query", "", "/v1")

	again := app.Apply(shopConfig(backend))
	if !slices.ContainsFunc(again.Changes, func(c apply.Change) bool { return c.Action == registry.Skipped }) {
		t.Errorf("the revoked key is not reported: %+v", again.Changes)
	}
	for key, want := range map[string]int{"ci-key": http.StatusForbidden, "rotated": http.StatusForbidden, byHand.Secret: http.StatusOK} {
		if status := app.RPC("shop", key, "ping", "").Status; status != want {
			t.Errorf("%s got %d, want %d", key, status, want)
		}
	}
}

func TestOtherEditsStopAnApplyUnlessForced(t *testing.T) {
	app, backend := startShop(t)
	apptest.Check(t, setRoute(app, model.RouteRule{URL: backend + "/by-hand"}))
	input := apply.Apply{Config: apptest.Config(t, shopConfig(backend))}
	_, err := apptest.Try(app, input)
	apptest.WantCode(t, err, model.Conflict, "--force")

	input.Force = true
	apptest.Do(app, input)
	if apptest.Do(app, registry.GetServer{ServerRef: shop}).Unpublished {
		t.Error("the forced apply left the draft")
	}
	app.Apply(strings.Replace(shopConfig(backend), "/v1", "/v3", 1))
	wantCall(t, app, "ci-key", "query", "", "/v3")
}

func TestExportCarriesPinnedVersionsAndSwitches(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`
toolSpecs: [{name: q, description: Old}]
servers: [{uniqueKey: s, tools: [{toolName: q, routeRule: {url: "http://h.test"}}], switches: [{tool: q, enabled: false}]}]`)
	apptest.Do(app, registry.SaveToolSpec{SpecDefinition: registry.SpecDefinition{Name: "q", Description: "New"}})
	file := exported(t, app)
	wantNoChange(t, app.Apply(file))

	fresh := apptest.Start(t)
	fresh.Apply(file)
	if got := exported(t, fresh); got != file || !strings.Contains(file, `"Old"`) || !strings.Contains(file, `"enabled":false`) {
		t.Errorf("got  %s\nwant %s", got, file)
	}
}

func TestApplyDoesNotUndoANarrowedKeyUnforced(t *testing.T) {
	app, backend := startShop(t)
	apptest.Do(app, registry.UpdateKey{KeyRef: registry.KeyRef{Server: "shop", Key: "boss"}, Scopes: model.Scopes{model.RegistryRead}})
	config := apptest.Config(t, shopConfig(backend))
	_, err := apptest.Try(app, apply.Apply{Config: config})
	apptest.WantCode(t, err, model.Conflict, "--force")
	wantCall(t, app, "boss-key", "registry_export", "", "permission_denied")

	apptest.Do(app, apply.Apply{Config: config, Force: true})
	wantCall(t, app, "boss-key", "registry_export", "", `"ok":true`)
	app.Apply(strings.Replace(shopConfig(backend), "[admin]", "[web.read]", 1))
	wantCall(t, app, "boss-key", "registry_export", "", "permission_denied")
}

func TestARevokedKeyOutlivesItsServer(t *testing.T) {
	app, backend := startShop(t)
	apptest.Do(app, registry.RevokeKey{KeyRef: registry.KeyRef{Server: "shop", Key: "boss"}})
	for _, lose := range []func(){
		func() { apptest.Do(app, registry.UpdateServer{ServerEdit: editShop, UniqueKey: new("old-shop")}) },
		func() { apptest.Do(app, registry.DeleteServer{ServerRef: shop}) },
	} {
		lose()
		app.Apply(shopConfig(backend))
		wantCall(t, app, "ci-key", "query", "", "/v1")
		if status := app.RPC("shop", "boss-key", "ping", "").Status; status != http.StatusForbidden {
			t.Errorf("the revoked key gets a %d", status)
		}
	}
}

func TestAnArgumentInSingleBracesIsPointedOut(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`
toolSpecs: [{name: q, inputSchema: {properties: {id: {}, name: {}}}}]
servers: [{uniqueKey: shop, tools: [{toolName: q, routeRule: {url: "http://h.test/{{name}}?id={id}&q={text}"}}]}]`)
	got := apptest.Do(app, registry.GetServer{ServerRef: shop}).Warnings
	if len(got) != 1 || !strings.Contains(got[0], "has {id}, which is sent as it is") {
		t.Errorf("the server warns of %q", got)
	}
}

func TestAMisspeltArgumentInAURLIsPointedOut(t *testing.T) {
	app := apptest.Start(t)
	applied := app.Apply(`
toolSpecs: [{name: q, inputSchema: {properties: {name: {}, user: {}}}}, {name: free, inputSchema: {type: object}}]
servers:
  - uniqueKey: shop
    tools:
      - {toolName: q, routeRule: {url: "http://h.test/{{id}}/{{ name }}?n={{nme}}", arguments: {user: {in: path, name: id}}}}
      - {toolName: free, routeRule: {url: "http://h.test/{{any}}"}}`)
	const want = "the URL of q has {{nme}}, which is not among its arguments"
	if got := apptest.Do(app, registry.GetServer{ServerRef: shop}).Warnings; !slices.Equal(got, []string{want}) || applied.Changes[2].Reason != want {
		t.Errorf("the server warns of %q, and the apply of %+v", got, applied.Changes)
	}
}
