package certs

import (
	"context"
	"crypto/tls"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/time/rate"

	"github.com/catflap/catflap/db"
)

// ACME gets and renews the certificate of one host. The CA checks it by TLS-ALPN-01, on the port that serves it.
type ACME struct {
	host    string
	manager *autocert.Manager
	log     *slog.Logger
	// warning keeps a failure from being logged at every handshake.
	warning rate.Sometimes
}

// NewACME reaches nothing yet. email may be empty.
func NewACME(store *db.Store, log *slog.Logger, host, directory, email string) *ACME {
	return &ACME{
		host: host, log: log, warning: rate.Sometimes{Interval: time.Minute},
		manager: &autocert.Manager{
			Prompt: autocert.AcceptTOS, Email: email, Cache: cache{store, directory},
			Client: &acme.Client{DirectoryURL: directory, UserAgent: "catflap"},
		},
	}
}

// Certificate is a Source. Whatever name a client asks for, it gets the host's certificate, so
// none can make Catflap order another, and a health check by address works.
func (a *ACME) Certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	if slices.Equal(hello.SupportedProtos, []string{acme.ALPNProto}) {
		check := &tls.ClientHelloInfo{ServerName: a.host, SupportedProtos: hello.SupportedProtos}
		return a.manager.GetCertificate(check)
	}
	return a.obtain()
}

// Prepare orders the certificate before the first client needs it.
func (a *ACME) Prepare() {
	certificate, err := a.obtain()
	if err == nil {
		a.log.Info("the certificate is ready", "host", a.host, "expires", certificate.Leaf.NotAfter)
	}
}

func (a *ACME) obtain() (*tls.Certificate, error) {
	certificate, err := a.manager.GetCertificate(&tls.ClientHelloInfo{
		ServerName: a.host, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256},
	})
	if err != nil {
		a.warning.Do(func() {
			a.log.Error("cannot get a certificate; the CA must reach Catflap on port 443 of the host",
				"host", a.host, "error", err)
		})
		return nil, err
	}
	// autocert renews in the background, and reports no failure.
	leaf := certificate.Leaf
	if time.Until(leaf.NotAfter) < min(leaf.NotAfter.Sub(leaf.NotBefore)/6, 15*24*time.Hour) {
		a.warning.Do(func() {
			a.log.Error("the certificate has not been renewed", "host", a.host, "expires", leaf.NotAfter)
		})
	}
	return certificate, nil
}

// cache is in the database, because the CA's check may arrive at another node than the one that ordered.
type cache struct {
	store *db.Store
	// directory keeps a staging CA's certificate from being served after a move to the real one.
	directory string
}

func (c cache) Get(ctx context.Context, name string) ([]byte, error) {
	data, err := c.store.Certificate(ctx, c.directory+" "+name)
	if data == nil && err == nil {
		return nil, autocert.ErrCacheMiss
	}
	return data, err
}

func (c cache) Put(ctx context.Context, name string, data []byte) error {
	return c.store.SaveCertificate(ctx, c.directory+" "+name, data)
}

func (c cache) Delete(ctx context.Context, name string) error {
	return c.store.DeleteCertificate(ctx, c.directory+" "+name)
}
