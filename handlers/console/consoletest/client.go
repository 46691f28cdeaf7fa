// Package consoletest uses the console as people do, for tests: by plain requests, or in a browser.
package consoletest

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
)

// Password is that of every user made by AddUser.
const Password = "open the flap"

// Markup is text that must stay text wherever it is shown.
const Markup = `</textarea>"'><img src=x onerror=alert(1)>{{.Name}}`

// AddUser creates a user, and returns the name.
func AddUser(app *apptest.App, name string, role model.Role) string {
	return apptest.Do(app, account.CreateUser{Name: name, Password: Password, Role: role}).Name
}

// Client keeps the console's cookie, and follows no redirect.
type Client struct {
	t   *testing.T
	app *apptest.App
	// Cookie is the Cookie header that it sends.
	Cookie string
}

// NewClient is a visitor who has not signed in.
func NewClient(t *testing.T, app *apptest.App) *Client { return &Client{t: t, app: app} }

// As adds a user who is named after their role, and signs them in.
func As(t *testing.T, app *apptest.App, role model.Role) *Client {
	t.Helper()
	c := NewClient(t, app)
	c.Post("/sign-in", "name", AddUser(app, string(role), role), "password", Password).Want(http.StatusSeeOther)
	return c
}

// Get fetches a console path.
func (c *Client) Get(path string) Reply {
	c.t.Helper()
	return c.Send(http.MethodGet, path, "")
}

// Post sends a form, from pairs of name and value.
func (c *Client) Post(path string, pairs ...string) Reply {
	c.t.Helper()
	values := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		values.Add(pairs[i], pairs[i+1])
	}
	return c.Send(http.MethodPost, path, values.Encode())
}

// Send makes any request; headers are names and values in turn.
func (c *Client) Send(method, path, body string, headers ...string) Reply {
	c.t.Helper()
	if method == http.MethodHead {
		// A page that streams would otherwise hold the connection against the next request.
		headers = append(headers, "Connection", "close")
	}
	reply := c.app.Fetch(method, path, body,
		append([]string{"Content-Type", "application/x-www-form-urlencoded", "Cookie", c.Cookie}, headers...)...)
	for _, line := range reply.Header.Values("Set-Cookie") {
		c.keep(line)
	}
	return Reply{reply, c.t, method + " " + path}
}

// Reply is a response, with checks that can be chained.
type Reply struct {
	apptest.Reply
	t       *testing.T
	request string
}

// inURL finds the namespace in a URL's path.
var inURL = regexp.MustCompile(`/@[\w.-]+/`)

// withoutNamespaces lets a test spell a console path alone, where its namespace is not the point.
func withoutNamespaces(text string) string { return inURL.ReplaceAllString(text, "/") }

func (r Reply) holds(text string) bool {
	return strings.Contains(r.Body, text) || strings.Contains(withoutNamespaces(r.Body), text)
}

// Want checks the status, and that the HTML holds each text.
func (r Reply) Want(status int, texts ...string) Reply {
	r.t.Helper()
	_, main, _ := strings.Cut(r.Body, "<main")
	if r.Status != status {
		r.t.Errorf("%s gave %d, want %d\n%s", r.request, r.Status, status, main)
	}
	for _, text := range texts {
		if !r.holds(text) {
			r.t.Errorf("%s lacks %q\n%s", r.request, text, main)
		}
	}
	return r
}

// Lacks checks that the HTML holds none of the texts.
func (r Reply) Lacks(texts ...string) Reply {
	r.t.Helper()
	for _, text := range texts {
		if r.holds(text) {
			r.t.Errorf("%s holds %q", r.request, text)
		}
	}
	return r
}

// LeadsTo checks that the reply is a redirect to a path.
func (r Reply) LeadsTo(path string) Reply {
	r.t.Helper()
	got := r.Want(http.StatusSeeOther).Header.Get("Location")
	if got != path && withoutNamespaces(got) != path {
		r.t.Errorf("%s leads to %q, want %q", r.request, got, path)
	}
	return r
}

// keep replaces the cookie of the same name, and leaves the others as a browser would.
func (c *Client) keep(setCookie string) {
	pair, _, _ := strings.Cut(setCookie, ";")
	name, _, _ := strings.Cut(pair, "=")
	others := slices.DeleteFunc(strings.Split(c.Cookie, "; "), func(other string) bool {
		return other == "" || strings.HasPrefix(other, name+"=")
	})
	c.Cookie = strings.Join(append(others, pair), "; ")
}
