package mcp_test

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const (
	keyless  = "/rnacos/mcp/my-server"
	metadata = "/.well-known/oauth-protected-resource"
	listing  = `{"jsonrpc":"2.0","method":"tools/list","id":1}`
)

var myServer = registry.ServerRef{Server: "my-server"}

// guarded is a fixture whose server names an issuer.
type guarded struct {
	*fixture
	issuer  *apptest.Issuer
	setting model.Issuer
}

func startGuarded(t *testing.T, options apptest.Options) *guarded {
	g := &guarded{fixture: startWith(t, options), issuer: apptest.StartIssuer(t)}
	g.setting = model.Issuer{URL: g.issuer.URL, Scopes: map[model.Scope]string{model.ToolsCall: "mcp:call", model.WebRead: "mcp:read"}}
	g.save()
	return g
}

func (g *guarded) save() {
	apptest.Do(g.App, registry.SetOAuth{ServerRef: myServer, Issuer: g.setting})
}

func (g *guarded) token(changes apptest.Claims) string {
	claims := apptest.Claims{"aud": g.URL + keyless, "scope": "openid mcp:call"}
	maps.Copy(claims, changes)
	return g.issuer.Token(claims)
}

func (g *guarded) postWith(token, body string, headers ...string) apptest.Reply {
	g.t.Helper()
	return g.Fetch(http.MethodPost, keyless, body, append([]string{"Accept", both, "Authorization", "Bearer " + token}, headers...)...)
}

func (g *guarded) listen(token, id string) *feed {
	stream := g.open(http.MethodGet, keyless, "", "Authorization", "Bearer "+token, session, id)
	stream.next("id:")
	return stream
}

func TestTheOfficialClientFindsTheIssuerAndSignsIn(t *testing.T) {
	g := startGuarded(t, apptest.Options{})
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient: &oauthex.ClientCredentials{ClientID: "app"}, RedirectURL: g.issuer.URL + "/back",
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			response, err := http.Get(args.URL)
			if err != nil {
				return nil, err
			}
			back := response.Request.URL.Query()
			return &auth.AuthorizationResult{Code: back.Get("code"), State: back.Get("state")}, response.Body.Close()
		},
	})
	apptest.Check(t, err)
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: g.URL + keyless, OAuthHandler: handler}, nil)
	apptest.Check(t, err)
	defer client.Close()
	result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: "query", Arguments: map[string]string{"key": "k"}})
	apptest.Check(t, err)
	// The route forwards Authorization and the API echoes it, so this also shows that no token left.
	if text := result.Content[0].(*sdk.TextContent).Text; text != `{"key":"k"}` {
		t.Errorf("the call gave %s", text)
	}
}

func TestChallengesAndMetadataKeepThePublicPath(t *testing.T) {
	const public = "https://gateway.invalid/team"
	g := startGuarded(t, apptest.Options{PublicURL: public})
	reply := g.Fetch(http.MethodPost, keyless, ping)
	if got := reply.Header.Get("WWW-Authenticate"); reply.Status != 401 || got != `Bearer resource_metadata="`+public+metadata+keyless+`", scope="mcp:call mcp:read"` {
		t.Errorf("got %d with %s", reply.Status, got)
	}
	for _, at := range []string{"/team" + metadata + keyless, metadata + "/team" + keyless, metadata + keyless} {
		want(t, g.Fetch(http.MethodGet, at, ""), 200, `"resource":"`+public+keyless+`"`, `"authorization_servers":["`+g.issuer.URL+`"]`)
	}
	want(t, g.postWith(g.token(apptest.Claims{"aud": public + keyless}), ping), 200)
	want(t, g.postWith(g.token(nil), ping), 401, "audience")

	// Keys work on, and there is no 401 where no token could help.
	want(t, g.postWith("my-auth-key", ping), 200)
	want(t, g.post(ping), 200)
	want(t, g.Fetch(http.MethodPost, keyless+"/wrong", ping), 403)
	want(t, g.Fetch(http.MethodGet, "/rnacos/mcp/sse/my-server", ""), 403)
	for _, other := range []string{"/rnacos/mcp/nekobot", "/rnacos/mcp/absent"} {
		want(t, g.Fetch(http.MethodPost, other, ping), 403)
		want(t, g.Fetch(http.MethodGet, metadata+other, ""), 404)
	}
}

