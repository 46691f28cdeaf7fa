package main

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

const consolePassword = "a-long-console-password"

const firstAdministrator = "RNACOS_INIT_ADMIN_PASSWORD=" + consolePassword

// consoleUser keeps cookies and sends an Origin as a browser does, but follows no redirect.
type consoleUser struct {
	t      *testing.T
	site   *url.URL
	client *http.Client
}

func newConsoleUser(t *testing.T, site string, transport http.RoundTripper) *consoleUser {
	parsed, err := url.Parse(site)
	apptest.Check(t, err)
	jar, err := cookiejar.New(nil)
	apptest.Check(t, err)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &consoleUser{t, parsed, &http.Client{Transport: transport, Jar: jar, CheckRedirect: stay}}
}

func (u *consoleUser) send(method, path string, form url.Values, headers ...string) apptest.Reply {
	u.t.Helper()
	request, err := http.NewRequestWithContext(u.t.Context(), method, u.site.String()+path,
		strings.NewReader(form.Encode()))
	apptest.Check(u.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Origin", u.site.Scheme+"://"+u.site.Host)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := u.client.Do(request) //nolint:bodyclose // readReply closes it.
	apptest.Check(u.t, err)
	return readReply(u.t, response)
}

func (u *consoleUser) get(path string) apptest.Reply { return u.send(http.MethodGet, path, nil) }

func (u *consoleUser) signIn(name, password string, headers ...string) apptest.Reply {
	return u.send(http.MethodPost, "/sign-in", url.Values{"name": {name}, "password": {password}}, headers...)
}

func wantRedirect(t *testing.T, reply apptest.Reply, start string) {
	t.Helper()
	location := reply.Header.Get("Location")
	if reply.Status != http.StatusSeeOther || !strings.HasPrefix(location, start) {
		t.Errorf("got %d to %q, want a redirect to %s", reply.Status, location, start)
	}
}

func TestSigningInBehindAnHTTPSProxy(t *testing.T) {
	t.Parallel()
	for _, base := range []string{"", "/gateway"} {
		t.Run("at "+base, func(t *testing.T) {
			t.Parallel()
			front := newProxy(t)
			site := "https://" + front.address + base
			transport := front.serveHTTPS(install(t, firstAdministrator).serve("--public-url", site))
			admin := newConsoleUser(t, site, transport)
			wantRedirect(t, admin.get("/servers"), base+"/sign-in?next=")

			signedIn := admin.signIn("admin", consolePassword)
			wantRedirect(t, signedIn, base+"/")
			cookie, err := http.ParseSetCookie(signedIn.Header.Get("Set-Cookie"))
			apptest.Check(t, err)
			guarded := cookie.Secure && cookie.HttpOnly && cookie.SameSite == http.SameSiteLaxMode
			if !guarded || strings.TrimSuffix(cookie.Path, "/") != base {
				t.Errorf("the cookie is %s", cookie)
			}
			wantReply(t, admin.get("/servers"), http.StatusOK, site+"/rnacos/mcp/")

			server := url.Values{"uniqueKey": {"shop"}}
			foreign := admin.send(http.MethodPost, "/servers/new", server, "Origin", "https://other.example")
			wantReply(t, foreign, http.StatusForbidden)
			wantRedirect(t, admin.send(http.MethodPost, "/servers/new", server), base+"/@public/servers/shop")

			copied := newConsoleUser(t, site, transport)
			copied.client.Jar.SetCookies(copied.site, []*http.Cookie{cookie})
			wantReply(t, copied.get("/servers"), http.StatusOK)
			wantRedirect(t, admin.send(http.MethodPost, "/sign-out", nil), base+"/sign-in")
			wantRedirect(t, copied.get("/servers"), base+"/sign-in")
		})
	}
}

func TestWrongPasswordsAreThrottledBehindAnHTTPSProxy(t *testing.T) {
	t.Parallel()
	front := newProxy(t)
	site := "https://" + front.address
	transport := front.serveHTTPS(install(t, firstAdministrator).serve("--public-url", site))
	admin := newConsoleUser(t, site, transport)
	wantRedirect(t, admin.signIn("admin", consolePassword), "/")

	// The proxy passes on whatever address a client claims, which must earn it no more tries.
	forgetful := newConsoleUser(t, site, transport)
	tries := 0
	for ; tries < 20; tries++ {
		claimed := fmt.Sprint("192.0.2.", tries+1)
		reply := forgetful.signIn("admin", "wrong", "X-Forwarded-For", claimed, "X-Real-Ip", claimed)
		if reply.Status == http.StatusTooManyRequests {
			break
		}
		wantReply(t, reply, http.StatusForbidden, "rong user name or password")
	}
	if tries < 5 || tries == 20 {
		t.Errorf("%d wrong passwords were checked", tries)
	}
	wantReply(t, forgetful.signIn("someone-else", "wrong"), http.StatusForbidden, "rong user name or password")
	wantReply(t, admin.get("/servers"), http.StatusOK)
}
