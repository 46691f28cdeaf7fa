package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestFirstRunInABrowser(t *testing.T) {
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.Open("/")
	b.Sees("There is no administrator yet")

	link := apptest.Do(app, account.CreateSetupLink{}).Path
	b.Inspect("setup", link)
	b.Submit("password", consoletest.Password, "repeat", consoletest.Password)
	b.Sees("Welcome, admin")
	b.Click("#user-menu summary")
	b.Screenshot("user-menu")
	b.Follow("#user-menu button")
	b.Open(link)
	b.Sees("was used or has expired")

	b.Inspect("sign-in", "/servers")
	b.Submit("name", "admin", "password", "a wrong guess")
	b.Sees("rong user name or password")
	b.Screenshot("sign-in-refused")
	b.Submit("password", consoletest.Password)
	b.Sees(app.URL + "/rnacos/mcp/nekobot")
	b.Inspect("servers", "/servers")
	b.Do(chromedp.SendKeys(chromedp.CSS(".search input"), "absent"))
	b.Sees("Nothing matches")
	b.Inspect("not-found", "/no-such-page")

	b.Do(chromedp.EmulateViewport(390, 780))
	b.Click(".open-sidebar")
	b.Follow(`.sidebar a[href$="/users"]`)
	b.Click("#theme-menu summary")
	b.Follow("#theme-menu [value=dark]")
	b.Click("#language-menu summary")
	b.Follow("#language-menu [value=zh-Hans]")
	b.Sees("新建用户")
	scheme := consoletest.Run(b, chromedp.Evaluate[string]("getComputedStyle(document.body).colorScheme"))
	if scheme != "dark" {
		t.Errorf("the colour scheme is %q", scheme)
	}
}

func TestUsersAndNamespacesInABrowser(t *testing.T) {
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	consoletest.AddUser(app, "运维", model.Viewer)

	b.Inspect("user-new", "/users/new")
	b.Click("[value=editor]")
	b.Submit("name", consoletest.Markup, "password", consoletest.Password)
	b.Sees("hould be up to 64 letters")
	b.Screenshot("user-refused")
	b.Submit("name", "builder", "password", consoletest.Password)
	role := apptest.Do(app, account.GetUser{Name: "builder"}).Role
	if role != model.Editor {
		t.Errorf("the refused form lost its role, and made a %s", role)
	}
	b.Screenshot("user-created")
	b.Inspect("users", "/users")
	b.Inspect("user-delete", "/users/admin/delete")
	b.Submit()
	b.Sees("is the last administrator")
	b.Open("/users/builder/delete")
	b.Submit()
	b.Sees("Deleted builder")

	b.Open("/namespaces/new")
	b.Submit("name", "public", "description", consoletest.Markup)
	b.Sees("s already taken")
	b.Submit("name", "staging")
	b.Sees("Created staging", consoletest.Markup)
	b.Inspect("namespaces", "/namespaces")

	const awkward = "\nfirst\r\nsecond\rthird\n"
	apptest.Do(app, registry.SaveNamespace{Name: "staging", Description: awkward})
	b.Open("/namespaces/staging/edit")
	b.Submit()
	got := apptest.Do(app, registry.ListNamespaces{}).Namespaces[1].Description
	if got != awkward {
		t.Errorf("saving an untouched form changed the text to %q", got)
	}
	b.Click("#namespace-menu summary")
	b.Follow("#namespace-menu [value=staging]")
	b.Inspect("servers-empty", "/servers")
	b.Sees("No servers in this namespace")
}
