package model

import (
	"crypto/tls"
	"crypto/x509"
	"strings"
)

// TLS is a client certificate, a private certificate authority, or both. All are in PEM form.
type TLS struct {
	Certificate string `json:"certificate,omitzero" jsonschema:"maxLength=65536" doc:"The client certificate in PEM form, followed by any intermediate ones."`
	Key         string `json:"key,omitzero" jsonschema:"maxLength=65536" doc:"Its private key in PEM form, without a passphrase. Stored encrypted; reads as ********."`
	CA          string `json:"ca,omitzero" jsonschema:"maxLength=262144" doc:"Certificate authorities in PEM form, trusted in place of the system's."`
}

// Tidy returns a copy without surrounding white space, or nil if there is nothing in it.
func (t *TLS) Tidy() *TLS {
	if t == nil {
		return nil
	}
	tidy := TLS{Certificate: strings.TrimSpace(t.Certificate), Key: strings.TrimSpace(t.Key), CA: strings.TrimSpace(t.CA)}
	if tidy == (TLS{}) {
		return nil
	}
	return &tidy
}

// Configure lays the settings, whose key must be in clear, over config.
func (t *TLS) Configure(config *tls.Config) error {
	if strings.Contains(t.Certificate+t.CA, "PRIVATE KEY") {
		return Invalid("tls.key", "tls.key_misplaced",
			"is the only place for a private key; take it out of the certificates, which are not encrypted")
	}
	if t.CA != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(t.CA)) {
			return errNoCertificate("tls.ca")
		}
	}
	if t.Certificate == "" && t.Key == "" {
		return nil
	}
	if !x509.NewCertPool().AppendCertsFromPEM([]byte(t.Certificate)) {
		return errNoCertificate("tls.certificate")
	}
	pair, err := tls.X509KeyPair([]byte(t.Certificate), []byte(t.Key))
	if err != nil {
		return Invalid("tls.key", "tls.key", "should be this certificate's private key in PEM form, without a passphrase")
	}
	config.Certificates = []tls.Certificate{pair}
	return nil
}

func errNoCertificate(field string) error {
	return Invalid(field, "tls.certificate", "should be a certificate in PEM form: the text itself, not a file's name")
}
