// Package s3test runs MinIO on loopback, behind a line that a test can cut.
package s3test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/freeport"
)

const (
	// Bucket exists from the start.
	Bucket = "backups"
	// Secret is the secret access key.
	Secret       = "a-secret-access-key"
	user         = "catflap"
	region       = "us-east-1"
	startTimeout = time.Minute
)

// Server is a running MinIO.
type Server struct {
	// Client reaches it directly.
	Client *minio.Client
	// CutAfter, unless 0, breaks every upload once they have together sent so many bytes.
	CutAfter atomic.Int64
	sent     atomic.Int64
	t        testing.TB
}

// Start runs a MinIO until the test ends, and points the AWS_* variables at it.
func Start(t testing.TB) *Server {
	t.Helper()
	program, err := exec.LookPath("minio")
	apptest.Need(t, "MinIO's server, minio", err)
	address, err := freeport.Address()
	apptest.Check(t, err)
	command := exec.CommandContext(t.Context(), program, "server", t.TempDir(), "--quiet", "--address", address)
	// Without its update check it calls no other host.
	command.Env = append(os.Environ(), "HOME="+t.TempDir(), "MINIO_UPDATE=off", "MINIO_BROWSER=off",
		"MINIO_ROOT_USER="+user, "MINIO_ROOT_PASSWORD="+Secret)
	apptest.Check(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // The test's context has killed it by then.

	s := &Server{t: t}
	s.Client, err = minio.New(address, &minio.Options{
		Creds: credentials.NewStaticV4(user, Secret, ""), Region: region, MaxRetries: 1,
	})
	apptest.Check(t, err)
	s.makeBucket()
	line := httptest.NewServer(s.line(address))
	t.Cleanup(line.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": line.URL, "AWS_ENDPOINT_URL_S3": "", "AWS_REGION": region, "AWS_CA_BUNDLE": "",
		"AWS_ACCESS_KEY_ID": user, "AWS_SECRET_ACCESS_KEY": Secret, "AWS_SESSION_TOKEN": "",
	} {
		t.Setenv(name, value)
	}
	return s
}

func (s *Server) makeBucket() {
	deadline := time.Now().Add(startTimeout)
	for {
		err := s.Client.MakeBucket(s.t.Context(), Bucket, minio.MakeBucketOptions{})
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("MinIO did not start: %v", err)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (s *Server) line(address string) http.Handler {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		limit := s.CutAfter.Load()
		if r.Method == http.MethodPut && limit > 0 {
			left := limit - (s.sent.Add(r.ContentLength) - r.ContentLength)
			r.Body = io.NopCloser(io.LimitReader(r.Body, left))
		}
		proxy.ServeHTTP(w, r)
	})
}

// URL is that of a key in the bucket.
func URL(key string) string { return fmt.Sprintf("s3://%s/%s", Bucket, key) }

// Put stores an object with some metadata.
func (s *Server) Put(key, content string, metadata map[string]string) {
	s.t.Helper()
	_, err := s.Client.PutObject(s.t.Context(), Bucket, key, strings.NewReader(content), int64(len(content)),
		minio.PutObjectOptions{UserMetadata: metadata})
	apptest.Check(s.t, err)
}

// Get reads an object and its metadata.
func (s *Server) Get(key string) (content string, metadata map[string]string) {
	s.t.Helper()
	body, info, _, err := minio.Core{Client: s.Client}.GetObject(s.t.Context(), Bucket, key, minio.GetObjectOptions{})
	apptest.Check(s.t, err)
	defer body.Close()
	read, err := io.ReadAll(body)
	apptest.Check(s.t, err)
	return string(read), info.UserMetadata
}

// Keys lists every object, in order.
func (s *Server) Keys() (keys []string) {
	s.t.Helper()
	for object := range s.Client.ListObjectsIter(s.t.Context(), Bucket, minio.ListObjectsOptions{Recursive: true}) {
		apptest.Check(s.t, object.Err)
		keys = append(keys, object.Key)
	}
	return keys
}
