package giteatest_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/handlers/apptest/giteatest"
)

func TestGiteaHasWhatTestsAskFor(t *testing.T) {
	gitea := giteatest.Start(t)
	alice := gitea.AddUser("alice")
	gitea.AddRepository(giteatest.Admin, "site")
	gitea.AddOrganization("eng", alice)
	issue := gitea.API(alice, http.MethodPost, "/repos/boss/site/issues", `{"title":"First"}`)
	if issue.Get("user.login").String() != alice {
		t.Errorf("the issue is %s", issue)
	}
	if gitea.Token(alice) == "" || gitea.AddApplication("app", gitea.URL+"/back").ClientSecret == "" {
		t.Error("a token or a client's secret is empty")
	}
}
