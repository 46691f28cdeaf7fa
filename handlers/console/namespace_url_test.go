package console_test

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

var (
	// urlAttribute finds every attribute that a browser or our scripts could request.
	urlAttribute = regexp.MustCompile(`\s(href|src|action|formaction|hx-get|hx-post|data-path|data-follow)="([^"]*)"`)
	pathVariable = regexp.MustCompile(`\{[^}]*\}`)
)

// fillEveryList stores one of each thing that has pages.
func fillEveryList(t *testing.T, app *apptest.App, admin *consoletest.Client) {
	api := echoAPI(t)
	applyShop(app, api)
	saveOddRecords(t, app)
	logCall(app, shopCall("add_note", model.Timeout, 0))
	consoletest.AddUser(app, "mei", model.Viewer)
	apptest.Do(app, registry.SaveUpstream{UpstreamDefinition: model.UpstreamDefinition{
		Name: "files", Endpoint: model.Endpoint{URL: mockUpstream(t)},
	}})
	apptest.Do(app, agent.SaveModel{Model: new("small"), BaseURL: &api})
	session := apptest.Do(app, agent.CreateSession{Name: "Diary"}).SessionRef
	apptest.Do(app, agent.SendMessage{SessionRef: session, Content: "The tuna is hidden"})
	admin.Post("/servers/shop/upstream", "upstream", "files").Want(http.StatusSeeOther)
	admin.Post("/servers/shop/publish").Want(http.StatusSeeOther)
	admin.Post("/servers/shop/overrides/edit", "tool", "add_note", "description", "Adds").Want(http.StatusSeeOther)
	admin.Post("/services/new", "name", "orders", "addresses", strings.TrimPrefix(api, "http://")).
		Want(http.StatusSeeOther)
}

// walker follows every URL from a tab in the default namespace, while its cookie says another.
type walker struct {
	t      *testing.T
	client *consoletest.Client
	cookie string
	queue  []string
	// shapes holds a path with the names in its query: filters multiply the links, and one of each will do.
	shapes map[string]bool
	forms  map[string]bool
}

func (w *walker) check(from, kind, target string) bool {
	if !strings.HasPrefix(target, "/") || strings.HasPrefix(target, "/static/") {
		return false
	}
	if strings.HasPrefix(from, "/@public/namespaces") && strings.HasPrefix(target, "/@other/") {
		return false
	}
	if !strings.HasPrefix(target, "/@public/") {
		w.t.Errorf("%s: the %s %s leaves the namespace", from, kind, target)
		return false
	}
	return true
}

func (w *walker) add(target string) {
	link, err := url.Parse(target)
	apptest.Check(w.t, err)
	shape := fmt.Sprint(link.Path, slices.Sorted(maps.Keys(link.Query())))
	if !w.shapes[shape] && len(link.Query()) <= 3 {
		w.shapes[shape] = true
		w.queue = append(w.queue, link.RequestURI())
	}
}

func (w *walker) send(method, path string, headers ...string) consoletest.Reply {
	w.client.Cookie = w.cookie
	reply := w.client.Send(method, path, "", headers...)
	from, _, _ := strings.Cut(path, "?")
	for _, header := range []string{"Location", "HX-Redirect"} {
		if w.check(from, header, reply.Header.Get(header)) {
			w.add(reply.Header.Get(header))
		}
	}
	for _, found := range urlAttribute.FindAllStringSubmatch(reply.Body, -1) {
		kind, target := found[1], html.UnescapeString(found[2])
		switch {
		case !w.check(from, kind, target):
		case kind == "action" || kind == "formaction" || kind == "hx-post":
			path, _, _ := strings.Cut(target, "?")
			w.forms[path] = true
		default:
			w.add(target)
		}
	}
	return reply
}

