package certs

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"log/slog"
	"os"
	"slices"
	"sync/atomic"
	"time"
)

const reloadEvery = time.Second

// Files is a certificate chain and its key, in PEM files.
type Files struct {
	certPath, keyPath string
	current           atomic.Pointer[tls.Certificate]
	// seen is a digest of the last contents, good or bad. Times and sizes can stay the same through a renewal.
	seen [sha256.Size]byte
}

// LoadFiles fails unless the files hold a certificate and its key.
func LoadFiles(certPath, keyPath string) (*Files, error) {
	f := &Files{certPath: certPath, keyPath: keyPath}
	_, err := f.reload()
	return f, err
}

// Certificate is a Source.
func (f *Files) Certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	return f.current.Load(), nil
}

// Watch follows the files until ctx ends. While they are broken or half replaced, the last good pair is served.
func (f *Files) Watch(ctx context.Context, log *slog.Logger) {
	ticker := time.NewTicker(reloadEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		changed, err := f.reload()
		if err != nil {
			log.Warn("cannot load the changed certificate; still serving the last good one", "error", err)
		} else if changed {
			log.Info("loaded a new certificate", "expires", f.current.Load().Leaf.NotAfter)
		}
	}
}

// reload reports each state of the files once.
func (f *Files) reload() (changed bool, err error) {
	certPEM, certErr := os.ReadFile(f.certPath)
	keyPEM, keyErr := os.ReadFile(f.keyPath)
	digest := sha256.Sum256(slices.Concat(certPEM, keyPEM))
	if digest == f.seen {
		return false, nil
	}
	f.seen = digest
	if err := errors.Join(certErr, keyErr); err != nil {
		return true, err
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err == nil {
		f.current.Store(&pair)
	}
	return true, err
}
