package console

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/sessions"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

// What the cookie holds. It lasts a year, to keep the preferences; the database decides when a sign-in ends.
const (
	tokenKey     = "token"
	namespaceKey = "namespace"
	languageKey  = "language"
	themeKey     = "theme"
	flashKey     = "flash"

	cookieSeconds = 365 * 24 * 60 * 60
)

func newCookieStore(config Config) *sessions.CookieStore {
	store := sessions.NewCookieStore(
		config.Derive("console cookie signature"),
		config.Derive("console cookie encryption"),
	)
	store.Options = &sessions.Options{
		Path: cmp.Or(
			config.Site.BasePath(),
			"/",
		), Secure: config.Site.Secure(), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
	store.MaxAge(cookieSeconds)
	return store
}

func (v *visit) recall(key string) string {
	value, _ := v.session.Values[key].(string)
	return value
}

func (v *visit) remember(key, value string) {
	if v.recall(key) != value {
		v.session.Values[key] = value
		v.sessionChanged = true
	}
}

// saveSession writes the cookie only when it changed, so that a slow page cannot undo a newer choice.
func (v *visit) saveSession() error {
	if !v.sessionChanged {
		return nil
	}
	v.sessionChanged = false
	return v.session.Save(v.r, v.w)
}

// identify finds who is signed in, and the namespace they were last in.
func (v *visit) identify() error {
	user, err := v.Accounts.Identify(v.ctx, v.recall(tokenKey))
	if err != nil || user == nil {
		return err
	}
	v.page.User = user
	v.page.Sidebar = sidebarFor(user)
	v.caller = account.CallerOf(user, "")
	if !user.Role.Scopes().Allow(model.RegistryRead) { // A member does not learn which namespaces there are.
		v.page.Namespaces = []string{""}
		return nil
	}
	v.page.LostKey = v.LostKey
	listed, err := do(v, registry.ListNamespaces{})
	for _, namespace := range listed.Namespaces {
		v.page.Namespaces = append(v.page.Namespaces, namespace.Name)
	}
	v.enterNamespace(v.recall(namespaceKey))
	if v.pathNamespace() != "" { // Even a refusal's links stay there.
		v.enterNamespace(model.CanonicalNamespace(v.pathNamespace()))
	}
	return err
}

func setPreferences(v *visit) error {
	language := v.r.PostForm.Get(languageKey)
	if language != "" {
		v.remember(languageKey, web.MatchLanguage(language).Tag.String())
	}
	theme := v.r.PostForm.Get(themeKey)
	switch theme {
	case "light", "dark":
		v.remember(themeKey, theme)
	case "system":
		v.remember(themeKey, "")
	}
	return v.redirect(localPath(v.r.PostForm.Get("back")))
}

// localPath returns a path that a request supplied, or the home page if a browser could take it for another site.
func localPath(path string) string {
	if _, err := url.Parse(path); err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") ||
		strings.Contains(path, `\`) {
		return "/"
	}
	return path
}
