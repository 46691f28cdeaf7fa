package main

import (
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/freeport"
)

// loopbackDNS answers, over TCP, that every name is 127.0.0.1. It returns its address.
func loopbackDNS(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			answerDNS(conn)
		}
	}()
	return listener.Addr().String()
}

func answerDNS(conn net.Conn) {
	defer conn.Close()
	var size [2]byte
	_, _ = io.ReadFull(conn, size[:]) // A short read leaves a query that does not unpack.
	query, _ := io.ReadAll(io.LimitReader(conn, int64(size[0])<<8|int64(size[1])))
	var message dnsmessage.Message
	if message.Unpack(query) != nil {
		return
	}
	message.Response = true
	question := message.Questions[0]
	if question.Type == dnsmessage.TypeA {
		message.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
			Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
		}}
	}
	answer, _ := message.Pack()
	_, _ = conn.Write(append([]byte{byte(len(answer) >> 8), byte(len(answer))}, answer...))
}

func freeAddress(t *testing.T) string {
	address, err := freeport.Address()
	apptest.Check(t, err)
	return address
}

// pebble is Let's Encrypt's CA for tests, on loopback.
type pebble struct {
	directory string
	// apiCertificate is the file by which its API is trusted, and roots is what it issues under.
	apiCertificate string
	roots          *x509.CertPool
	stop           func()
}

// startPebble runs a CA that checks every host at one address.
func startPebble(t *testing.T, checkAt string) pebble {
	program, err := exec.LookPath("pebble")
	apptest.Need(t, "pebble", err)
	dir := t.TempDir()
	cert := filepath.Join(dir, "cert.pem")
	client := trusting(writeSelfSigned(t, cert, filepath.Join(dir, "key.pem"), net.IPv4(127, 0, 0, 1)))
	api := freeAddress(t)
	management := &process{URL: "https://" + freeAddress(t), client: client}
	_, port, _ := net.SplitHostPort(checkAt)
	config := fmt.Appendf(nil, `{"pebble": {"listenAddress": %q, "managementListenAddress": %q,
		"certificate": "cert.pem", "privateKey": "key.pem", "httpPort": %s, "tlsPort": %[3]s, "keyAlgorithm": "ecdsa",
		"retryAfter": {"authz": 1, "order": 1}, "profiles": {"default": {"validityPeriod": 7776000}}}}`,
		api, strings.TrimPrefix(management.URL, "https://"), port)
	apptest.Check(t, os.WriteFile(filepath.Join(dir, "config.json"), config, 0o600))

	command := exec.Command(program, "-config", "config.json", "-dnsserver", loopbackDNS(t))
	command.Dir = dir
	command.Env = []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}
	apptest.Check(t, command.Start())
	ca := pebble{directory: "https://" + api + "/dir", apiCertificate: cert, roots: x509.NewCertPool(), stop: func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}}
	t.Cleanup(ca.stop)
	waitUntil(t, "Pebble listens", func() bool {
		return management.answers(client) && (&process{URL: "https://" + api}).answers(client)
	})
	ca.roots.AppendCertsFromPEM([]byte(management.curl(t, http.MethodGet, "/roots/0", "").Body))
	return ca
}

func TestACertificateByACME(t *testing.T) {
	t.Parallel()
	address := freeAddress(t)
	ca := startPebble(t, address)
	catflap := installEcho(t, "SSL_CERT_FILE="+ca.apiCertificate, "CATFLAP_ACME=true",
		"CATFLAP_ACME_DIRECTORY="+ca.directory, "CATFLAP_PUBLIC_URL=https://"+publicHost)
	serve := func(args ...string) *process {
		node := catflap.serve(args...)
		node.client = trusting(ca.roots)
		return node
	}

	unreachable := serve()
	waitUntil(t, "the failure is logged", func() bool { return strings.Contains(unreachable.log(), "port 443") })

	// The CA's check arrives at another node than the one that orders. That one does not trust the CA's API.
	cannotOrder := &installation{t: t, dir: catflap.dir, env: catflap.env[1:]}
	checked := cannotOrder.serve("--listen", address)
	ordering := serve("--acme-email", "admin@catflap.test")
	waitUntil(t, "the order ends", func() bool { return strings.Contains(ordering.log(), "certificate") })
	wantText(t, ordering.log(), "the certificate is ready")
	wantReply(t, ordering.postJSON(t, echoPath, echoCall), http.StatusOK, "东京")
	checked.stop(os.Interrupt)

	ca.stop()
	wantReply(t, serve().postJSON(t, echoPath, echoCall), http.StatusOK, "东京")
	files, _ := filepath.Glob(filepath.Join(catflap.dir, "catflap.db*"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		apptest.Check(t, err)
		if strings.Contains(string(content), "PRIVATE KEY") {
			t.Errorf("%s holds a key in the clear", file)
		}
	}
}