func TestEveryURLCarriesItsNamespace(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	fillEveryList(t, app, admin)
	apptest.Do(app, registry.SaveNamespace{Name: "other"})
	admin.Get("/@other/servers").Want(http.StatusOK, "No servers in this namespace")
	w := &walker{t: t, client: admin, cookie: admin.Cookie, shapes: map[string]bool{}, forms: map[string]bool{}}
	for _, route := range console.Routes() {
		if route.Methods[0] == http.MethodGet && route.Scope != console.Anyone {
			w.add("/@public" + pathVariable.ReplaceAllString(strings.ReplaceAll(route.Path, "{server}", "shop"), "1"))
		}
	}
	var opened []string
	for ; len(w.queue) > 0; w.queue = w.queue[1:] {
		if w.send(http.MethodGet, w.queue[0]).Status < http.StatusBadRequest {
			path, _, _ := strings.Cut(w.queue[0], "?")
			opened = append(opened, path)
		}
	}
	wantEveryPageOpened(t, opened)

	// Deletions go last, so that the other forms still have something to change.
	forms := slices.Sorted(maps.Keys(w.forms))
	for _, deleting := range []bool{false, true} {
		for i, path := range forms {
			switch {
			case strings.HasSuffix(path, "/delete") != deleting || path == "/@public/sign-out":
			case strings.Contains(path, "/backups/") || strings.Contains(path, "/users/administrator/"):
			case i%2 == 0:
				w.send(http.MethodPost, path)
			default:
				w.send(http.MethodPost, path, "HX-Request", "true")
			}
		}
	}
}

// unfilled are the pages that need a record which fillEveryList does not make. Only their refusal is walked.
var unfilled = regexp.MustCompile(`^/(me|oauth|connections/\{name\}|backups/\{name\}|servers/\{server\}/access/\{n)` +
	`|/(avatar|regenerate|stop|decide|\{message\}|waiting|approve|switches/remove|welcome/contact|sso/delete)$`)

func wantEveryPageOpened(t *testing.T, opened []string) {
	for _, route := range console.Routes() {
		if route.Methods[0] != http.MethodGet || route.Scope == console.Anyone || unfilled.MatchString(route.Path) {
			continue
		}
		pattern := regexp.MustCompile("^/@public" + pathVariable.ReplaceAllString(route.Path, "[^/]+") + "$")
		if !slices.ContainsFunc(opened, pattern.MatchString) {
			t.Errorf("the walk never opened %s", route.Path)
		}
	}
}

func TestLinksOpenInTheirNamespace(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, registry.SaveNamespace{Name: "team"})
	app.In("team").Apply("servers: [{uniqueKey: orders}]")
	viewer := consoletest.As(t, app, model.Viewer)
	open := func(path string) consoletest.Reply {
		return viewer.Send(http.MethodGet, path, "", "Accept", "text/html")
	}

	// A link of 0.1.0 opens where its reader last was, or where its query says.
	open("/servers?q=a").LeadsTo("/@public/servers?q=a")
	open("/servers/orders/tools?_ns=team").LeadsTo("/@team/servers/orders/tools")
	open("/servers/orders/tools").LeadsTo("/@team/servers/orders/tools")
	open("/@team/servers/orders/tools").Want(http.StatusOK).Lacks("/@public/")

	viewer.Post("/@team/preferences", "_ns", "public", "back", "/servers").LeadsTo("/@public/servers")
	viewer.Send(http.MethodGet, "/@team/servers?q=or", "", "HX-Request", "true").Want(http.StatusOK, "orders")
	open("/servers").LeadsTo("/@public/servers")
	open("/@team").LeadsTo("/@team/overview")
	open("/@nowhere/servers").Want(http.StatusNotFound, "nowhere", `href="/@team/servers"`)

	const signIn = "/sign-in?next=%2F%40team%2Fservers%3Fq%3Dor"
	colleague := consoletest.NewClient(t, app)
	colleague.Get("/@team/servers?q=or").LeadsTo(signIn)
	colleague.Post(signIn, "name", "viewer", "password", consoletest.Password).LeadsTo("/@team/servers?q=or")

	// A member does not learn which namespaces there are.
	member := consoletest.As(t, app, model.Member)
	member.Get("/@team/me").Want(http.StatusOK).Lacks("/@")
	member.Get("/@nowhere/me").Want(http.StatusOK)
}
