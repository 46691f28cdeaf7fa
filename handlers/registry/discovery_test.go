package registry_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

const (
	ordersServer = `
toolSpecs: [{name: slash}, {name: placeholder}]
servers:
  - uniqueKey: shop
    keys: [{name: k, secret: key}]
    tools:
      - {toolName: slash, routeRule: {url: "/orders/{{id}}", method: POST, serviceName: orders}}
      - {toolName: placeholder, routeRule: {url: "http://{IP_PORT}/p", serviceGroup: DEFAULT_GROUP, serviceName: orders}}
`
	ordersInNacos = "public/DEFAULT_GROUP/orders"
)

func nacosConfig(nacos *apptest.Nacos, password string) string {
	return fmt.Sprintf("nacos: {url: %q, username: %s, password: %q, refresh: 100ms}", nacos.URL, apptest.NacosUser, password)
}

func instanceServing(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// namedInstance answers with its name and what it was sent.
func namedInstance(t *testing.T, name string) string {
	return instanceServing(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s", name, r.URL.Path, body)
	}).Listener.Addr().String()
}

func stoppedInstance(t *testing.T) string {
	server := instanceServing(t, nil)
	server.Close()
	return server.Listener.Addr().String()
}

func callOrders(app *apptest.App) string {
	text, _ := app.CallTool("shop", "key", "slash", `{"id":7}`)
	return text
}

func untilOrders(t *testing.T, app *apptest.App, holds func(model.ServiceState) bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if state := apptest.Do(app, registry.ListServices{}).Services[0].ServiceState; holds(state) {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("the service stays at %+v", state)
		}
	}
}

func wantOrders(t *testing.T, app *apptest.App, want string) {
	t.Helper()
	if got := callOrders(app); !strings.Contains(got, want) {
		t.Fatalf("the call gave %q, want %q", got, want)
	}
}

func TestServicesAreFollowedInNacos(t *testing.T) {
	for _, v3 := range []bool{false, true} {
		t.Run(fmt.Sprint("v3=", v3), func(t *testing.T) {
			app, nacos := apptest.Start(t), apptest.StartNacos(t, v3)
			nacos.Set(ordersInNacos,
				apptest.NacosInstance(namedInstance(t, "light"), 1, true, true), apptest.NacosInstance(namedInstance(t, "heavy"), 4, true, true),
				apptest.NacosInstance(namedInstance(t, "sick"), 9, false, true), apptest.NacosInstance(namedInstance(t, "off"), 9, true, false),
				apptest.NacosInstance(namedInstance(t, "drained"), 0, true, true))
			app.Apply(ordersServer + nacosConfig(nacos, apptest.NacosPassword))
			calls := map[string]int{}
			for range 400 {
				calls[callOrders(app)]++
			}
			// 80 are expected, and the bounds are six standard deviations away.
			if light := calls[`light /orders/7 {"id":7}`]; light < 32 || light > 128 || light+calls[`heavy /orders/7 {"id":7}`] != 400 {
				t.Errorf("the calls went to %v", calls)
			}
			if nacos.SignIns() != 1 {
				t.Errorf("signed in %d times", nacos.SignIns())
			}

			moved := namedInstance(t, "moved")
			nacos.ForgetTokens()
			nacos.Set(ordersInNacos, apptest.NacosInstance(moved, 1, true, true))
			untilOrders(t, app, func(s model.ServiceState) bool { return len(s.Instances) == 1 })
			if text, _ := app.CallTool("shop", "key", "placeholder", ""); text != "moved /p " {
				t.Errorf("{IP_PORT} gave %q", text)
			}

			nacos.SetDown(true)
			untilOrders(t, app, func(s model.ServiceState) bool { return strings.Contains(s.Problem, "503") })
			wantOrders(t, app, "moved")
			app.Apply(nacosConfig(nacos, "a new password"))
			wantOrders(t, app, "moved")
			app.Apply(nacosConfig(nacos, apptest.NacosPassword))

			nacos.Set(ordersInNacos)
			nacos.SetDown(false)
			untilOrders(t, app, func(s model.ServiceState) bool { return s.Problem == "" })
			wantOrders(t, app, "service DEFAULT_GROUP/orders has no address: its registry lists no healthy instance")
		})
	}
}

