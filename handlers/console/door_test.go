package console_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestEveryRouteRefusesStrangersAndLesserRoles(t *testing.T) {
	app := apptest.Start(t)
	stranger := consoletest.NewClient(t, app)
	variable := regexp.MustCompile(`\{[^}]*\}`)
	clients := map[model.Role]*consoletest.Client{}
	for _, role := range model.Roles {
		clients[role] = consoletest.As(t, app, role)
	}
	for _, route := range console.Routes() {
		if route.Scope == console.Anyone {
			if !slices.Contains(strings.Fields(leastRoles["anyone"]), route.Path) {
				t.Errorf("%s is open to anyone", route.Path)
			}
			continue
		}
		path := variable.ReplaceAllString(route.Path, "1")
		for _, method := range route.Methods {
			reply := stranger.Send(method, path, "").Want(http.StatusSeeOther)
			if !strings.HasPrefix(reply.Header.Get("Location"), "/sign-in") {
				t.Errorf("%s %s does not ask a stranger to sign in", method, path)
			}
			clients[model.Administrator].Send(
				method,
				path,
				"",
				"Host",
				"rebound.example",
			).Want(
				http.StatusForbidden,
				onlyWithBody(method, "--public-url"),
			)
			if method == http.MethodPost {
				clients[model.Administrator].Send(
					method,
					path,
					"",
					"Sec-Fetch-Site",
					"cross-site",
				).Want(
					http.StatusForbidden,
					"cross-origin",
				)
			}
			for role, client := range clients {
				if route.Scope != console.SignedIn && !role.Scopes().Allow(route.Scope) {
					client.Send(
						method,
						path,
						"",
					).Want(
						http.StatusForbidden,
						onlyWithBody(method, "your role does not allow this"),
					)
				} else if method == http.MethodGet {
					// HEAD, so that a page which streams can end.
					status := client.Send(http.MethodHead, path, "").Status
					if status == http.StatusForbidden || status >= 500 {
						t.Errorf("%s gives %s a %d", path, role, status)
					}
				}
			}
		}
	}
}

func onlyWithBody(method, text string) string {
	if method == http.MethodHead {
		return ""
	}
	return text
}

func TestACopiedCookieDiesWithItsSignIn(t *testing.T) {
	app := apptest.Start(t)
	owner := consoletest.As(t, app, model.Viewer)
	copied := consoletest.NewClient(t, app)
	copied.Cookie = owner.Cookie
	copied.Get("/servers").Want(http.StatusOK).Lacks(`href="/users"`)

	owner.Post("/password", "currentPassword", consoletest.Password, "password", "a new password", "repeat", "a slip").
		Want(http.StatusUnprocessableEntity, "does not match").Lacks("a new password", consoletest.Password)
	owner.Post(
		"/password",
		"currentPassword",
		consoletest.Password,
		"password",
		"a new password",
		"repeat",
		"a new password",
	).LeadsTo(
		"/",
	)
	copied.Get("/servers?q=a").LeadsTo("/sign-in?next=%2Fservers%3Fq%3Da")
	owner.Get("/servers").Want(http.StatusOK, "Your password is changed")
	owner.Get("/servers").Lacks("Your password is changed")

	copied.Cookie = owner.Cookie
	owner.Post("/sign-out").LeadsTo("/sign-in")
	copied.Get("/").LeadsTo("/sign-in")
}

func TestSignInLeadsOnlyToThisSite(t *testing.T) {
	app := apptest.Start(t)
	name := consoletest.AddUser(app, "vera", model.Viewer)
	for next, want := range map[string]string{
		"/namespaces": "/namespaces", "//a.example": "/", "/%5Ca.example": "/", "/%09/a.example": "/", "https://a.example": "/",
	} {
		consoletest.NewClient(
			t,
			app,
		).Post(
			"/sign-in?next="+next,
			"name",
			name,
			"password",
			consoletest.Password,
		).LeadsTo(
			want,
		)
	}
	consoletest.NewClient(
		t,
		app,
	).Post(
		"/sign-in",
		"name",
		strings.Repeat("a", 1<<17),
	).Want(
		http.StatusUnprocessableEntity,
		"limit",
	)
}

func TestEveryLinkAndTheCookieKeepThePublicPath(t *testing.T) {
	app := apptest.StartWith(t, apptest.Options{PublicURL: "https://example.com/gateway"})
	admin := consoletest.NewClient(t, app)
	cookie := admin.Post(
		"/gateway/sign-in",
		"name",
		consoletest.AddUser(app, "管理员", model.Administrator),
		"password",
		consoletest.Password,
	).
		LeadsTo(
			"/gateway/",
		).Header.Get(
		"Set-Cookie",
	)
	for _, want := range []string{"Path=/gateway;", "HttpOnly", "Secure", "SameSite=Lax"} {
		if !strings.Contains(cookie, want) {
			t.Errorf("the cookie lacks %s", want)
		}
	}
	link := regexp.MustCompile(`(?:href|src|action|hx-get|hx-post)="(/[^"]*)"`)
	for _, route := range console.Routes() {
		if !slices.Contains(route.Methods, http.MethodGet) ||
			admin.Send(http.MethodHead, route.Path, "").Header.Get("Content-Type") == "text/event-stream" {
			continue
		}
		for _, found := range link.FindAllStringSubmatch(admin.Get("/gateway"+route.Path).Body, -1) {
			if !strings.HasPrefix(found[1], "/gateway/") {
				t.Errorf("%s links to %s", route.Path, found[1])
			}
		}
	}
	admin.Get("/gateway/users/管理员/edit").Want(http.StatusOK)
	admin.Get("/gateway/users/a%2Fb/edit").Want(http.StatusNotFound, "user &#34;a/b&#34; was not found")
	admin.Get("/gateway/static/logo.svg").Want(http.StatusOK)
}

func TestAFormStaysInItsNamespaceAndListsArePaged(t *testing.T) {
	app := apptest.Start(t)
	for i := range 30 {
		apptest.Do(app, registry.SaveNamespace{Name: fmt.Sprintf("team-%02d", i)})
	}
	admin := consoletest.As(t, app, model.Administrator)
	admin.Get(
		"/namespaces?q=TEAM",
	).Want(
		http.StatusOK,
		"Page 1 of 2",
		"team-24/edit",
		"page=2&amp;q=TEAM",
	).Lacks(
		"team-25/edit",
	)
	admin.Get("/namespaces?q=TEAM&page=2").Want(http.StatusOK, "team-25/edit").Lacks("team-24/edit")
	admin.Get("/namespaces?page=99999999999999999999").Want(http.StatusOK, "Nothing on this page")

	admin.Get("/namespaces/new?_ns=team-01").Want(http.StatusOK, `action="/@team-01/namespaces/new"`)
	admin.Get("/servers").Want(http.StatusOK, "No servers in this namespace")
	admin.Post("/namespaces/team-01/delete", "_ns", "team-01").LeadsTo("/namespaces")
	admin.Post("/namespaces/new", "_ns", "team-01", "name", "late").Want(http.StatusNotFound)
	admin.Get("/servers").Want(http.StatusOK, "/rnacos/mcp/nekobot")
}
