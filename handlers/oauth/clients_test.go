package oauth_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

const clientsDir = "../../cmd/catflap/testdata/clients"

// startBehindProxy serves a team under a path, through a proxy that passes on nothing else.
func startBehindProxy(t *testing.T) (team, *consoletest.Browser) {
	if apptest.Location(t).URL != "" {
		t.Skip("other programs see no difference between the engines")
	}
	paths := http.NewServeMux()
	proxy := httptest.NewServer(paths)
	t.Cleanup(proxy.Close)
	tm := startTeam(t, apptest.Options{PublicURL: proxy.URL + "/gateway"})
	direct, err := url.Parse(tm.URL)
	apptest.Check(t, err)
	paths.Handle("/gateway/", httputil.NewSingleHostReverseProxy(direct))
	return tm, consoletest.NewBrowser(t, &apptest.App{URL: tm.Authorizations.Issuer})
}

// runSigningIn runs a program, presses Allow at the address that it prints, and returns its output.
func runSigningIn(t *testing.T, tm team, browser *consoletest.Browser, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = clientsDir
	command.Env = append(os.Environ(), "BROWSER=true", "DISPLAY=", "MCP_REMOTE_CONFIG_DIR="+t.TempDir())
	pipe, err := command.StdoutPipe()
	apptest.Check(t, err)
	command.Stderr = command.Stdout
	apptest.Check(t, command.Start())
	var output strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(pipe, &output)); lines.Scan(); {
		path, ok := strings.CutPrefix(lines.Text(), tm.Authorizations.Issuer+"/oauth/authorize")
		if !ok {
			continue
		}
		browser.Open("/oauth/authorize" + path)
		if strings.HasPrefix(browser.Path(), "/sign-in") {
			browser.Submit("name", "member", "password", consoletest.Password)
		}
		browser.Sees("asks to use the server team as you", "A program on this computer")
		browser.Follow("[value=allow]")
	}
	if err := command.Wait(); err != nil {
		t.Fatalf("%v: %v\n%s", args, err, output.String())
	}
	return output.String()
}

func TestRealClientsSignIn(t *testing.T) {
	_, err := os.Stat(filepath.Join(clientsDir, "node_modules", "mcp-remote"))
	apptest.Need(t, "npm install in "+clientsDir, err)
	apptest.Need(t, "Python's mcp package", exec.CommandContext(t.Context(), "python3", "-c", "import mcp").Run())
	tm, browser := startBehindProxy(t)
	for _, client := range [][]string{
		{"node", "signin.mjs", "v1"}, {"node", "signin.mjs", "v2"}, {"node", "signin.mjs", "mcp-remote"}, {"python3", "signin.py"},
	} {
		output := runSigningIn(t, tm, browser, client[0], append(client[1:], "greet", tm.client.Resource)...)
		if !strings.Contains(output, "result: hello\n") {
			t.Errorf("%v printed\n%s", client, output)
		}
	}
	browser.Open("/me/clients")
	browser.Sees("TypeScript v1", "TypeScript v2", "MCP CLI Proxy", "Python")
}

func TestConformanceOfTheAuthorizationServer(t *testing.T) {
	const suite = "node_modules/@modelcontextprotocol/conformance/dist/index.js"
	_, err := os.Stat(filepath.Join(clientsDir, suite))
	apptest.Need(t, "npm install in "+clientsDir, err)
	tm, browser := startBehindProxy(t)
	free := httptest.NewServer(nil)
	free.Close()
	_, port, _ := net.SplitHostPort(free.Listener.Addr().String())
	output := runSigningIn(t, tm, browser, "node", suite, "authorization", "--url", tm.Authorizations.Issuer,
		"--client-id", tm.client.ID, "--resource", tm.client.Resource, "--port", port)
	if !strings.Contains(output, "3 passed, 0 failed") {
		t.Error(output)
	}
}

func TestThePagesInABrowser(t *testing.T) {
	tm, browser := startBehindProxy(t)
	browser.SignIn("member")
	browser.Inspect("consent-refused", tm.Register("closed", "Editor").ConsentPath())
	browser.Sees("ask an administrator")

	// A client's callback may send the browser on to another origin.
	onward := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Welcome back") }))
	defer onward.Close()
	callback := httptest.NewServer(http.RedirectHandler(onward.URL, http.StatusFound))
	defer callback.Close()
	browser.Inspect("consent", tm.client.ConsentPath("redirect_uri", callback.URL+"/callback"))
	browser.Follow("[value=allow]")
	browser.Sees("Welcome back")

	browser.Inspect("me-clients", "/me/clients")
	browser.Follow("main td.actions button")
	browser.Sees("Editor is signed out", "No client is signed in")
}