func TestAServiceSaysWhyItHasNoAddress(t *testing.T) {
	app, nacos := apptest.Start(t), apptest.StartNacos(t, false)
	website := instanceServing(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") })
	app.Apply(ordersServer)
	wantOrders(t, app, "no fixed addresses, and this namespace has no Nacos registry")
	for config, want := range map[string]string{
		nacosConfig(nacos, "wrong"):                          "refused the user name or password",
		"nacos: {url: " + nacos.URL + "}":                    "403 Forbidden; it needs a user name and password",
		"nacos: {url: " + nacos.URL + "/elsewhere}":          "404 Not Found",
		"nacos: {url: " + website.URL + "}":                  "not that of a Nacos open API",
		"nacos: {url: 'http://" + stoppedInstance(t) + "/'}": "could not be reached",
	} {
		app.Apply(config)
		wantOrders(t, app, want)
		_, err := apptest.Try(app, registry.CheckNacos{})
		apptest.WantCode(t, err, model.BackendError, want)
	}
}

func TestNamespacesHaveTheirOwnServices(t *testing.T) {
	dir, nacos := t.TempDir(), apptest.StartNacos(t, true)
	app, other := apptest.StartWith(t, apptest.Options{DataDir: dir}), apptest.StartWith(t, apptest.Options{DataDir: dir})
	nacos.Set("team/DEFAULT_GROUP/orders", apptest.NacosInstance(namedInstance(t, "theirs"), 1, true, true))
	app.Apply("services: [{name: orders, addresses: ['" + namedInstance(t, "public") + "']}]")
	app.Apply("namespace: team" + ordersServer + nacosConfig(nacos, apptest.NacosPassword))
	wantOrders(t, app, "theirs")

	// Another process's change arrives too, and fixed addresses win.
	pinned := namedInstance(t, "pinned")
	other.Apply("{namespace: team, services: [{name: orders, addresses: ['" + pinned + "']}]}")
	untilOrders(t, app.In("team"), func(s model.ServiceState) bool { return s.Instances[0].Address == pinned })
	wantOrders(t, app, "pinned")
	apptest.Do(app.In("team"), registry.DeleteService{ServiceKey: model.ServiceKey{Name: "orders"}})
	wantOrders(t, app, "theirs")
	apptest.Do(app.In("team"), registry.DeleteNacos{})
	wantOrders(t, app, "has no address")
}

func TestOnlyACallThatWasNotSentMovesToAnotherInstance(t *testing.T) {
	app := apptest.Start(t)
	place := func(addresses ...string) {
		app.Apply(ordersServer + "services: [{name: orders, addresses: ['" + strings.Join(addresses, "','") + "']}]")
	}
	alive := namedInstance(t, "alive")
	place(stoppedInstance(t)+" weight=10000", alive+"  weight=0.000001")
	wantOrders(t, app, `alive /orders/7 {"id":7}`)
	untilOrders(t, app, func(s model.ServiceState) bool { return s.Instances[0].Unreachable != s.Instances[1].Unreachable })

	place(stoppedInstance(t))
	wantOrders(t, app, "no instance of service DEFAULT_GROUP/orders took the call (1 tried)")
	wantOrders(t, app, "could not be reached")

	var runs atomic.Int32
	for want, handler := range map[string]func(http.ResponseWriter, *httptest.Server){
		"the call may have run": func(http.ResponseWriter, *httptest.Server) { panic(http.ErrAbortHandler) },
		"answered 503":          func(w http.ResponseWriter, _ *httptest.Server) { w.WriteHeader(http.StatusServiceUnavailable) },
		"redirect that could not be followed": func(w http.ResponseWriter, self *httptest.Server) {
			_ = self.Listener.Close()
			w.Header().Set("Location", "/done")
			w.Header().Set("Connection", "close")
			w.WriteHeader(http.StatusSeeOther)
		},
	} {
		var addresses []string
		for range 2 {
			server := httptest.NewUnstartedServer(nil)
			server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				runs.Add(1)
				handler(w, server)
			})
			server.Start()
			t.Cleanup(server.Close)
			addresses = append(addresses, server.Listener.Addr().String())
		}
		place(addresses...)
		if wantOrders(t, app, want); runs.Swap(0) != 1 {
			t.Errorf("after %q the call was repeated", want)
		}
	}
}

