package oauthclient_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/oauthclient"
)

func TestTheDocumentIsUsedWhereAProviderCanFetchIt(t *testing.T) {
	registrar := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{"client_id":"registered"}`)
	}))
	defer registrar.Close()
	for _, c := range []struct{ site, registration, want string }{
		{"https://catflap.example", registrar.URL, "https://catflap.example" + oauthclient.DocumentPath},
		{"http://catflap.example", registrar.URL, "registered"},
		{"https://localhost:8443", registrar.URL, "registered"},
		{"https://localhost:8443", "", "https://localhost:8443" + oauthclient.DocumentPath},
	} {
		var provider oauthclient.Provider
		provider.ClientIDMetadataDocumentSupported = true
		provider.RegistrationEndpoint = c.registration
		client, err := provider.Client(t.Context(), registrar.Client(), &model.ConnectionOAuth{}, c.site, nil)
		apptest.Check(t, err)
		if client.ID != c.want {
			t.Errorf("%s is the client %s, want %s", c.site, client.ID, c.want)
		}
	}
}
