package giteatest

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/giteatest/giteasetup"
)

// API calls a path under /api/v1 as a user, and ends the test unless it succeeds.
func (g *Gitea) API(user, method, path, body string) gjson.Result {
	g.t.Helper()
	reply, err := g.request(user, method, path, body)
	apptest.Check(g.t, err)
	return gjson.ParseBytes(reply)
}

func (g *Gitea) request(user, method, path, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(g.t.Context(), method, g.URL+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth(user, Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s gave %s: %s", method, path, response.Status, reply)
	}
	return reply, err
}

// AddUser creates a user who has Password, and returns the name.
func (g *Gitea) AddUser(name string) string {
	g.t.Helper()
	g.API(Admin, http.MethodPost, "/admin/users", fmt.Sprintf(
		`{"username":%q,"email":%q,"password":%q,"must_change_password":false}`,
		name, giteasetup.Email(name), Password))
	return name
}

// Token makes an access token with every scope. It is sent as "Authorization: token TOKEN".
func (g *Gitea) Token(user string) string {
	g.t.Helper()
	body := fmt.Sprintf(`{"name":%q,"scopes":["all"]}`, uuid.NewString())
	return g.API(user, http.MethodPost, "/users/"+user+"/tokens", body).Get("sha1").String()
}

// AddRepository creates a public repository, in which any user may open issues.
func (g *Gitea) AddRepository(owner, name string) {
	g.t.Helper()
	g.API(owner, http.MethodPost, "/user/repos", fmt.Sprintf(`{"name":%q}`, name))
}

// AddOrganization creates an organization that its members own. They get the groups NAME and NAME:owners.
func (g *Gitea) AddOrganization(name string, members ...string) {
	g.t.Helper()
	g.API(Admin, http.MethodPost, "/orgs", fmt.Sprintf(`{"username":%q}`, name))
	owners := g.API(Admin, http.MethodGet, "/orgs/"+name+"/teams", "").Get("0.id").String()
	for _, member := range members {
		g.API(Admin, http.MethodPut, "/teams/"+owners+"/members/"+member, "")
	}
}

// Application is a confidential OAuth client.
type Application struct {
	ClientID, ClientSecret string
	AuthorizeURL, TokenURL string
}

// AddApplication registers an OAuth client.
func (g *Gitea) AddApplication(name, redirectURL string) Application {
	g.t.Helper()
	made := g.API(Admin, http.MethodPost, "/user/applications/oauth2",
		fmt.Sprintf(`{"name":%q,"redirect_uris":[%q],"confidential_client":true}`, name, redirectURL))
	return Application{
		ClientID: made.Get("client_id").String(), ClientSecret: made.Get("client_secret").String(),
		AuthorizeURL: g.URL + "/login/oauth/authorize", TokenURL: g.URL + "/login/oauth/access_token",
	}
}
