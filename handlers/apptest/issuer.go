package apptest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
)

// Claims are a token's, by their names in a JWT.
type Claims map[string]any

// Issuer is an OpenID Connect issuer on loopback. Its code flow signs in "alice" without asking.
type Issuer struct {
	URL string
	// Handler serves it, for a test that brings its own transport.
	Handler http.Handler
	// Down makes every request fail.
	Down atomic.Bool
	// KeyFetches counts the requests for its keys.
	KeyFetches atomic.Int32

	t   testing.TB
	key atomic.Pointer[jose.JSONWebKey]
}

// StartIssuer runs an Issuer until the test ends.
func StartIssuer(t testing.TB) *Issuer {
	server := httptest.NewUnstartedServer(nil)
	issuer := NewIssuer(t, "http://"+server.Listener.Addr().String())
	server.Config.Handler = issuer.Handler
	server.Start()
	t.Cleanup(server.Close)
	return issuer
}

// NewIssuer makes an Issuer that does not listen.
func NewIssuer(t testing.TB, origin string) *Issuer {
	i := &Issuer{URL: origin + "/realms/team", t: t}
	i.Rotate()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /realms/team/.well-known/openid-configuration",
		func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w,
				`{"issuer":%q,"jwks_uri":"%[1]s/keys","authorization_endpoint":"%[1]s/authorize","token_endpoint":"%[1]s/token",
			"id_token_signing_alg_values_supported":["ES256"],
			"response_types_supported":["code"],"code_challenge_methods_supported":["S256"]}`, i.URL)
		})
	routes.HandleFunc("GET /realms/team/keys", func(w http.ResponseWriter, _ *http.Request) {
		i.KeyFetches.Add(1)
		public, _ := i.key.Load().Public().MarshalJSON()
		fmt.Fprintf(w, `{"keys":[{"kty":"unheard-of"},%s]}`, public)
	})
	routes.HandleFunc("GET /realms/team/authorize", func(w http.ResponseWriter, r *http.Request) {
		code := i.Token(Claims{
			"aud": r.FormValue("resource"), "scope": r.FormValue("scope"), "client_id": r.FormValue("client_id"),
		})
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+url.Values{
			"code": {code}, "state": {r.FormValue("state")},
		}.Encode(), http.StatusFound)
	})
	routes.HandleFunc("POST /realms/team/token", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"access_token":%q,"id_token":%[1]q,"token_type":"Bearer","expires_in":3600}`, r.FormValue("code"))
	})
	i.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if i.Down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			routes.ServeHTTP(w, r)
		}
	})
	return i
}

// Rotate withdraws the signing key and publishes another.
func (i *Issuer) Rotate() {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Check(i.t, err)
	i.key.Store(&jose.JSONWebKey{Key: key, KeyID: rand.Text(), Algorithm: string(jose.ES256), Use: "sig"})
}

// Token signs claims, laid over those of a token for "alice" that lasts an hour.
func (i *Issuer) Token(changes Claims) string {
	claims := Claims{"iss": i.URL, "sub": "alice", "exp": time.Now().Add(time.Hour).Unix(), "jti": rand.Text()}
	maps.Copy(claims, changes)
	payload, err := json.Marshal(claims)
	Check(i.t, err)
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: i.key.Load()}, nil)
	Check(i.t, err)
	signed, err := signer.Sign(payload)
	Check(i.t, err)
	token, err := signed.CompactSerialize()
	Check(i.t, err)
	return token
}
