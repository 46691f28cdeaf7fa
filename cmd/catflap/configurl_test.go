package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAVariableKeepsItsValueInAURL(t *testing.T) {
	const password, token = "marker/w#rd:9%z猫?", "marker+b/c&d=e f=="
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, got, _ := r.BasicAuth()
		query := r.URL.Query()
		fmt.Fprint(w, r.URL.Path, " ", got == password, query.Get("k") == token, query.Get("e") == "a+b", " ", query.Get("k"))
	}))
	defer api.Close()
	catflap := install(t, "PASSWORD="+password, "TOKEN="+token, "ESCAPED=a%2Bb", "STEPS=a/b",
		"API="+strings.TrimPrefix(api.URL, "http://"))
	catflap.apply(`
toolSpecs: [{name: ask}]
servers:
  - uniqueKey: demo
    keys: [{name: ci, secret: a-key-for-this-test}]
    tools: [{toolName: ask, routeRule: {url: "http://me:${PASSWORD}@${API}/${STEPS}?k=${TOKEN}&e=${ESCAPED}"}}]
`)
	reply := eventuallyPost(t, catflap.serve().URL+"/rnacos/mcp/demo/a-key-for-this-test",
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ask"}}`)
	wantText(t, reply, "/a/b true true true ********")
	shown := reply + catflap.run("export")
	if strings.Contains(shown, "marker") {
		t.Errorf("a secret shows:\n%s", shown)
	}
}
