// Package console serves the browser console. A handler decodes a form, runs an operation and renders
// a component of package web; it holds no rule of its own. docs/console-pages.md shows how to add a page.
package console

import (
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gorilla/mux"
	"github.com/gorilla/sessions"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/site"
	"github.com/catflap/catflap/static"
	"github.com/catflap/catflap/web"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Config is what the console works with.
type Config struct {
	Operations *op.Operations
	Accounts   *account.Service
	Site       *site.Site
	Log        *slog.Logger
	// Catalog gives the playground its tools.
	Catalog *catalog.Catalog
	// DataDir is for the command line of a stdio client.
	DataDir string
	// Derive gives the cookie's keys, which must be the same on every node.
	Derive func(label string) []byte
	// LostKey is nil while the secret key is at hand. Only a restart changes that.
	LostKey error
}

// Console serves the pages, at paths from which the site's base path has been removed.
type Console struct {
	Config
	router  *mux.Router
	cookies *sessions.CookieStore
	origins *http.CrossOriginProtection
}

// New makes the console.
func New(config Config) *Console {
	c := &Console{
		Config: config, router: mux.NewRouter().UseEncodedPath().SkipClean(true),
		cookies: newCookieStore(config), origins: http.NewCrossOriginProtection(),
	}
	// Behind a proxy that rewrites Host, a form's Origin would otherwise look foreign.
	public, err := url.Parse(config.Site.URL())
	if err == nil {
		_ = c.origins.AddTrustedOrigin(public.Scheme + "://" + public.Host) // Site has checked the URL.
	}
	for _, route := range routes {
		c.router.Handle(route.Path, c.serve(route)).
			Methods(slices.Clone(route.Methods)...)
		// It writes to its argument.
	}
	c.router.NotFoundHandler = c.serve(Route{Scope: Anyone, handle: func(v *visit) error {
		return model.Errorf(model.NotFound, "console.no_page", "there is no page at %s", v.r.URL.Path)
	}})
	c.router.MethodNotAllowedHandler = c.router.NotFoundHandler
	return c
}

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	err := c.Site.CheckHost(r)
	if err == nil {
		err = c.origins.Check(r)
	}
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusForbidden)
	case strings.HasPrefix(r.URL.Path, "/rnacos/"): // A program has asked, which has no use for a page.
		http.NotFound(w, r)
	case strings.HasPrefix(r.URL.Path, static.Prefix):
		static.Serve(w, r)
	default:
		header.Set("Cache-Control", "no-store")
		c.router.ServeHTTP(w, withoutNamespace(r))
	}
}

func (c *Console) serve(route Route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := c.newVisit(w, r)
		if err := v.follow(route); err != nil {
			v.fail(err)
		}
	})
}

// follow checks that the user may use a route, reads the form, and runs the handler.
func (v *visit) follow(route Route) error {
	if err := v.identify(); err != nil {
		return err
	}
	user := v.page.User
	switch {
	case route.Scope == Anyone:
	case user == nil:
		return v.askToSignIn()
	case !allows(route.Scope, user):
		return model.Errorf(
			model.PermissionDenied,
			"console.role",
			"your role does not allow this; ask an administrator",
		)
	}
	if err := v.readForm(route); err != nil {
		return err
	}
	defer v.removeUploads()
	if err := v.chooseNamespace(); err != nil {
		return err
	}
	if v.addressLacksNamespace(route) {
		return v.redirect(web.Here(v.ctx))
	}
	return route.handle(v)
}
