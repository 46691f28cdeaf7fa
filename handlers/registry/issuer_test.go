package registry_test

import (
	"slices"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func TestAnIssuerInTheConfigurationFile(t *testing.T) {
	app := apptest.Start(t)
	const with, without = `servers: [{uniqueKey: shop, oauth: {issuer: "https://login.invalid"}}]`, `servers: [{uniqueKey: shop}]`
	did := func(applied apply.Applied, want registry.Action, on bool) {
		t.Helper()
		var got registry.Action
		if at := slices.IndexFunc(applied.Changes, func(c apply.Change) bool { return c.Kind == "oauth" }); at >= 0 {
			got = applied.Changes[at].Action
		}
		if live := app.Catalog.Server("shop").OAuth != nil; got != want || live != on {
			t.Errorf("got %q and OAuth %t, want %q and %t", got, live, want, on)
		}
	}
	did(app.Apply(with), registry.Created, true)
	did(app.Apply(with), registry.Unchanged, true)
	did(apptest.Do(app, apply.Apply{Config: apptest.Do(app, apply.Export{}).Config}), registry.Unchanged, true)
	did(app.Apply(without), registry.Revoked, false)

	apptest.Do(app, registry.SetOAuth{ServerRef: shop, Issuer: model.Issuer{URL: "https://other.invalid"}})
	did(app.Apply(without), "", true)
	apptest.Do(app, registry.RemoveOAuth{ServerRef: shop})
	_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, with)})
	apptest.WantCode(t, err, model.Conflict, "--force")
	did(apptest.Do(app, apply.Apply{Config: apptest.Config(t, with), Force: true}), registry.Created, true)

	for oauth, want := range map[string]string{
		`{issuer: "http://login.invalid"}`:                                   "oauth.issuer → should be an https URL",
		`{issuer: "https://login.invalid/.well-known/openid-configuration"}`: "the issuer itself",
		`{issuer: "https://login.invalid", scopes: {host: x}}`:               "oauth.scopes.host",
		`{issuer: "https://login.invalid", scopes: {admin: ""}}`:             "one token scope",
		`{issuer: "https://login.invalid", scopes: {admin: 'a" b'}}`:         "one token scope",
	} {
		_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, "servers: [{uniqueKey: shop, oauth: "+oauth+"}]")})
		apptest.WantCode(t, err, model.InvalidInput, want)
	}

	editor := &op.Caller{Scopes: model.Editor.Scopes(), Confirmed: true}
	_, err = op.Do(t.Context(), app.Ops, editor, registry.SetOAuth{ServerRef: shop, Issuer: model.Issuer{URL: "https://other.invalid"}})
	apptest.WantCode(t, err, model.PermissionDenied, "admin")
}