func TestOnlyTokensMeantForTheServerAreAccepted(t *testing.T) {
	g := startGuarded(t, apptest.Options{})
	good := strings.Split(g.token(nil), ".")
	wider := strings.Split(g.token(apptest.Claims{"sub": "root"}), ".")
	headed := func(header string) string {
		return base64.RawURLEncoding.EncodeToString([]byte(header)) + "." + good[1] + "."
	}
	for token, reason := range map[string]string{
		g.token(apptest.Claims{"aud": g.URL + "/rnacos/mcp/nekobot"}):     "audience",
		g.token(apptest.Claims{"aud": g.URL}):                             "audience",
		g.token(apptest.Claims{"aud": nil}):                               "audience",
		g.token(apptest.Claims{"exp": time.Now().Unix() - 1}):             "expired",
		g.token(apptest.Claims{"exp": nil}):                               "needs an exp",
		g.token(apptest.Claims{"sub": ""}):                                "a sub",
		g.token(apptest.Claims{"nbf": time.Now().Unix() + 3600}):          "not valid yet",
		g.token(apptest.Claims{"iss": g.issuer.URL + "2"}):                "another issuer",
		g.token(apptest.Claims{"cnf": map[string]string{"jkt": "print"}}): "bearer tokens",
		g.token(apptest.Claims{"pad": strings.Repeat("x", 16<<10)}):       "16 KiB",
		good[0] + "." + wider[1] + "." + good[2]:                          "not signed",
		headed(`{"alg":"none"}`):                                          "JWT",
		headed(`{"alg":"HS256"}`) + good[2]:                               "JWT",
		"a-wrong-key":                                                     "neither a key",
	} {
		reply := g.postWith(token, ping)
		want(t, reply, 401, reason, "!"+token)
		holds(t, reply.Header.Get("WWW-Authenticate"), `error="invalid_token"`, "resource_metadata=")
	}
	want(t, g.postWith(g.token(apptest.Claims{"aud": []string{"other", g.URL + keyless + "/"}, "scope": nil, "scp": []string{"mcp:call"}}), listing), 200, "query")

	g.setting.Audience, g.setting.Subjects = "api://catflap", []string{"bob"}
	g.save()
	want(t, g.postWith(g.token(apptest.Claims{"sub": "bob"}), ping), 401, "audience")
	want(t, g.postWith(g.token(apptest.Claims{"aud": "api://catflap"}), ping), 403, "subject")
	want(t, g.postWith(g.token(apptest.Claims{"aud": "api://catflap", "sub": "bob"}), ping), 200)

	g.issuer.Down.Store(true)
	g.fixture = g.sibling()
	want(t, g.postWith(g.token(nil), ping), 503, "cannot be checked", "!"+g.issuer.URL)
}

func TestTokenScopesAreMapped(t *testing.T) {
	g := startGuarded(t, apptest.Options{})
	apptest.Do(g.App, registry.SetServerTool{ServerEdit: registry.ServerEdit{Server: "my-server"}, Binding: model.Binding{Builtin: "web_*"}})
	apptest.Do(g.App, registry.PublishServer{ServerEdit: registry.ServerEdit{Server: "my-server"}})
	caller, reader := g.token(nil), g.token(apptest.Claims{"scope": "mcp:read admin web.write"})
	want(t, g.postWith(caller, listing), 200, `"query"`, "!web_list_memories")
	want(t, g.postWith(reader, listing), 200, `!"name":"query"`, `"web_list_memories"`, `!"web_send_message"`)
	want(t, g.postWith(reader, call("web_list_memories", "{}")), 200, `"isError":false`)
	want(t, g.postWith(reader, call("web_send_message", "{}")), 200, "permission_denied")

	for token, scope := range map[string]string{reader: "mcp:call", g.token(apptest.Claims{"scope": "admin tools.call"}): "mcp:call mcp:read"} {
		reply := g.postWith(token, call("query", "{}"))
		want(t, reply, 403)
		holds(t, reply.Header.Get("WWW-Authenticate"), `error="insufficient_scope"`, `scope="`+scope+`"`, "resource_metadata=")
	}

	apptest.Do(g.App, registry.UpdateServer{ServerEdit: registry.ServerEdit{Server: myServer.Server}, ToolSearch: new(true)})
	want(t, g.postWith(reader, call("search_tools", `{"query":"list memories"}`)), 200, "web_list_memories")
	want(t, g.postWith(reader, call("call_tool", `{"name":"query"}`)), 403, "query needs a token with the scope mcp:call")
}

