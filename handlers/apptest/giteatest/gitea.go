// Package giteatest runs a real Gitea on loopback for tests, as an API and as an OpenID Connect provider.
package giteatest

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
)

// Admin is the user that every Gitea starts with.
const Admin = "boss"

// Password is that of every user.
const Password = "a-gitea-password-1"

const startTimeout = time.Minute

// Offline mode and the empty update check keep it from calling any other host.
const settings = `RUN_USER = %[1]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
JWT_SIGNING_ALGORITHM = ES256
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = warn
`

// Gitea is a running Gitea.
type Gitea struct {
	// URL has no trailing slash. It is also the OpenID Connect issuer.
	URL string
	t   testing.TB
}

// Start runs a Gitea until the test ends, or skips the test when there is none. extra is added to its app.ini.
func Start(t testing.TB, extra ...string) *Gitea {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("CATFLAP_GITEA"), "gitea"))
	apptest.Need(t, "Gitea, on PATH or named by CATFLAP_GITEA", err)
	dir := t.TempDir()
	port := freePort(t)
	file := filepath.Join(dir, "app.ini")
	writeSettings(t, file, port, extra)

	command := func(arguments ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, append(arguments, "--work-path", dir, "--config", file)...)
		cmd.Env = append(os.Environ(), "HOME="+dir)
		return cmd
	}
	for _, arguments := range [][]string{
		{"migrate"},
		{"admin", "user", "create", "--admin", "--username", Admin, "--password", Password, "--email", email(Admin)},
	} {
		output, err := command(arguments...).CombinedOutput()
		if err != nil {
			t.Fatalf("gitea %s: %v\n%s", arguments[0], err, output)
		}
	}
	web := command("web")
	web.Stdout = t.Output()
	web.Stderr = web.Stdout
	apptest.Check(t, web.Start())
	t.Cleanup(func() { _ = web.Wait() }) // The test's context has killed it by then.

	g := &Gitea{URL: fmt.Sprintf("http://127.0.0.1:%d", port), t: t}
	g.awaitStart()
	return g
}

func writeSettings(t testing.TB, file string, port int, extra []string) {
	runner, err := user.Current()
	apptest.Check(t, err)
	text := fmt.Appendf(nil, settings, runner.Username, port)
	for _, lines := range extra {
		text = fmt.Appendln(text, lines)
	}
	apptest.Check(t, os.WriteFile(file, text, 0o600))
}

// freePort is needed because Gitea must know its own URL before it listens.
func freePort(t testing.TB) int {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	apptest.Check(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (g *Gitea) awaitStart() {
	deadline := time.Now().Add(startTimeout)
	for {
		_, err := g.request(Admin, http.MethodGet, "/user", "")
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			g.t.Fatalf("Gitea did not start: %v", err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func email(name string) string { return name + "@example.com" }
