package console_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/giteatest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestSingleSignOnThroughGitea(t *testing.T) {
	gitea := giteatest.Start(t)
	app := apptest.Start(t)
	gitea.AddOrganization("eng", gitea.AddUser("alice"))
	gitea.AddUser("root")
	client := gitea.AddApplication("Catflap", app.URL+"/sign-in/sso/callback")

	root := consoletest.NewBrowser(t, app)
	root.SignIn(consoletest.AddUser(app, "root", model.Administrator))
	root.Open("/sso")
	root.Submit("issuer", gitea.URL, "clientId", client.ClientID, "clientSecret", client.ClientSecret,
		"name", "Gitea", "scopes", "groups", "groupsClaim", "groups", "join.groups", "eng")
	root.Sees("The provider answers")
	root.Inspect("sso", "/sso")

	// Gitea's root is not in eng, and the same name makes it nobody here.
	root.Do(chromedp.Evaluate[chromedp.Void](`document.querySelector("form[action$='/sign-out']").submit()`))
	root.Sees("Sign in with Gitea")
	root.Inspect("sso-sign-in", "/sign-in")
	root.Follow("#sso")
	giteatest.SignIn(root, "root")
	giteatest.Consent(root)
	root.Sees("is linked to yours at Gitea")
	root.Screenshot("sso-refused")

	root.Submit("name", "root", "password", consoletest.Password)
	root.Open("/me/sign-in")
	root.Fill("currentPassword", consoletest.Password)
	root.Click("main .form [type=submit]")
	root.Sees("Your account is linked", gitea.URL)
	root.Inspect("sso-own", "/me/sign-in")

	alice := consoletest.NewBrowser(t, app)
	alice.Open("/me/keys?q=a%26b")
	alice.Follow("#sso")
	giteatest.SignIn(alice, "alice")
	giteatest.Consent(alice)
	alice.Until(fmt.Sprintf("location.href == %q", app.URL+"/me/keys?q=a%26b"))
	joined := apptest.Do(app, account.GetUser{Name: "alice"})
	if joined.Role != model.Member || !slices.Equal(joined.Groups, []string{"eng", "eng:owners"}) {
		t.Errorf("alice joined as %+v", joined)
	}
	root.Inspect("sso-links", "/users/alice/links")
}