func TestSessionsBelongToASubjectAndClient(t *testing.T) {
	g := startGuarded(t, apptest.Options{})
	alice := g.token(nil)
	id := g.postWith(alice, initialize).Header.Get(session)
	stream := g.listen(alice, id)
	asking := g.open(http.MethodPost, keyless, call("test_ask", "{}"), "Authorization", "Bearer "+alice, session, id)
	asking.next("asking")
	_, question, _ := strings.Cut(asking.next("roots/list"), `"id":`)
	answer := func(who string) string {
		return `{"jsonrpc":"2.0","id":` + question[:strings.Index(question[1:], `"`)+2] + `,"result":{"from":"` + who + `"}}`
	}

	for _, other := range []string{g.token(apptest.Claims{"sub": "bob"}), g.token(apptest.Claims{"azp": "another-app"})} {
		want(t, g.postWith(other, call("test_client", "{}"), session, id), 200, "!sampling")
		g.postWith(other, answer("another"), session, id)
		g.postWith(other, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`, session, id)
		g.Fetch(http.MethodDelete, keyless, "", "Authorization", "Bearer "+other, session, id)
	}

	refreshed := g.token(nil)
	want(t, g.postWith(refreshed, call("test_client", "{}"), session, id), 200, "sampling")
	g.postWith(refreshed, answer("alice"), session, id)
	asking.next("alice", "!another")
	g.disable("hang")
	stream.next("list_changed")
	g.Fetch(http.MethodDelete, keyless, "", "Authorization", "Bearer "+refreshed, session, id)
	stream.ends()
}

func TestAStreamEndsWithItsTokensStanding(t *testing.T) {
	g := startGuarded(t, apptest.Options{})
	alice, bob := g.listen(g.token(nil), "a"), g.listen(g.token(apptest.Claims{"sub": "bob"}), "b")
	// On a slow machine this token may expire before its stream opens, which ends it too.
	brief := g.open(http.MethodGet, keyless, "", session, "c", "Authorization", "Bearer "+g.token(apptest.Claims{"exp": time.Now().Unix() + 2}))
	brief.next()
	brief.ends()

	g.setting.Subjects = []string{"alice"}
	g.save()
	bob.ends()
	g.disable("hang")
	alice.next("list_changed")
	apptest.Do(g.App, registry.RemoveOAuth{ServerRef: myServer})
	alice.ends()
	want(t, g.postWith(g.token(nil), ping), 403)
}

func TestASubscriptionOutlivesTheTokenThatMadeIt(t *testing.T) {
	const uri = "note://one"
	g := startGuarded(t, apptest.Options{})
	notes := sdk.NewServer(&sdk.Implementation{Name: "notes"}, &sdk.ServerOptions{
		SubscribeHandler:   func(context.Context, *sdk.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *sdk.UnsubscribeRequest) error { return nil },
	})
	notes.AddResource(&sdk.Resource{Name: "one", URI: uri}, nil)
	upstream := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return notes }, nil))
	t.Cleanup(func() { go upstream.Close() }) // Catflap holds a stream there until it closes, after this.
	apptest.Do(g.App, apply.Apply{Force: true, Config: apptest.Config(t,
		`{upstreams: [{name: notes, url: "`+upstream.URL+`"}], servers: [{uniqueKey: my-server, tools: [{upstream: notes}]}]}`)})

	id := g.postWith(g.token(nil), initialize).Header.Get(session)
	var brief string
	for life := int64(1); ; life++ { // A slow machine needs a longer token.
		brief = g.token(apptest.Claims{"exp": time.Now().Unix() + life})
		if reply := g.postWith(brief, `{"jsonrpc":"2.0","id":2,"method":"resources/subscribe","params":{"uri":"`+uri+`"}}`, session, id); reply.Status != 401 || life > 9 {
			want(t, reply, 200, `"result"`)
			break
		}
	}
	old := g.open(http.MethodGet, keyless, "", "Authorization", "Bearer "+brief, session, id)
	old.next()
	old.ends()

	stranger, renewed := g.listen(g.token(apptest.Claims{"sub": "bob"}), id), g.listen(g.token(nil), id)
	apptest.Check(t, notes.ResourceUpdated(t.Context(), &sdk.ResourceUpdatedNotificationParams{URI: uri}))
	renewed.next("notifications/resources/updated", uri)
	apptest.Do(g.App, registry.RemoveOAuth{ServerRef: myServer})
	stranger.ends()
}
