package rnacos_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/rnacostest"
	"github.com/catflap/catflap/handlers/registry"
)

func (p *pair) connectRegistry(user, password string) {
	const config = "nacos: {url: %q, username: %q, password: %q, refresh: 100ms}"
	p.app.Apply(fmt.Sprintf(config, p.rnacos.URL, user, password))
}

func (p *pair) untilInstances(want ...model.Instance) {
	p.t.Helper()
	p.until(fmt.Sprint("the instances are ", want), func() bool {
		state := apptest.Do(p.app, registry.ListServices{}).Services[0].ServiceState
		return state.Problem == "" && slices.Equal(state.Instances, want)
	})
}

func TestLiveRNacosDiscovery(t *testing.T) {
	for _, needsSignIn := range []bool{false, true} {
		t.Run(fmt.Sprint("sign-in=", needsSignIn), func(t *testing.T) {
			p := startPair(t, fmt.Sprint("RNACOS_ENABLE_OPEN_API_AUTH=", needsSignIn))
			idle := httptest.NewServer(http.NotFoundHandler())
			defer idle.Close()
			serving := rnacostest.Instance{Service: "orders", Address: p.backend.Listener.Addr().String(), Weight: 3}
			disabled := rnacostest.Instance{Service: "orders", Address: idle.Listener.Addr().String(), Disabled: true}
			apptest.Check(t, p.rnacos.Register(t.Context(), serving))
			apptest.Check(t, p.rnacos.Register(t.Context(), disabled))
			p.addServer(emptySchema,
				rnacostest.Tool{Name: "slash", Route: rnacostest.Route{URL: "/orders/{{id}}", ServiceName: "orders"}},
				rnacostest.Tool{Name: "host", Route: rnacostest.Route{URL: "http://{IP_PORT}/", ServiceName: "orders"}})
			p.migrate()

			if needsSignIn {
				p.wantRegistryRefusal("", "", "it needs a user name and password")
				p.wantRegistryRefusal(rnacostest.User, "wrong", "refused the user name or password")
				p.connectRegistry(rnacostest.User, rnacostest.Password)
			} else {
				p.connectRegistry("", "")
			}
			apptest.Do(p.app, registry.CheckNacos{})
			p.untilInstances(model.Instance{Address: serving.Address, Weight: 3})
			p.compare(
				comparison{name: "a path", body: call("slash", `{"id":7}`), both: "GET /orders/7"},
				comparison{name: "{IP_PORT}", body: call("host", `{"a":1}`), both: "GET / "},
			)

			apptest.Check(t, p.rnacos.Deregister(t.Context(), serving))
			p.untilInstances()
			p.compare(comparison{name: "none", body: call("host", "{}"), theirs: "-32000", ours: `"isError":true`})
		})
	}
}

func (p *pair) wantRegistryRefusal(user, password, reason string) {
	p.t.Helper()
	p.connectRegistry(user, password)
	_, err := apptest.Try(p.app, registry.CheckNacos{})
	apptest.WantCode(p.t, err, model.BackendError, reason)
}

// The stand-in is what tests without the real program use.
func TestLiveRNacosRefusesWhatItsStandInDoes(t *testing.T) {
	p := startPair(t, "RNACOS_ENABLE_OPEN_API_AUTH=true")
	standIn := apptest.StartNacos(t, false)
	const list = "/nacos/v1/ns/instance/list?serviceName=orders"
	for base, token := range map[string]string{p.rnacos.URL: p.rnacos.AccessToken, standIn.URL: standIn.Token()} {
		for _, c := range []comparison{
			{name: "no token", path: list, both: "403"},
			{name: "in the query", path: list + "&accessToken=" + token, both: "200"},
			{name: "a wrong one", path: list + "&accessToken=wrong", both: "403"},
			{name: "as the header", path: list, headers: []string{"Authorization", token}, both: "200"},
			{name: "after Bearer", path: list + "&accessToken=" + token, headers: bearer(token), both: "403"},
			{name: "no service", path: "/nacos/v1/ns/instance/list?accessToken=" + token, both: "500"},
			{name: "v3", path: "/nacos/v3/client/ns/instance/list?accessToken=" + token, both: "404"},
		} {
			c.method = http.MethodGet
			outcome := p.outcome(base, &c)
			if outcome[:3] != c.both {
				t.Errorf("%s at %s gave %s, want %s", c.name, base, outcome, c.both)
			}
		}
	}
}
