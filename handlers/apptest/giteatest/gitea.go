// Package giteatest runs a real Gitea on loopback for tests, as an API and as an OpenID Connect provider.
package giteatest

import (
	"cmp"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/giteatest/giteasetup"
)

// Admin is the user that every Gitea starts with.
const Admin = "boss"

// Password is that of every user.
const Password = "a-gitea-password-1"

const startTimeout = time.Minute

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
	prepared, err := giteasetup.Prepare(giteasetup.Options{
		Command: func(arguments ...string) *exec.Cmd { return exec.CommandContext(t.Context(), program, arguments...) },
		Dir:     t.TempDir(), Admin: Admin, Password: Password, Extra: extra,
	})
	apptest.Check(t, err)
	web := prepared.Web
	web.Stdout = t.Output()
	web.Stderr = web.Stdout
	apptest.Check(t, web.Start())
	t.Cleanup(func() { _ = web.Wait() }) // The test's context has killed it by then.

	g := &Gitea{URL: "http://" + prepared.Address, t: t}
	g.awaitStart()
	return g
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
