package console

import (
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func editOAuth(v *visit, s shownServer) error {
	setting, err := do(v, registry.GetOAuth{ServerRef: s.ref()})
	if err != nil {
		return err
	}
	shown := setting.OAuth
	if shown == nil {
		shown = &model.Issuer{Scopes: map[model.Scope]string{model.ToolsCall: string(model.ToolsCall)}}
	}
	f := web.FormOf(shown)
	input := registry.SetOAuth{ServerRef: s.ref(), Seen: v.seen(f, op.SeenAs(setting.OAuth))}
	if v.decode(f, &input) && v.accept(f, readScopeFields(f, &input.Issuer)) {
		saved, err := do(v, input)
		if v.accept(f, err) {
			v.seen(f, op.SeenAs(saved.OAuth))
			return checkIssuer(v, s, f)
		}
	}
	return v.render(web.OAuthPage(s.ServerDetail, f, setting.OAuth != nil, nil))
}

// checkIssuer leaves an issuer saved even if it fails: it may only be down for now.
func checkIssuer(v *visit, s shownServer, f *web.Form) error {
	_, problem := do(v, registry.CheckOAuth{ServerRef: s.ref()})
	if problem != nil {
		return v.render(web.OAuthPage(s.ServerDetail, f, true, problem))
	}
	return v.done(s.path("oauth"), "oauth.saved")
}

// readScopeFields reads a field for each scope, which decode cannot: their names hold dots.
func readScopeFields(f *web.Form, issuer *model.Issuer) error {
	issuer.Scopes = map[model.Scope]string{}
	for _, scope := range model.KeyScopes {
		name := strings.TrimSpace(f.Get("scopes." + string(scope)))
		if name != "" {
			issuer.Scopes[scope] = name
		}
	}
	if len(issuer.Scopes) == 0 { // The operation would fill in its default, which this form shows as cleared.
		return model.Invalid(
			"scopes."+string(model.ToolsCall),
			"console.oauth_no_scope",
			"give at least one scope, or no token can do anything",
		)
	}
	return nil
}

func removeOAuth(v *visit, s shownServer) error {
	if _, err := do(v, registry.RemoveOAuth{ServerRef: s.ref()}); err != nil {
		return err
	}
	return v.done(s.path("oauth"), "oauth.removed")
}
