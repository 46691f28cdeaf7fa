package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/giteatest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func (i *installation) addMember(name string) {
	i.t.Helper()
	_, _, err := i.try(consoletest.Password+"\n", "user", "add", name, "--role", "member", "--group", "eng")
	apptest.Check(i.t, err)
}

// member is someone's MCP client on the server team.
type member struct {
	t       *testing.T
	session *mcp.ClientSession
}

func (i *installation) clientOf(name string, server *process) member {
	i.t.Helper()
	key := strings.TrimSpace(i.run("key", "create", "team", name, "--user", name))
	session, err := mcp.NewClient(&mcp.Implementation{Name: name}, nil).Connect(i.t.Context(),
		&mcp.StreamableClientTransport{Endpoint: server.URL + "/rnacos/mcp/team/" + key}, nil)
	apptest.Check(i.t, err)
	i.t.Cleanup(func() { _ = session.Close() })
	return member{i.t, session}
}

// gets calls a tool, and checks that its result holds a text.
func (m member) gets(want, tool, arguments string) {
	m.t.Helper()
	result, err := m.session.CallTool(m.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	apptest.Check(m.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	if !strings.Contains(text, want) {
		m.t.Errorf("%s gave %s, want %q", tool, text, want)
	}
}

func TestTwoPeopleOpenGiteaIssuesUnderTheirOwnNames(t *testing.T) {
	t.Parallel()
	const tokenLife = 3 * time.Second
	gitea := giteatest.Start(t, "[oauth2]", fmt.Sprint("ACCESS_TOKEN_EXPIRATION_TIME = ", tokenLife.Seconds()),
		"INVALIDATE_REFRESH_TOKENS = true")
	gitea.AddRepository(giteatest.Admin, "site")
	i := install(t)
	i.addMember(gitea.AddUser("alice"))
	i.addMember(gitea.AddUser("bob"))
	server := i.serve()
	client := gitea.AddApplication("Catflap", server.URL+"/me/connections/callback")
	i.apply(fmt.Sprintf(`
connections:
  - {name: pasted, origins: [%q], token: {header: Authorization, prefix: "token "}}
  - name: signed
    origins: [%[1]q]
    oauth: {issuer: %[1]q, clientId: %q, clientSecret: %q, scopes: ["read:user", "write:issue"]}
servers: [{uniqueKey: team, access: [{group: eng}]}]`, gitea.URL, client.ClientID, client.ClientSecret))
	importAs := func(prefix string, more ...string) {
		i.run(append([]string{
			"import", gitea.URL + "/swagger.v1.json", "--server", "team", "--include", "*issueCreateIssue",
			"--prefix", prefix,
		}, more...)...)
	}
	importAs("pasted_", "--connection", "pasted")
	importAs("signed_", "--connection", "signed")

	alice := i.clientOf("alice", server)
	bob := i.clientOf("bob", server)
	const issue = `{"owner":"boss","repo":"site","title":"Hello"}`
	alice.gets("connection_required", "pasted_issueCreateIssue", issue)

	browser := consoletest.NewBrowser(t, &apptest.App{URL: server.URL})
	browser.SignIn("bob")
	browser.Open("/me/connections/public/signed/connect")
	browser.Submit()
	giteatest.SignIn(browser, "bob")
	giteatest.Consent(browser)
	browser.Sees("signed is connected.")
	signedIn := time.Now()
	_, _, err := i.try(gitea.Token("alice"), "connect", "pasted", "--user", "alice")
	apptest.Check(t, err)

	openIssues := func() {
		t.Helper()
		alice.gets(`"login":"alice"`, "pasted_issueCreateIssue", issue)
		bob.gets(`"login":"bob"`, "signed_issueCreateIssue", issue)
		alice.gets("connection_required", "signed_issueCreateIssue", issue)
		bob.gets("connection_required", "pasted_issueCreateIssue", issue)
	}
	openIssues()
	// Importing again keeps the connection, whether it is named again or not.
	importAs("pasted_")
	importAs("signed_", "--connection", "signed")
	time.Sleep(time.Until(signedIn.Add(tokenLife + time.Second)))
	openIssues()

	authors := gitea.API(giteatest.Admin, http.MethodGet, "/repos/boss/site/issues", "").Get("#.user.login").Raw
	if strings.Count(authors, "alice") != 2 || strings.Count(authors, "bob") != 2 || strings.Count(authors, ",") != 3 {
		t.Errorf("Gitea has issues by %s", authors)
	}
}

func TestOneCatflapSignsInToAnother(t *testing.T) {
	t.Parallel()
	far := install(t)
	far.addMember("carol")
	far.apply(`servers: [{uniqueKey: notes, access: [{group: eng, scopes: [web.write]}], tools: [{builtin: "web_*_memor*"}]}]`)
	upstream := far.serve()
	near := install(t)
	near.addMember("alice")
	near.addMember("bob")
	near.apply(fmt.Sprintf(`
connections: [{name: notes, origins: [%q], oauth: {}}]
upstreams: [{name: notes, url: %[1]s/rnacos/mcp/notes, connection: notes}]
servers: [{uniqueKey: team, access: [{group: eng}], tools: [{upstream: notes}]}]`, upstream.URL))
	server := near.serve()

	browser := consoletest.NewBrowser(t, &apptest.App{URL: server.URL})
	signIn := func() {
		browser.Open("/me/connections/public/notes/connect")
		browser.Submit()
	}
	allow := func() {
		browser.Sees("asks to use the server notes as you")
		browser.Follow("[value=allow]")
		browser.Sees("notes is connected.")
	}
	browser.SignIn("alice")
	signIn()
	browser.Submit("name", "carol", "password", consoletest.Password)
	allow()

	alice := near.clientOf("alice", server)
	alice.gets("memory_id", "web_add_memory", `{"title":"Tea","content":"Likes oolong","confirm":true}`)
	alice.gets("oolong", "web_list_memories", "{}")
	near.clientOf("bob", server).gets("connection_required", "web_list_memories", "{}")
	calls := far.run("call", "registry_list_calls", "{}")
	if !strings.Contains(calls, "user:carol") {
		t.Errorf("the upstream logged no call by carol: %s", calls)
	}

	browser.Do(chromedp.Navigate(upstream.URL + "/me/clients"))
	browser.Sees("Catflap")
	browser.Follow(`form[action$="/revoke"] button`)
	alice.gets("needs signing in again", "web_list_memories", "{}")
	signIn()
	allow()
	alice.gets("oolong", "web_list_memories", "{}")
}
