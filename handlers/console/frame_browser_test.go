package console_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
)

// hiddenButtons lists the buttons that lie beyond the window, or beyond the card that holds them.
const hiddenButtons = `[...document.querySelectorAll("main .button, .topbar summary")].filter((button) => {
	const edge = Math.min(innerWidth, button.closest(".card")?.getBoundingClientRect().right ?? innerWidth);
	return button.checkVisibility() && button.getBoundingClientRect().right > edge + 1;
}).map((button) => button.ariaLabel ?? button.innerText).join(", ")`

func TestTheFrameKeepsFiltersSearchesAndFitsLongNames(t *testing.T) {
	app := apptest.Start(t)
	long := strings.Repeat("W", 64)
	api := echoAPI(t)
	names := strings.NewReplacer("LONG", long, "API", api, "HOST", strings.TrimPrefix(api, "http://"))
	apptest.Do(app, registry.SaveNamespace{Name: long + long, Description: long + long})
	app.Apply(names.Replace(`
toolSpecs: [{group: LONG, name: LONG, description: LONGLONG}]
upstreams: [{name: LONG, url: API/LONG, description: LONGLONG}]
services: [{name: LONG, group: LONG, addresses: ["HOST"]}]
servers:
  - uniqueKey: LONGLONG
    name: LONGLONG
    keys: [{name: LONG, secret: the-key, tools: [LONG]}]
    tools: [{toolGroup: LONG, toolName: LONG, routeRule: {url: API/LONG}}, {upstream: LONG}]
`))
	admin := consoletest.As(t, app, model.Administrator)
	for _, kind := range []string{"characters", "world-books", "chats", "memories", "knowledge", "models"} {
		admin.Post("/"+kind+"/new", "name", long+long, "title", long+long, "content", long, "model", long)
	}
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, strings.ToLower(long), model.Administrator))

	b.Open("/servers")
	b.Do(chromedp.SendKeys(chromedp.CSS(".search .input"), "absent"))
	b.Sees("Nothing matches")
	b.Click("#theme-menu summary")
	b.Follow("#theme-menu [value=light]")
	if b.Path() != "/servers?q=absent" {
		t.Errorf("a change of theme leads to %s", b.Path())
	}

	b.Open("/nodes")
	// The driver types the slash even though the page has prevented that, so it is taken back.
	b.Do(chromedp.KeyEvent("/"), chromedp.KeyEvent("\bwww\r"))
	b.Until(`document.querySelector('#results a[href*="/upstreams/WWW"]') !== null`)
	b.Screenshot("find")

	server := "/servers/" + long + long
	for _, path := range []string{
		"/servers", server + "/tools", server + "/keys", server + "/switches", server + "/releases", "/tool-specs",
		"/upstreams", "/upstreams/" + long + "/delete", "/services", "/playground",
		"/namespaces", "/users", "/characters", "/world-books", "/chats",
		"/memories", "/knowledge", "/models", "/@" + long + long + "/servers",
	} {
		b.Open(path)
		for _, width := range []int64{390, 900} {
			b.Do(chromedp.EmulateViewport(width, 800))
			hidden := consoletest.Run(b, chromedp.Evaluate[string](hiddenButtons))
			if hidden != "" {
				t.Errorf("%s at %d pixels hides %s", strings.ReplaceAll(path, long, "LONG"), width, hidden)
			}
		}
	}
}
