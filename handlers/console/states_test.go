package console_test

import (
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

// flakyUpstream serves MCP at a URL, and answers 503 while down is set.
func flakyUpstream(t *testing.T) (url string, down *atomic.Bool) {
	down = new(atomic.Bool)
	healthy := upstreamtest.Handlers["stateless"]()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		healthy.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { // Catflap may still hold a stream open.
		_ = server.Config.Close()
		server.Close()
	})
	return server.URL, down
}

func TestAFailingUpstreamShowsWhereItMatters(t *testing.T) {
	app := apptest.Start(t)
	url, down := flakyUpstream(t)
	app.Apply(`{upstreams: [{name: stock, url: "` + url + `"}],
		servers: [{uniqueKey: shop, tools: [{upstream: stock}]}, {uniqueKey: other, tools: [{builtin: "web_*"}]}]}`)
	apptest.Do(app, registry.SaveNamespace{Name: "elsewhere"})
	viewer := consoletest.As(t, app, model.Viewer)
	const warning = "Upstream stock is failing"
	pages := []string{"/overview", "/servers", "/servers/shop/tools", "/servers/shop/changes"}
	for _, page := range pages {
		viewer.Get(page).Want(http.StatusOK).Lacks(warning)
	}

	down.Store(true)
	app.Catalog.CheckUpstreams(t.Context(), 0)
	published := apptest.Do(app, registry.PublishServer{ServerEdit: registry.ServerEdit{Server: "shop"}})
	if len(published.Warnings) != 1 {
		t.Errorf("publishing warned of %q", published.Warnings)
	}
	for _, page := range pages {
		viewer.Get(page).Want(http.StatusOK, warning, "503 Service Unavailable", "Last contact")
	}
	viewer.Get("/upstreams/stock/tools").Want(http.StatusOK, "Failing", "Last contact", "· failed")
	viewer.Get("/servers/other/tools").Want(http.StatusOK).Lacks(warning)
	consoletest.As(t, app, model.Editor).Get("/overview?_ns=elsewhere").Want(http.StatusOK).Lacks(warning)

	down.Store(false)
	apptest.Do(app, registry.RefreshUpstream{UpstreamRef: registry.UpstreamRef{Name: "stock"}})
	for _, page := range pages {
		viewer.Get(page).Want(http.StatusOK).Lacks(warning)
	}
}

func TestTryingAnEntryOpensAToolOfItsOwn(t *testing.T) {
	app := apptest.Start(t)
	url, _ := flakyUpstream(t)
	app.Apply(`{upstreams: [{name: a, url: "` + url + `"}, {name: b, url: "` + url + `"}], servers: [{uniqueKey: s, tools: [
		{upstream: a, include: [keep]}, {upstream: b, include: [kept]}, {builtin: "web_list_memor*"}]}]}`)
	editor := consoletest.As(t, app, model.Editor)
	editor.Get("/servers/s/tools").Want(http.StatusOK, "server=s&amp;upstream=b", "tool=web_list_memories")
	const opened = `action="/playground?server=s&amp;tool=`
	editor.Get("/playground?server=s&upstream=a").Want(http.StatusOK, opened+"keep")
	editor.Get("/playground?server=s&upstream=b").Want(http.StatusOK, opened+"kept")
	editor.Get("/playground?server=s&upstream=gone").Want(http.StatusOK).Lacks(opened)
}

func TestABackupThatIsGoneIsNotCalledSaved(t *testing.T) {
	app := apptest.Start(t)
	admin := consoletest.As(t, app, model.Administrator)
	run := apptest.Do(app, system.RunBackup{})
	admin.Get("/backups").Want(http.StatusOK, "was saved and verified")
	apptest.Check(t, os.Remove(filepath.Join(app.Store.BackupFolder(), run.File)))
	admin.Get("/backups").Want(http.StatusOK, "is not in this folder", "None yet").Lacks("was saved and verified")
}

func TestSwitchesPressedBeforeAnyReplyAllShowWhatIsStored(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`servers: [{uniqueKey: s, tools: [{builtin: "web_*_memor*"}]}]`)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Open("/servers/s/switches")
	const switches = `["web_add_memory", "web_list_memories", "web_search_memories"]
		.map((tool) => document.getElementById("enabled-" + tool))`
	// Within one script no reply can arrive, however fast the link is.
	b.Until(switches + `.every((button) => (button.click(), true))`)
	const allOff = switches + `.every((button) => button.ariaChecked === "false")`
	b.Until(allOff + ` && document.querySelectorAll("#switch-rules tbody tr").length === 3`)
	b.Open("/servers/s/switches")
	b.Until(allOff)

	b.Open("/servers/s/keys/new")
	b.Submit("name", "laptop")
	b.Sees("Copy this key now")
	b.Until(`setTimeout(() => location.reload()) > 0`)
	b.Until(`document.readyState === "complete" && !document.getElementById("secret")`)
	b.Sees("laptop")
	b.Until(`location.pathname.endsWith("/servers/s/keys") && !document.querySelector('[role="alert"], [aria-invalid]')`)
}

func TestGetStartedWaitsForTheNewKeysOwnCall(t *testing.T) {
	app := apptest.Start(t)
	server := registry.ServerRef{Server: "nekobot"}
	// callWith returns once the call is in the log, and the clock has moved on from it.
	callWith := func(secret string, logged int) {
		app.CallTool(server.Server, secret, "web_list_memories", "")
		called := model.Now()
		filter := model.CallFilter{LogFilter: model.LogFilter{Actor: "key:laptop"}}
		for len(apptest.Do(app, system.ListCalls{CallFilter: filter}).Calls) < logged || model.Now() == called {
			time.Sleep(time.Millisecond)
		}
	}
	definition := registry.KeyDefinition{Name: "laptop", Scopes: model.Scopes{model.WebRead}}
	old := apptest.Do(app, registry.CreateKey{ServerRef: server, KeyDefinition: definition})
	callWith(old.Secret, 1)
	apptest.Do(app, registry.RevokeKey{KeyRef: registry.KeyRef{Server: server.Server, Key: old.Key.ID}})

	admin := consoletest.As(t, app, model.Administrator)
	page := admin.Post("/welcome", "name", "laptop").Want(http.StatusOK, "/import/openapi?server=nekobot").Body
	contact := html.UnescapeString(regexp.MustCompile(`/welcome/contact[^"]+`).FindString(page))
	admin.Get(contact).Want(http.StatusNoContent)
	callWith(regexp.MustCompile(`(?s)id="secret".*?<code[^>]*>([^<]+)`).FindStringSubmatch(page)[1], 2)
	admin.Get(contact).Want(http.StatusOK, "It works: laptop called web_list_memories")
}
