package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/freeport"
)

// proxy is an nginx that holds an address from before it starts, since the nodes behind it must be told that.
type proxy struct {
	t        *testing.T
	reserved io.Closer
	address  string
	dir      string
}

func newProxy(t *testing.T) *proxy {
	port, reserved, err := freeport.Reserve()
	apptest.Check(t, err)
	t.Cleanup(func() { _ = reserved.Close() })
	return &proxy{t: t, reserved: reserved, address: port.Address(), dir: t.TempDir()}
}

func (p *proxy) write(name string, content []byte) {
	apptest.Check(p.t, os.WriteFile(filepath.Join(p.dir, name), content, 0o600))
}

// start runs nginx with the configuration in docs/deployment.md. listen follows the address in its listen line.
func (p *proxy) start(listen string, nodes []*process) {
	t := p.t
	program, err := exec.LookPath("nginx")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/nginx")
	}
	apptest.Need(t, "nginx", err)
	guide, err := os.ReadFile("../../docs/deployment.md")
	apptest.Check(t, err)
	_, documented, _ := strings.Cut(string(guide), "```nginx\n")
	documented, _, _ = strings.Cut(documented, "```")
	servers := ""
	for _, node := range nodes {
		servers += "server " + strings.TrimPrefix(node.URL, "http://") + ";"
	}
	for was, now := range map[string]string{
		"server 127.0.0.1:8848;":    servers,
		"listen 443 ssl;":           "listen " + p.address + " " + listen + ";",
		"/etc/ssl/mcp.example.com/": "",
	} {
		if !strings.Contains(documented, was) {
			t.Fatalf("the documented configuration no longer has %q", was)
		}
		documented = strings.ReplaceAll(documented, was, now)
	}
	p.write("nginx.conf", fmt.Appendf(nil, `daemon off; master_process off; pid nginx.pid;
		events {}
		http {
			access_log off; client_body_temp_path tmp; proxy_temp_path tmp;
			fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
			%s
		}`, documented))
	apptest.Check(t, p.reserved.Close())
	nginx := exec.Command(program, "-p", p.dir, "-c", "nginx.conf", "-e", "stderr")
	apptest.Check(t, nginx.Start())
	t.Cleanup(func() {
		_ = nginx.Process.Kill()
		_ = nginx.Wait()
	})
	waitUntil(t, "nginx listens", func() bool {
		conn, err := net.Dial("tcp", p.address)
		return err == nil && conn.Close() == nil
	})
}

// writeCertificate gives nginx the certificate of net/http's test servers, and returns a transport that trusts it.
func (p *proxy) writeCertificate() http.RoundTripper {
	owner := httptest.NewTLSServer(nil)
	defer owner.Close()
	pair := owner.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	apptest.Check(p.t, err)
	p.write("fullchain.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}))
	p.write("privkey.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	return owner.Client().Transport
}

// serveHTTPS puts nginx with TLS in front of nodes, and returns a transport that trusts it.
func (p *proxy) serveHTTPS(nodes ...*process) http.RoundTripper {
	transport := p.writeCertificate()
	p.start("ssl", nodes)
	return transport
}

// roundRobin puts nginx without TLS in front of nodes, and returns its URL.
func roundRobin(t *testing.T, nodes []*process) string {
	p := newProxy(t)
	p.writeCertificate()
	p.start("", nodes)
	return "http://" + p.address
}
