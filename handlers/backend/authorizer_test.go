package backend_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

func TestOnlyTheRefusedTokenIsReplaced(t *testing.T) {
	var issued atomic.Int32
	issuer := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"access_token":"token-%d"}`, issued.Add(1))
	})
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer token-1" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	client := newClient(t, nil)
	authorizer := client.ClientCredentials(&model.OAuth{TokenURL: issuer.URL, ClientID: "id", ClientSecret: "secret"})
	wantStatus := func(want int) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, api.URL, nil)
		response, err := backend.Do(client.HTTP(), request, authorizer, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("got %d, want %d", response.StatusCode, want)
		}
	}
	first, err := authorizer.Authorize(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	wantStatus(http.StatusUnauthorized)
	wantStatus(http.StatusOK)
	authorizer.Refused(t.Context(), nil, first) // A slow call that still carried the first token.
	wantStatus(http.StatusOK)
	if issued.Load() != 2 {
		t.Errorf("%d tokens were issued", issued.Load())
	}
}
