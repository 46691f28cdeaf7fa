package console_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func inPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

// startGuarded serves an API and an MCP server that require a client certificate, and name the caller's X-User.
func startGuarded(t *testing.T) (url string, settings model.TLS) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "catflap"}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	apptest.Check(t, err)
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	settings = model.TLS{Certificate: inPEM("CERTIFICATE", certificate), Key: inPEM("PRIVATE KEY", key)}

	greeting := func(h http.Header) string { return "hello " + h.Get("X-User") + h.Get("X-Other") + "." }
	tools := sdk.NewServer(&sdk.Implementation{Name: "guarded"}, nil)
	tools.AddTool(&sdk.Tool{Name: "greet", InputSchema: map[string]string{"type": "object"}},
		func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: greeting(r.Extra.Header)}}}, nil
		})
	routes := http.NewServeMux()
	routes.Handle("/mcp", sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return tools }, nil))
	routes.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, greeting(r.Header)) })
	server := httptest.NewUnstartedServer(routes)
	server.Config.ErrorLog = log.New(t.Output(), "", 0)
	server.TLS = &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	server.TLS.ClientCAs.AppendCertsFromPEM([]byte(settings.Certificate))
	server.StartTLS()
	t.Cleanup(server.Close)
	settings.CA = inPEM("CERTIFICATE", server.Certificate().Raw)
	return server.URL, settings
}

const guardedFile = `
upstreams: [{name: guarded, url: "%[1]s/mcp", forwardHeaders: [x-user], tls: %[2]s}]
toolSpecs: [{name: with, description: d}, {name: without, description: d}]
servers:
  - uniqueKey: team
    keys: [{name: k, secret: a-key-for-this-test-only}]
    tools:
      - {upstream: guarded}
      - {toolName: with, routeRule: {url: "%[1]s/api", forwardHeaders: [x-user], tls: %[2]s}}
      - {toolName: without, routeRule: {url: "%[1]s/api", tls: {ca: %[3]q}}}`

func TestClientCertificatesAndForwardedHeaders(t *testing.T) {
	url, settings := startGuarded(t)
	app := apptest.Start(t)
	encoded, _ := json.Marshal(settings)
	app.Apply(fmt.Sprintf(guardedFile, url, encoded, settings.CA))
	want := func(tool, user, text string) {
		t.Helper()
		reply := app.Fetch(http.MethodPost, "/rnacos/mcp/team/a-key-for-this-test-only",
			`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+tool+`"}}`,
			"Content-Type", "application/json", "Accept", "application/json", "X-User", user, "X-Other", "leak")
		if !strings.Contains(reply.Body, text) {
			t.Errorf("%s gave %s, want %q", tool, reply.Body, text)
		}
	}
	want("greet", "ann", "hello ann.")
	want("greet", "bob", "hello bob.")
	want("with", "ann", "hello ann.")
	want("without", "ann", `"isError":true`) // It does not borrow the other route's connection.

	config := apptest.Do(app, apply.Export{}).Config
	exported, _ := json.Marshal(config)
	if strings.Contains(string(exported), "PRIVATE KEY") {
		t.Errorf("the export shows the key: %s", exported)
	}
	for _, change := range apptest.Do(app, apply.Apply{Config: config}).Changes {
		if change.Action != "unchanged" {
			t.Errorf("applying the export gives %+v", change)
		}
	}
	config.Upstreams[0].URL = "https://127.0.0.1:1/mcp"
	_, err := apptest.Try(app, apply.Apply{Config: config, DryRun: true})
	apptest.WantCode(t, err, model.InvalidInput, "tls.key")

	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "root", model.Administrator))
	b.Inspect("tls-upstream", "/upstreams/guarded/edit")
	b.Submit("tls.certificate", settings.Certificate+settings.Key)
	b.Sees("only place for a private key")
	b.Submit("tls.certificate", settings.Certificate, "timeout", "9s")
	b.Sees("greet")
	want("greet", "cy", "hello cy.")
}
