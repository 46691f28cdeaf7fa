package apptest

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
)

// Callback is the redirect URI of every OAuthClient. Nothing is sent to it.
const Callback = "http://127.0.0.1/callback"

// OAuthClient is a public client that has registered with Catflap, to use one server.
type OAuthClient struct {
	ID, Resource, Verifier string
	t                      testing.TB
	fetch                  Fetcher
}

// Fetcher sends a request to a Catflap, and follows no redirect. Headers are names and values in turn.
type Fetcher func(method, path, body string, headers ...string) Reply

// Register registers a client for a server.
func (a *App) Register(server, name string) *OAuthClient {
	a.t.Helper()
	return Register(a.t, a.Fetch, a.Authorizations.Issuer+"/rnacos/mcp/"+server, name)
}

// Register registers a client for a server's URL, with a Catflap that may be another process.
func Register(t testing.TB, fetch Fetcher, resource, name string) *OAuthClient {
	t.Helper()
	reply := fetch(http.MethodPost, "/oauth/register", `{"client_name":`+string(gjson.AppendJSONString(nil, name))+
		`,"redirect_uris":["`+Callback+`"],"token_endpoint_auth_method":"none"}`)
	if reply.Status != http.StatusCreated {
		t.Fatalf("registering: %d %s", reply.Status, reply.Body)
	}
	return &OAuthClient{
		ID: gjson.Get(reply.Body, "client_id").Str, Resource: resource,
		Verifier: oauth2.GenerateVerifier(), t: t, fetch: fetch,
	}
}

// ConsentPath is where the client sends the browser. Pairs of name and value replace its parameters.
func (c *OAuthClient) ConsentPath(pairs ...string) string {
	return "/oauth/authorize?" + c.encode(pairs, "response_type", "code", "state", "a b&c",
		"code_challenge", oauth2.S256ChallengeFromVerifier(c.Verifier), "code_challenge_method", "S256")
}

// Code presses Allow with a console's cookie.
func (c *OAuthClient) Code(cookie string, pairs ...string) string {
	c.t.Helper()
	reply := c.fetch(http.MethodPost, c.ConsentPath(pairs...), "decision=allow", "Content-Type", formType, "Cookie", cookie)
	_, query, _ := strings.Cut(reply.Header.Get("Location"), "?")
	answer, err := url.ParseQuery(query)
	if err != nil || !answer.Has("code") {
		c.t.Fatalf("no code: %d %s %s", reply.Status, reply.Header.Get("Location"), reply.Body)
	}
	return answer.Get("code")
}

// Redeem posts a code to the token endpoint.
func (c *OAuthClient) Redeem(code string, pairs ...string) Reply {
	return c.Post("/oauth/token", append([]string{
		"grant_type", "authorization_code", "code", code, "code_verifier", c.Verifier,
	}, pairs...)...)
}

// Refresh posts a refresh token to the token endpoint.
func (c *OAuthClient) Refresh(token string, pairs ...string) Reply {
	return c.Post("/oauth/token", append([]string{"grant_type", "refresh_token", "refresh_token", token}, pairs...)...)
}

// SignIn goes through the whole flow. Pairs are as for ConsentPath.
func (c *OAuthClient) SignIn(cookie string, pairs ...string) (access, refresh string) {
	c.t.Helper()
	return c.Tokens(c.Redeem(c.Code(cookie, pairs...)))
}

// Tokens reads the token endpoint's answer, and ends the test if it is a refusal.
func (c *OAuthClient) Tokens(reply Reply) (access, refresh string) {
	c.t.Helper()
	if reply.Status != http.StatusOK {
		c.t.Fatalf("no tokens: %d %s", reply.Status, reply.Body)
	}
	return gjson.Get(reply.Body, "access_token").Str, gjson.Get(reply.Body, "refresh_token").Str
}

const formType = "application/x-www-form-urlencoded"

// Post sends a form that names the client.
func (c *OAuthClient) Post(path string, pairs ...string) Reply {
	return c.fetch(http.MethodPost, path, c.encode(pairs), "Content-Type", formType)
}

func (c *OAuthClient) encode(pairs []string, defaults ...string) string {
	values := url.Values{"client_id": {c.ID}, "redirect_uri": {Callback}, "resource": {c.Resource}}
	pairs = append(defaults, pairs...)
	for i := 0; i+1 < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return values.Encode()
}

// RPCWithToken is RPC with a bearer token.
func (a *App) RPCWithToken(server, token, method, params string) Reply {
	a.t.Helper()
	return a.Fetch(http.MethodPost, "/rnacos/mcp/"+server,
		`{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`,
		"Content-Type", "application/json", "Accept", "application/json", "Authorization", "Bearer "+token)
}
