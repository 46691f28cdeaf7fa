package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catflap/catflap/handlers/apptest"
)

// publicHost is in certificates only. Clients dial loopback, and check this name.
const publicHost = "mcp.catflap.test"

// writeSelfSigned writes a new certificate and its key, and returns a pool that trusts no other.
func writeSelfSigned(t *testing.T, certPath, keyPath string, addresses ...net.IP) *x509.CertPool {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	apptest.Check(t, err)
	template := &x509.Certificate{
		DNSNames: []string{publicHost}, IPAddresses: addresses, NotAfter: time.Now().Add(time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	apptest.Check(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	apptest.Check(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	apptest.Check(t, os.WriteFile(certPath, certificate, 0o600))
	apptest.Check(t, os.WriteFile(keyPath, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	return roots
}

// trusting makes a new connection for each request.
func trusting(roots *x509.CertPool) *http.Client {
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig:   &tls.Config{RootCAs: roots, ServerName: publicHost},
		ForceAttemptHTTP2: true, DisableKeepAlives: true,
	}}
}

func (p *process) answers(client *http.Client) bool {
	response, err := client.Get(p.URL + "/rnacos/health")
	return err == nil && response.Body.Close() == nil
}

func TestHTTPSFromFiles(t *testing.T) {
	t.Parallel()
	catflap := installEcho(t, firstAdministrator)
	cert := catflap.file("cert.pem", "")
	key := catflap.file("key.pem", "")
	client := trusting(writeSelfSigned(t, cert, key))
	first := catflap.serve("--tls-cert", cert, "--tls-key", key)
	second := catflap.serve("--tls-cert", cert, "--tls-key", key)
	first.client = client
	second.client = client

	ctx := clientContext(t)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).
		Connect(ctx, &mcp.StreamableClientTransport{Endpoint: first.URL + echoPath, HTTPClient: client}, nil)
	apptest.Check(t, err)
	for _, size := range []int{10, 30 << 10, 95 << 10, 300 << 10} {
		text := strings.Repeat("a", size)
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "echo", Arguments: map[string]string{"t": text}})
		apptest.Check(t, err)
		if !strings.Contains(result.Content[0].(*mcp.TextContent).Text, `"`+text+`"`) {
			t.Errorf("%d bytes did not come back whole", size)
		}
	}
	apptest.Check(t, session.Close())
	signedIn := newConsoleUser(t, first.URL, client.Transport).signIn("admin", consolePassword)
	wantText(t, signedIn.Header.Get("Set-Cookie"), "; Secure")

	// The certificate names neither node's address, and no system trusts it.
	next := openSSE(t, first)
	wantReply(t, second.postJSON(t, next(), echoCall), http.StatusAccepted)
	wantText(t, next(), "东京")

	apptest.Check(t, os.WriteFile(key, []byte("half written"), 0o600))
	waitUntil(t, "the broken key is noticed", func() bool { return strings.Contains(first.log(), "last good one") })
	wantReply(t, first.postJSON(t, echoPath, echoCall), http.StatusOK, "东京")
	renewed := trusting(writeSelfSigned(t, cert, key))
	waitUntil(t, "the new certificate is served", func() bool { return first.answers(renewed) })
	if strings.Contains(first.log(), "handshake") {
		t.Errorf("a client's failed handshake was logged:\n%s", first.log())
	}
}

func TestHTTPSFlagsAreChecked(t *testing.T) {
	t.Parallel()
	catflap := install(t)
	cert := catflap.file("cert.pem", "")
	key := catflap.file("key.pem", "")
	otherKey := catflap.file("other.pem", "")
	writeSelfSigned(t, cert, otherKey)
	writeSelfSigned(t, cert, key)
	files := fmt.Sprintf("--tls-cert %s --tls-key ", cert)
	acme := "--acme --acme-directory https://" + newProxy(t).address
	for flags, want := range map[string]string{
		"--tls-cert " + cert: "go together",
		files + otherKey:     "does not match",
		files + filepath.Join(t.TempDir(), "absent.pem"):   "absent.pem",
		files + key + " --public-url http://" + publicHost: "--public-url should begin with https://",
		files + key + " --node-address http://127.0.0.1:1": "--node-address should begin with https://",
		files + key + " " + acme:                           "either",
		acme:                                               "domain name",
		acme + " --public-url https://127.0.0.1":           "domain name",
		"--acme-email me@example.com":                      "need --acme",
		"--trusted-proxy nginx":                            `not "nginx"`,
	} {
		catflap.fail(want, strings.Fields("serve --listen 127.0.0.1:0 "+flags)...)
	}
	if _, err := os.Stat(catflap.dir); err == nil {
		t.Error("a refused start made the data folder")
	}
}

func TestClientsBehindATrustedProxyAreToldApart(t *testing.T) {
	t.Parallel()
	front := newProxy(t)
	site := "https://" + front.address
	catflap := install(t, firstAdministrator, tokenVariable, "CATFLAP_TRUSTED_PROXY=::1,127.0.0.1/32")
	node := catflap.serve("--public-url", site)
	transport := front.serveHTTPS(node).(*http.Transport)
	from := func(address string) *consoleUser {
		listener, err := net.Listen("tcp", address+":0")
		apptest.Need(t, "a second loopback address", err)
		apptest.Check(t, listener.Close())
		own := transport.Clone()
		own.DialContext = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(address)}}).DialContext
		return newConsoleUser(t, site, own)
	}

	forgetful := from("127.0.0.2")
	tries := 0
	waitUntil(t, "wrong passwords are throttled", func() bool {
		tries++
		reply := forgetful.signIn("admin", "wrong", "X-Forwarded-For", fmt.Sprint("192.0.2.", tries))
		return reply.Status == http.StatusTooManyRequests
	})
	wantRedirect(t, from("127.0.0.3").signIn("admin", consolePassword), "/")
	from("127.0.0.4").get("/rnacos/backup?token=wrong")
	from("127.0.0.5").get("/rnacos/mcp/sse/echo/wrong")
	waitUntil(t, "the last refusal is logged", func() bool { return strings.Contains(node.log(), "client=127.0.0.5") })
	wantText(t, node.log(), "client=127.0.0.2", "client=127.0.0.4")

	admin := from("127.0.0.3")
	admin.signIn("admin", consolePassword)
	admin.client.CheckRedirect = nil
	trail := admin.get("/audit").Body
	wantText(t, trail, ":127.0.0.2")
	if strings.Contains(trail+node.log(), "192.0.2.") {
		t.Error("an address that the client claimed was believed")
	}
}
