package oauthclient_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

// maxSignIns is more than the suite allows, so that it is Catflap that has to stop asking.
const maxSignIns = 5

const gatewayConfig = `
connections: [{name: %[1]s, origins: [%[2]q], oauth: {clientId: %[3]q, clientSecret: %[4]q}}]
upstreams: [{name: %[1]s, url: %[5]q, connection: %[1]s}]
servers: [{uniqueKey: %[1]s, access: [{user: alice}], tools: [{upstream: %[1]s}]}]`

// gateway is a Catflap with one member, alice.
type gateway struct {
	*apptest.App
	t     *testing.T
	alice *op.Caller
}

func startGateway(t *testing.T, publicURL string) gateway {
	app := apptest.StartWith(t, apptest.Options{PublicURL: publicURL})
	user := apptest.Do(app, account.CreateUser{Name: "alice", Password: "correct horse", Role: model.Member})
	return gateway{app, t, account.CallerOf(&user, "")}
}

// use adds an upstream, and has alice call its tool twice. She signs in at first, and whenever Catflap tells her to.
func (g gateway) use(ctx context.Context, address, client string) error {
	upstream, err := url.Parse(address)
	if err != nil {
		return err
	}
	name := "port" + upstream.Port()
	config := apptest.Config(g.t, fmt.Sprintf(gatewayConfig, name, "http://"+upstream.Host,
		gjson.Get(client, "client_id").Str, gjson.Get(client, "client_secret").Str, address))
	if _, err := apptest.Try(g.App, apply.Apply{Config: config}); err != nil {
		return err
	}
	key, err := apptest.Try(g.App, registry.CreateKey{
		ServerRef: registry.ServerRef{Server: name}, KeyDefinition: registry.KeyDefinition{Name: "k", User: "alice"},
	})
	if err != nil {
		return err
	}
	for range maxSignIns {
		if err := g.signIn(ctx, name); err != nil {
			return err
		}
		err = g.callTwice(name, key.Secret)
		state, failure := op.Do(ctx, g.Ops, g.alice, connect.Get{Ref: connect.Ref{Name: name}})
		if failure != nil {
			return failure
		}
		if err == nil || (state.State == model.Connected && !strings.Contains(err.Error(), "connection_required")) {
			break
		}
	}
	return err
}

func (g gateway) callTwice(server, key string) error {
	for range 2 {
		reply := g.RPC(server, key, "tools/call", `{"name":"test-tool"}`).Body
		if gjson.Get(reply, "result.content.0.text").Str != "test" {
			stored, err := apptest.Try(g.App, registry.GetUpstream{UpstreamRef: registry.UpstreamRef{Name: server}})
			return fmt.Errorf("%s, with the lists at %q, %w", reply, stored.Upstream.ListProblem.Text, err)
		}
	}
	return nil
}

// signIn does a browser's part, at a provider that asks no questions.
func (g gateway) signIn(ctx context.Context, connection string) error {
	link, err := op.Do(ctx, g.Ops, g.alice, connect.BeginSignIn{Ref: connect.Ref{Name: connection}})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link.URL, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	back, err := response.Location()
	if err != nil {
		return fmt.Errorf("%s gave %s: %w", link.URL, response.Status, err)
	}
	query := back.Query()
	_, err = op.Do(ctx, g.Ops, g.alice, connect.FinishSignIn{
		State: query.Get("state"), Code: query.Get("code"), Issuer: query.Get("iss"), Error: query.Get("error"),
	})
	return err
}
