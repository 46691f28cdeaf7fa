package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestConnectTakesATokenOrPrintsALink(t *testing.T) {
	const token = "alice-Zq81xKpw03LmVt"
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%.11s", r.Header.Get("Authorization"))
	}))
	defer api.Close()
	i := install(t, "NOTES_SECRET=a-client-secret-81xKpw03")
	_, _, err := i.try("a long password\n", "user", "add", "alice", "--role", "member", "--group", "eng")
	apptest.Check(t, err)
	document := i.file("git.json", `{"openapi":"3.0.0","info":{"title":"Git","version":"1"},
		"paths":{"/user":{"get":{"operationId":"whoami","responses":{}}}}}`)
	i.apply(fmt.Sprintf(`
connections:
  - {name: git, origins: [%q], token: {header: Authorization, prefix: "token "}}
  - {name: notes, origins: [%[1]q], oauth: {clientId: catflap, clientSecret: "${NOTES_SECRET}"}}
servers:
  - uniqueKey: team
    access: [{group: eng}]
    tools: [{openapi: %q, baseUrl: %[1]q, connection: git}]`, api.URL, document))
	key := strings.TrimSpace(i.run("key", "create", "team", "laptop", "--user", "alice"))
	server := i.serve()
	wants := func(got string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			if !strings.Contains(got, text) {
				t.Errorf("no %q in %s", text, got)
			}
		}
	}
	whoami := func() string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/rnacos/mcp/team/"+key,
			strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"whoami"}}`))
		apptest.Check(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
		response, err := http.DefaultClient.Do(request)
		apptest.Check(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		apptest.Check(t, err)
		return string(body)
	}

	wants(whoami(), "connection_required", server.URL+"/me")
	i.fail("user → is required", "connect", "git")
	_, _, err = i.try(token+"\n", "connect", "git", "--user", "alice")
	apptest.Check(t, err)
	wants(whoami(), "token alice")
	wants(i.run("connect", "notes", "--user", "alice"), server.URL+"/me/connections/public/notes/connect?user=alice")

	exported := i.run("export")
	if strings.Contains(exported, token) || strings.Contains(exported, "a-client-secret") {
		t.Errorf("the export holds a secret: %s", exported)
	}
	wants(i.apply(exported), "unchanged")
	wants(whoami(), "token alice")
	i.run("connect", "git", "--user", "alice", "--remove")
	wants(whoami(), "connection_required")
}
