package console_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestAProxysErrorPageLeavesTheFormAsItWasTyped(t *testing.T) {
	app := apptest.Start(t)
	target, err := url.Parse(app.URL)
	apptest.Check(t, err)
	var refusing atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusing.Load() {
			http.Error(w, "too many requests", http.StatusTooManyRequests)
		} else {
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	app.URL = proxy.URL
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "eve", model.Editor))
	b.Open("/playground?tool=web_search_memories")
	b.Click("#convert")
	b.Fill("arguments", `{"query": "tuna"}`)

	refusing.Store(true)
	b.Click("#run")
	b.Sees("could not be reached")
	b.Screenshot("offline")
	refusing.Store(false)
	b.Click("#run")
	b.Sees("Succeeded")
	b.Until(
		`document.getElementById("offline").hidden && document.querySelector("[name=arguments]").value.includes("tuna")`,
	)
}

func TestASearchWaitsForTheInputMethod(t *testing.T) {
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "vera", model.Viewer))
	b.Open("/servers")
	b.Until(`(() => {
		const box = document.querySelector(".search input"), searched = [];
		box.form.addEventListener("input", () => searched.push(box.value));
		for (box.value of ["mao", "猫"]) box.dispatchEvent(new InputEvent("input", { bubbles: true, isComposing: true }));
		box.dispatchEvent(new CompositionEvent("compositionend", { bubbles: true }));
		return searched.join() === "猫";
	})()`)
	b.Sees("Nothing matches")
}
