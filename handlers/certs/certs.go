// Package certs provides the certificates with which Catflap serves HTTPS: from files, by ACME, and between nodes.
package certs

import (
	"crypto/tls"
	"slices"

	"golang.org/x/crypto/acme"
)

// http1 is the only HTTP on offer, because the limits on slow and numerous clients count connections.
const http1 = "http/1.1"

// Source gives the certificate for a handshake.
type Source func(*tls.ClientHelloInfo) (*tls.Certificate, error)

// ServerConfig shows other nodes the node's certificate, and everyone else the source's.
func ServerConfig(source Source, node *tls.Certificate) *tls.Config {
	return &tls.Config{
		NextProtos: []string{http1, acme.ALPNProto},
		GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			if slices.Contains(hello.SupportedProtos, nodeProtocol) {
				return node, nil
			}
			return source(hello)
		},
	}
}
