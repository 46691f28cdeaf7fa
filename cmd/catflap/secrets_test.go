package main

import (
	"fmt"
	"html"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
)

// wantNoMarker fails the test if a text holds a secret, and returns the text.
func wantNoMarker(t *testing.T, where, text string) string {
	t.Helper()
	at := markerSpellings.FindStringIndex(text)
	if at != nil {
		t.Errorf("%s holds a secret: %q", where, text[max(at[0]-120, 0):min(at[1]+60, len(text))])
	}
	return text
}

func TestPlantedSecretsShowNowhere(t *testing.T) {
	backend := startTattler(t)
	catflap := install(t, plantedEnvironment...)
	command := func(succeeds bool, stdin string, args ...string) string {
		t.Helper()
		stdout, stderr, err := catflap.try(backend.fill(stdin), args...)
		if (err == nil) != succeeds {
			t.Errorf("catflap %s ended with %v: %s", args[0], err, stderr)
		}
		wantNoMarker(t, "catflap "+args[0], stdout+stderr)
		return stdout
	}
	command(true, plantedConfig, "apply", "-")
	for _, config := range brokenConfigs {
		command(false, config, "apply", "-")
	}
	command(false, "", "export", "--database",
		backend.fill("postgres://me:MARK-database@HOST/catflap?connect_timeout=5"))
	command(false, "", "export", "--database", backend.fill("postgres://me:MARK-database%@HOST:port/catflap"))

	server := catflap.serve()
	call := func(tool, arguments string) string {
		t.Helper()
		body := backend.fill(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool +
			`","arguments":{` + arguments + `}}}`)
		return wantNoMarker(t, tool, server.postJSON(t, "/rnacos/mcp/vault/"+marker+"-key", body).Body)
	}
	for _, tool := range append(plantedTools, "pid") {
		failed := strings.Contains(call(tool, ""), `"isError":true`)
		if failed != (tool != "good" && tool != "pid") {
			t.Errorf("%s failed: %t", tool, failed)
		}
	}
	for _, c := range plantedCalls {
		wantText(t, call(c.tool, `"confirm":true,`+c.arguments), c.outcome)
	}
	wantText(t, call("registry_get_upstream", `"name":"child"`), "started with the token ********")
	call("registry_refresh_upstream", `"confirm":true,"name":"talker"`)
	call("registry_check_nacos", "")
	call("registry_export", "")
	for _, place := range sentOut {
		if !backend.hasHeard(place) {
			t.Errorf("the %s secret never reached a backend", place)
		}
	}

	for _, path := range []string{
		"/rnacos/mcp/vault/MARK-wrong", "/rnacos/mcp/MARK-key", "/rnacos/mcp/MARK-key/vault",
		"/rnacos/mcp/sse/vault/MARK-wrong",
		"/rnacos/mcp/vault/MARK-key/more", "/rnacos/backup?token=MARK-wrong", "/rnacos/backup?token=MARK-backup",
		"/rnacos/v1/mcp/server/list", "/rnacos/v1/mcp/toolspec/list", "/rnacos/health", "/rnacos/metrics",
	} {
		wantNoMarker(t, path, server.curl(t, http.MethodGet, backend.fill(path), "", "Authorization", "Bearer "+marker+
			"-key").Body)
	}
	browseForMarkers(t, server)

	export := command(true, "", "export")
	wantText(t, export, "********")
	report := command(true, export, "apply", "-")
	if regexp.MustCompile(`(?m)^(created|changed|revoked)`).MatchString(report) {
		t.Errorf("applying the export changed something:\n%s", report)
	}
	calls := gjson.Get(command(true, "", "call", "registry_list_calls", `{"limit":1000}`), "calls.#.id").Array()
	if len(calls) < len(plantedCalls) {
		t.Errorf("only %d calls are logged", len(calls))
	}
	for _, id := range calls {
		call("registry_get_call", `"id":`+id.Raw)
	}
	command(true, "", "backup", "-")

	for name, content := range leftBehind(t, catflap, server) {
		wantNoMarker(t, name, content)
	}
}

// leftBehind stops the server, and returns its log and its files by name.
func leftBehind(t *testing.T, catflap *installation, server *process) map[string]string {
	server.stop(os.Interrupt)
	left := map[string]string{"the server's log": server.log()}
	apptest.Check(t, filepath.WalkDir(catflap.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		left[path] = string(content)
		return err
	}))
	return left
}

var consoleLink = regexp.MustCompile(`href="(/[^"#]*)`)

// browseForMarkers signs in as the administrator, tries each tool in the playground, and follows every link.
func browseForMarkers(t *testing.T, server *process) {
	var cookie string
	post := func(path, form string) apptest.Reply {
		// As a script, which is given no redirect to follow.
		reply := server.curl(t, http.MethodPost, path, form, "Content-Type", "application/x-www-form-urlencoded",
			"HX-Request", "true", "Cookie", cookie)
		wantNoMarker(t, path, reply.Body)
		return reply
	}
	wantReply(t, post("/sign-in", "name=admin&password="+marker+"-wrong"), http.StatusForbidden)
	cookie, _, _ = strings.Cut(post("/sign-in", "name=admin&password="+marker+"-admin").Header.Get("Set-Cookie"), ";")
	for _, tool := range plantedTools {
		wantReply(t, post("/playground?server=vault&tool="+tool, ""), http.StatusOK)
	}

	followLinks(t, server, cookie, "/overview", "/servers/vault/tools", "/upstreams/keyed/edit",
		"/upstreams/talker/edit", "/services/nacos", "/models/old/edit")
}

// followLinks searches every page that links lead to from start, among which must be the wanted ones.
func followLinks(t *testing.T, server *process, cookie, start string, wanted ...string) (pages []string) {
	// Filters and the playground multiply the links, so of those that differ only in their values a few will do.
	const perShape = 4
	queue := []string{start}
	seen := map[string]bool{}
	shapes := map[string]int{}
	for ; len(queue) > 0; queue = queue[1:] {
		page := wantNoMarker(t, queue[0], server.curl(t, http.MethodGet, queue[0], "", "Cookie", cookie).Body)
		pages = append(pages, page)
		for _, found := range consoleLink.FindAllStringSubmatch(page, -1) {
			link, err := url.Parse(html.UnescapeString(found[1]))
			apptest.Check(t, err)
			shape := fmt.Sprint(link.Path, slices.Sorted(maps.Keys(link.Query())))
			if !seen[link.String()] && shapes[shape] < perShape &&
				!strings.HasPrefix(link.Path, "/static/") && len(link.Query()) <= 3 {
				queue = append(queue, link.String())
				seen[link.String()] = true
				shapes[shape]++
			}
		}
	}
	for _, path := range wanted {
		if !seen[path] && !seen["/@public"+path] {
			t.Errorf("no link led to %s", path)
		}
	}
	t.Logf("searched %d pages", len(seen))
	return pages
}
