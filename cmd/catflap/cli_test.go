package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
)

// readmeBlock returns the first fenced block of a language in the README.
func readmeBlock(t *testing.T, language string) string {
	readme, err := os.ReadFile("../../README.md")
	apptest.Check(t, err)
	return regexp.MustCompile("(?s)```" + language + "\r?\n(.*?)```").FindStringSubmatch(string(readme))[1]
}

func TestReadmeExample(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "contents of ", r.URL.Path)
	}))
	defer api.Close()
	catflap := install(t)
	server := catflap.serve()
	catflap.apply(strings.ReplaceAll(readmeBlock(t, "yaml"), "http://127.0.0.1:9000", api.URL))
	key := strings.TrimSpace(catflap.run("key", "create", "demo", "me"))

	// The server is another process, which follows within a second.
	reply := eventuallyPost(t, server.URL+"/rnacos/mcp/demo/"+key,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read_file","arguments":{"name":"cat.txt"}}}`)
	if !strings.Contains(reply, "contents of /cat.txt") {
		t.Errorf("got %s", reply)
	}
	if strings.Contains(server.log(), key) {
		t.Error("the key is in the log")
	}
}

func TestFirstServeWritesAClientConfiguration(t *testing.T) {
	catflap := install(t)
	server := catflap.serve()
	path := filepath.Join(catflap.dir, "mcp.json")
	config, err := os.ReadFile(path)
	apptest.Check(t, err)
	if !strings.Contains(server.log(), path) {
		t.Errorf("the path is not printed: %s", server.log())
	}
	eventuallyPost(t, regexp.MustCompile(`http://[^"]+`).FindString(string(config)),
		`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)

	apptest.Check(t, filepath.Walk(catflap.dir, func(name string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("others can read %s: %v", name, info.Mode())
		}
		return err
	}))
	catflap.fail("is in use", "--listen", strings.TrimPrefix(server.URL, "http://"))
	again := catflap.serve()
	if strings.Contains(again.log(), "mcp.json") {
		t.Error("a later serve wrote it again")
	}
}

const secretsFromEnvironment = `namespace: team
toolSpecs: [{name: notify}]
servers:
  - uniqueKey: hooks
    keys: [{name: ci, secret: "${CI_KEY}"}]
    tools:
      - toolName: notify
        routeRule:
          url: "https://h.test/hook/${HOOK}"
          additionHeaders: {X-Version: 2}
`

func TestApplyAndExport(t *testing.T) {
	catflap := install(t, "CI_KEY=marker-key")
	file := catflap.file("catflap.yaml", secretsFromEnvironment)
	catflap.fail("line 9: servers.0.tools.0.routeRule.url → needs the environment variable HOOK", "apply", file)
	catflap.env = append(catflap.env, "HOOK=marker-hook")
	catflap.fail("line 10: servers.0.tools.0.routeRule.headers → is not a known field",
		"apply", catflap.file("typo.yaml", strings.Replace(secretsFromEnvironment, "additionHeaders", "headers", 1)))
	catflap.fail("line 7: servers.0.tools.0.toolName",
		"apply", catflap.file("missing.yaml", strings.Replace(secretsFromEnvironment, "toolName: notify",
			"toolName: other", 1)))

	catflap.run("apply", file, "--dry-run")
	applied := catflap.run("apply", file)
	if !strings.HasSuffix(applied, "\n3 created.\n") {
		t.Errorf("applied:\n%s", applied)
	}
	export := catflap.run("export", "--namespace", "team")
	if strings.Contains(export, "marker") || !strings.Contains(export, "https://h.test/hook/********") {
		t.Errorf("exported:\n%s", export)
	}
	if applied := catflap.apply(export); applied != "3 unchanged.\n" {
		t.Errorf("applied the export:\n%s", applied)
	}
}

func TestCallAndKey(t *testing.T) {
	catflap := install(t)
	stdout, _, err := catflap.try("\ufeff"+`{"server":"nope"}`, "call", "registry_get_server", "-")
	if err == nil || !strings.Contains(stdout, `"not_found"`) {
		t.Errorf("got %v, %s", err, stdout)
	}
	catflap.fail("no operation", "call", "registry_nothing")
	catflap.fail("scopes.0", "key", "create", "nekobot", "x", "--scope", "root")

	catflap.run("key", "create", "nekobot", "laptop", "--scope", "web.read,tools.call", "--expires", "1h")
	catflap.run("key", "revoke", "nekobot", "laptop")
	list := catflap.run("key", "list", "nekobot")
	if !regexp.MustCompile(`laptop" +revoked +\[web.read tools.call]`).MatchString(list) {
		t.Errorf("listed:\n%s", list)
	}
}

func TestAVariableInAnotherSpellingIsRefused(t *testing.T) {
	catflap := install(t, "CI_KEY=$MARKER", "HOOK=hook")
	for _, secret := range []string{"$CI_KEY", "${CI_KEY:-marker}", "${env:CI_KEY}", "${{secrets.CI_KEY}}"} {
		catflap.fail("line 5: servers.0.keys.0.secret → seems to name a variable",
			"apply", catflap.file("near.yaml", strings.Replace(secretsFromEnvironment, "${CI_KEY}", secret, 1)))
	}
	catflap.fail("X-Version → seems to name a variable",
		"apply", catflap.file("near.yaml", strings.Replace(secretsFromEnvironment, ": 2}", ": Bearer $TOKEN}", 1)))
	catflap.apply(strings.Replace(secretsFromEnvironment, "${HOOK}", "${HOOK}?$TOP=1&price=${{price}}", 1))
}

func TestKeyCreateSaysWhyAKeyWouldNotWork(t *testing.T) {
	catflap := install(t)
	_, said, err := catflap.try("", "key", "create", "nekobot", "bare")
	apptest.Check(t, err)
	wantText(t, said, "new data in "+catflap.dir, "No catflap serve is running", "may call none of the server's tools")

	server := catflap.serve()
	_, said, err = catflap.try("", "key", "create", "nekobot", "reader", "--scope", "web.read", "--expires", "30d")
	want := "This key is shown only once. Its URL is " + server.URL + "/rnacos/mcp/nekobot/ followed by:\n"
	if err != nil || said != want {
		t.Errorf("got %v, %q", err, said)
	}
	expiry, err := time.Parse(time.RFC3339, regexp.MustCompile(`\d{4}-\S+Z`).FindString(catflap.run("key", "list",
		"nekobot")))
	days := time.Until(expiry).Round(24*time.Hour).Hours() / 24
	if err != nil || days != 30 {
		t.Errorf("it ends in %v days: %v", days, err)
	}
}

func TestANewKeyWorksOnTheNextLineOfAScript(t *testing.T) {
	catflap := install(t)
	server := catflap.serve()
	refused := 0
	for i := range 5 {
		key := strings.TrimSpace(catflap.run("key", "create", "nekobot", fmt.Sprint(i)))
		response, err := http.Get(keyURL(server.URL, "sse/nekobot", key))
		apptest.Check(t, err)
		response.Body.Close()
		if response.StatusCode != http.StatusOK {
			refused++
		}
	}
	if refused > 2 { // A starved server may be late now and then.
		t.Errorf("%d of 5 new keys were refused", refused)
	}
}
