package oidc_test

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/oidc"
)

// inMemory lets fake time pass, which a socket would hold up.
type inMemory struct{ http.Handler }

func (m inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	m.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

func verifier(url string, handler http.Handler) *oidc.Issuer {
	return oidc.New(url, &http.Client{Transport: inMemory{handler}}, slog.New(slog.DiscardHandler))
}

func TestKeysFollowTheIssuerWithoutFloodingIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		issuer := apptest.NewIssuer(t, "https://login.invalid")
		v := verifier(issuer.URL, issuer.Handler)
		verdict := func(token, want string) {
			t.Helper()
			_, err := v.Verify(t.Context(), token)
			if _, unavailable := errors.AsType[*oidc.UnavailableError](err); unavailable {
				err = errors.New("unavailable")
			}
			if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
				t.Fatalf("got %v, want %q", err, want)
			}
			synctest.Wait()
		}
		long := apptest.Claims{"exp": time.Now().Add(24 * time.Hour).Unix()}
		first, brief := issuer.Token(long), issuer.Token(apptest.Claims{"exp": time.Now().Add(time.Minute).Unix()})

		issuer.Down.Store(true)
		verdict(first, "unavailable")
		issuer.Down.Store(false)
		time.Sleep(5 * time.Second)
		verdict(first, "")
		verdict(brief, "")

		stranger := apptest.NewIssuer(t, "https://login.invalid")
		for range 20 {
			verdict(stranger.Token(nil), "not signed by a key")
		}
		if fetches := issuer.KeyFetches.Load(); fetches != 1 {
			t.Errorf("the keys were fetched %d times", fetches)
		}
		time.Sleep(time.Minute)
		verdict(brief, "expired")

		issuer.Rotate()
		second := issuer.Token(long)
		verdict(second, "")
		verdict(first, "not signed by a key")

		issuer.Down.Store(true)
		time.Sleep(time.Hour)
		verdict(second, "")
		verdict(issuer.Token(nil), "")

		// A withdrawn key ends even if no token ever names the new one.
		issuer.Down.Store(false)
		issuer.Rotate()
		time.Sleep(time.Hour)
		verdict(second, "not signed by a key")
	})
}

func TestMetadataIsHeldToItsIssuer(t *testing.T) {
	for metadata, want := range map[string]string{
		`{"issuer":"https://login.invalid/a","jwks_uri":"https://login.invalid/keys"}`:  "",
		`{"issuer":"https://login.invalid/a/","jwks_uri":"https://login.invalid/keys"}`: `calls itself "https://login.invalid/a/"`,
		`{"issuer":"https://login.invalid/a","jwks_uri":"http://localhost/keys"}`:       "no https jwks_uri",
		`{"issuer":"https://login.invalid/a"}`:                                          "no https jwks_uri",
		`<html>`:                                                                        "answered 404",
	} {
		routes := http.NewServeMux()
		routes.HandleFunc("/.well-known/oauth-authorization-server/a", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(metadata)) })
		routes.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"keys":[]}`)) })
		if err := verifier("https://login.invalid/a", routes).Probe(t.Context()); (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gave %v, want %q", metadata, err, want)
		}
	}
}
