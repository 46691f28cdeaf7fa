package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/meaning/meaningtest"
)

const (
	teamURL       = "https://gateway.invalid"
	teamPath      = "/rnacos/mcp/team"
	alicePassword = marker + "-password"
	aliceKey      = marker + "-personal-key"
	aliceToken    = marker + "-connection"
	connectPath   = "/me/connections/public/git/connect"
)

const teamConfig = `
connections: [{name: git, origins: ["http://git.invalid"], token: {header: X-Token}}]
search: {model: embedder}
toolSpecs: [{name: get_report}]
servers:
  - uniqueKey: team
    logBodies: true
    resultBudget: 8000
    access: [{group: eng, scopes: [tools.call, web.write]}]
    tools:
      - {builtin: "web_*"}
      - {toolName: get_report, routeRule: {url: "http://git.invalid/report", connection: git}}
    overrides: [{tool: get_report, as: report, description: A long report, fields: [lines]}]
`

// team is an installation with a person, alice, who has a key and a token for a connection. Its one server has a
// result budget, and its searches an embedding model.
type team struct {
	*installation
	server *process
	// cookie is alice's in the console.
	cookie string
}

// digestOf tells tokens apart in results, from which the tokens themselves are scrubbed.
func digestOf(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

// teamProxy plays the team's backends, and returns the variable that sends requests to it. So no port is stored,
// and a recorded database can call them too.
func teamProxy(t *testing.T) string {
	routes := http.NewServeMux()
	routes.Handle("models.invalid/v1/embeddings", meaningtest.Start(t))
	routes.HandleFunc("git.invalid/report", func(w http.ResponseWriter, r *http.Request) {
		token := r.Header.Get("X-Token")
		fmt.Fprintf(w, `{"lines":[%s"signed %s %s"],"dropped":"signed by nobody"}`,
			strings.Repeat(`"a line of the report",`, 500), digestOf(token), token)
	})
	routes.Handle("changing.invalid/mcp", mcp.NewStreamableHTTPHandler(changingServer,
		&mcp.StreamableHTTPOptions{DisableLocalhostProtection: true}))
	var proxy *httptest.Server
	proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			tunnel(w, proxy.Listener.Addr().String())
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return "HTTP_PROXY=" + proxy.URL
}

// changingServer describes its tool differently in each session.
func changingServer(*http.Request) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "changing"}, nil)
	server.AddTool(&mcp.Tool{Name: "now", Description: rand.Text(), InputSchema: map[string]string{"type": "object"}}, nil)
	return server
}

func tunnel(w http.ResponseWriter, address string) {
	near, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	far, err := new(net.Dialer).DialContext(context.Background(), "tcp", address)
	if err != nil {
		return
	}
	defer far.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(near, far) }()
	_, _ = io.Copy(far, near)
}

// joinTeam is for an installation that holds the team already.
func joinTeam(i *installation) *team {
	i.env = append(i.env, teamProxy(i.t), "NO_PROXY=", "no_proxy=", "CATFLAP_PUBLIC_URL="+teamURL)
	return &team{installation: i}
}

func startTeam(i *installation) *team {
	m := joinTeam(i)
	m.feed(alicePassword+"\n", "user", "add", "alice", "--role", "member", "--group", "eng")
	m.run("call", "web_save_ai_model", `{"name":"embedder","model":"embedder","purpose":"embedding",`+
		`"base_url":"http://models.invalid/v1","api_key":"`+marker+`-embedder"}`)
	m.apply(teamConfig)
	m.run("call", "registry_create_key", `{"server":"team","name":"laptop","user":"alice","secret":"`+aliceKey+
		`","scopes":["tools.call","web.write"]}`)
	m.feed(aliceToken+"\n", "connect", "git", "--user", "alice")
	return m
}

// feed runs a command that must succeed, with stdin as its input.
func (i *installation) feed(stdin string, args ...string) {
	i.t.Helper()
	_, stderr, err := i.try(stdin, args...)
	if err != nil {
		i.t.Fatalf("catflap %s: %v\n%s", args[0], err, stderr)
	}
}

// restart starts a server. Alice signs in to each, since a cookie is for one port.
func (m *team) restart() {
	m.server = m.serve()
	m.server.client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}
	m.cookie = m.signIn("alice", alicePassword)
}

func (m *team) fetch(method, path, body string, headers ...string) apptest.Reply {
	return m.server.curl(m.t, method, path, body, headers...)
}

func (m *team) signIn(name, password string) (cookie string) {
	reply := m.fetch(http.MethodPost, "/sign-in", "name="+name+"&password="+password,
		"Content-Type", "application/x-www-form-urlencoded")
	wantReply(m.t, reply, http.StatusSeeOther)
	cookie, _, _ = strings.Cut(reply.Header.Get("Set-Cookie"), ";")
	return cookie
}

func (m *team) register() *apptest.OAuthClient {
	return apptest.Register(m.t, m.fetch, teamURL+teamPath, "Editor")
}

// teamCall confirms the tools that write.
func teamCall(tool, members string) string {
	if strings.HasPrefix(tool, "web_add") || strings.HasPrefix(tool, "web_delete") {
		members += `,"confirm":true`
	}
	return callOf(tool, "{"+members+"}")
}

func resultOf(reply string) gjson.Result {
	return gjson.Parse(gjson.Get(reply, "result.content.0.text").Str)
}

// call returns the JSON result of a call that must succeed. The bearer is a key or an access token.
func (m *team) call(bearer, tool, members string) gjson.Result {
	m.t.Helper()
	reply := m.server.postJSON(m.t, teamPath, teamCall(tool, members), "Authorization", "Bearer "+bearer)
	wantReply(m.t, reply, http.StatusOK, `"isError":false`)
	return resultOf(reply.Body)
}

// readOn returns the line at the end of a stored report, which says whose token fetched it.
func (m *team) readOn(bearer, id string) string {
	m.t.Helper()
	return m.call(bearer, "read_result", `"id":"`+id+`","grep":"signed"`).Get("items").Raw
}

func (m *team) awaitVectors() {
	waitUntil(m.t, "every text has its vector", func() bool {
		status := gjson.Parse(m.run("call", "registry_get_search"))
		return status.Get("indexed").Int() > 0 && status.Get("pending").Int() == 0
	})
}
