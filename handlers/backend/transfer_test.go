package backend_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/backend"
)

func TestAStalledTransferEnds(t *testing.T) {
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
	}))
	defer silent.Close()
	reply, err := backend.NewClient(backend.Options{}).Transfers(50 * time.Millisecond).Get(silent.URL)
	if err == nil {
		reply.Body.Close()
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