func TestTheNacosPasswordStaysSecret(t *testing.T) {
	dir, nacos := t.TempDir(), apptest.StartNacos(t, false)
	app := apptest.StartWith(t, apptest.Options{DataDir: dir}).In("team")
	config := nacosConfig(nacos, apptest.NacosPassword) + "\nservices: [{name: a, addresses: ['a.internal:80 weight=2']}]"
	app.Apply(config)
	exported, err := json.Marshal(apptest.Do(app, apply.Export{}).Config)
	apptest.Check(t, err)
	if text := string(exported); !strings.Contains(text, `"password":"********"`) || !strings.Contains(text, "a.internal:80 weight=2") {
		t.Errorf("exported %s", text)
	}
	for _, again := range []string{config, string(exported)} {
		for _, change := range app.Apply(again).Changes {
			if change.Action != registry.Unchanged {
				t.Errorf("applying again gave %+v", change)
			}
		}
	}
	apptest.Do(app, registry.CheckNacos{})
	_, err = apptest.Try(app, registry.SaveNacos{Nacos: model.Nacos{URL: "http://other.invalid", Username: "u", Password: model.Masked}})
	apptest.WantCode(t, err, model.InvalidInput, "enter it again")

	editor := &op.Caller{Scopes: model.Editor.Scopes(), Confirmed: true, Namespace: "team"}
	for _, name := range []string{"registry_save_nacos", "registry_delete_nacos", "registry_save_service", "registry_delete_service"} {
		_, err = app.Ops.Call(t.Context(), editor, name, []byte("{}"))
		apptest.WantCode(t, err, model.PermissionDenied, "admin")
	}

	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, file := range files {
		if content, _ := os.ReadFile(file); strings.Contains(string(content), apptest.NacosPassword) {
			t.Errorf("%s holds the password", file)
		}
	}
	apptest.Check(t, os.Remove(filepath.Join(dir, db.KeyFileName)))
	keyless := apptest.StartWith(t, apptest.Options{DataDir: dir}).In("team")
	if lost, err := keyless.Store.UnreadableCredentials(t.Context()); err != nil || len(lost) != 1 || !strings.Contains(lost[0].Owner, nacos.URL) {
		t.Errorf("the credentials to enter again are %v, %v", lost, err)
	}
	_, err = apptest.Try(keyless, registry.CheckNacos{})
	apptest.WantCode(t, err, model.BackendError, "password cannot be used")
}

func TestBadDiscoverySettingsAreRefused(t *testing.T) {
	app := apptest.Start(t)
	for config, want := range map[string]string{
		`nacos: {url: "nacos.invalid:8848"}`:                                      "nacos.url",
		`nacos: {url: "http://a.invalid,http://b.invalid"}`:                       "one address",
		`nacos: {url: "http://u:p@nacos.invalid"}`:                                "fields of their own",
		`nacos: {url: "http://nacos.invalid", password: p}`:                       "nacos.username",
		`nacos: {url: "http://nacos.invalid", refresh: 1ms}`:                      "at least 100ms",
		`services: [{name: a, addresses: []}]`:                                    "addresses",
		`services: [{name: a, addresses: [host]}]`:                                "services.0.addresses.0",
		`services: [{name: a, addresses: ["http://host:80"]}]`:                    "host:port",
		`services: [{name: a, addresses: ["u@host:80"]}]`:                         "host:port",
		`services: [{name: a, addresses: ["host:70000"]}]`:                        "host:port",
		`services: [{name: a, addresses: ["host:80 weight=NaN"]}]`:                "weight above 0",
		`services: [{name: a, addresses: ["[::1]:80", "[::1]:80"]}]`:              "listed twice",
		`services: [{name: a, addresses: [h:1]}, {name: " a", addresses: [h:2]}]`: "services.1.name",
	} {
		_, err := apptest.Try(app, apply.Apply{Config: apptest.Config(t, config)})
		apptest.WantCode(t, err, model.InvalidInput, want)
	}
	if left := apptest.Do(app, registry.ListServices{}).Services; len(left) > 0 {
		t.Errorf("refused files left %v", left)
	}
}
