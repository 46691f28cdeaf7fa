// Package bucket keeps backups in an S3-compatible bucket.
package bucket

import (
	"cmp"
	"crypto/x509"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

const (
	amazonEndpoint = "https://s3.amazonaws.com"
	// A request is tried so many times, and each try ends once it has stalled for the time of patience.
	attempts = 3
	patience = 2 * time.Minute
)

// Client reaches the service that the AWS_* variables name.
type Client struct {
	s3   *minio.Client
	http *http.Client
}

// Connect takes credentials from the variables alone. It never asks the machine's metadata service for any.
func Connect() (*Client, error) {
	id := os.Getenv("AWS_ACCESS_KEY_ID")
	secret := os.Getenv("AWS_SECRET_ACCESS_KEY")
	if id == "" || secret == "" {
		return nil, model.Problemf("bucket.no_credentials",
			"set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY where Catflap runs")
	}
	at, err := endpoint()
	if err != nil {
		return nil, err
	}
	roots, err := authorities()
	if err != nil {
		return nil, err
	}
	transfers := backend.NewClient(backend.Options{RootCAs: roots}).Transfers(patience)
	s3, err := minio.New(at.Host, &minio.Options{
		Creds:      credentials.NewStaticV4(id, secret, os.Getenv("AWS_SESSION_TOKEN")),
		Secure:     at.Scheme == "https",
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		Transport:  transfers.Transport,
		MaxRetries: attempts,
	})
	if err != nil {
		return nil, err
	}
	return &Client{s3, transfers}, nil
}

// Close ends the connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

func endpoint() (*url.URL, error) {
	text := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), amazonEndpoint)
	at, err := url.Parse(text)
	if err != nil || (at.Scheme != "http" && at.Scheme != "https") ||
		strings.TrimSuffix(text, "/") != at.Scheme+"://"+at.Host {
		return nil, model.Problemf("bucket.endpoint",
			"AWS_ENDPOINT_URL or AWS_ENDPOINT_URL_S3 should look like https://s3.example.com, with no path")
	}
	return at, nil
}

// authorities is nil for the system's own.
func authorities() (*x509.CertPool, error) {
	path := os.Getenv("AWS_CA_BUNDLE")
	if path == "" {
		return nil, nil
	}
	bundle, err := os.ReadFile(path)
	roots := x509.NewCertPool()
	if err != nil || !roots.AppendCertsFromPEM(bundle) {
		return nil, model.Problemf("bucket.authorities", "no certificate can be read from AWS_CA_BUNDLE, %s", path)
	}
	return roots, nil
}
