package certs

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"net/url"
	"sync"
	"time"

	"github.com/catflap/catflap/db"
)

// nodeProtocol is how a node asks another for its node certificate. A proxy ignores it, and shows its own.
const nodeProtocol = "catflap-node"

// The secret key alone ends the trust between nodes, so their certificates do not expire.
var (
	always  = time.Unix(0, 0)
	forever = time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)
)

// authority is the same CA on every node that has the secret key.
func authority(vault *db.Vault) (*x509.Certificate, ed25519.PrivateKey, error) {
	key := ed25519.NewKeyFromSeed(vault.Derive("node authority"))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Catflap nodes"}, NotBefore: always, NotAfter: forever,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, nil, err
	}
	certificate, err := x509.ParseCertificate(der)
	return certificate, key, err
}

// ForNode issues a certificate for a node's own address, which the public one does not name.
func ForNode(vault *db.Vault, address string) (*tls.Certificate, error) {
	at, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	issuer, issuerKey, err := authority(vault)
	if err != nil {
		return nil, err
	}
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{NotBefore: always, NotAfter: forever}
	ip := net.ParseIP(at.Hostname())
	if ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{at.Hostname()}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer, public, issuerKey)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, err
}

// NodeDialer connects to other nodes by TLS. It reads the system's CAs only once it is used.
func NodeDialer(vault *db.Vault, timeout time.Duration) func(context.Context, string, string) (net.Conn, error) {
	load := sync.OnceValues(func() (*tls.Config, error) { return nodeClientConfig(vault) })
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		config, err := load()
		if err != nil {
			return nil, err
		}
		dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: timeout}, Config: config}
		return dialer.DialContext(ctx, network, address)
	}
}

// nodeClientConfig trusts other nodes, and the system's CAs for a node behind a proxy of its own.
func nodeClientConfig(vault *db.Vault) (*tls.Config, error) {
	issuer, _, err := authority(vault)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	roots.AddCert(issuer)
	return &tls.Config{RootCAs: roots, NextProtos: []string{http1, nodeProtocol}}, nil
}
