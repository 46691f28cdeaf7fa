// Package oauth is the door for OAuth clients' programs. The consent page, which a person sees, is the console's.
package oauth

import (
	"errors"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/handlers/authorize"
	"github.com/catflap/catflap/handlers/site"
)

const maxBody = 16 << 10

// Door serves discovery, registration, tokens and revocation.
type Door struct {
	Site    *site.Site
	Service *authorize.Service
	Log     *slog.Logger
}

// Register serves RFC 7591.
func (d *Door) Register(w http.ResponseWriter, r *http.Request) {
	var client authorize.Metadata
	if json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxBody), &client) != nil {
		d.refuse(w, r, &authorize.Error{
			Code: "invalid_client_metadata", Description: "send the client's metadata as JSON of at most 16 KiB",
		})
		return
	}
	registration, err := d.Service.Register(client)
	if err != nil {
		d.refuse(w, r, err)
		return
	}
	reply(w, http.StatusCreated, registration)
}

// Token exchanges a code or a refresh token.
func (d *Door) Token(w http.ResponseWriter, r *http.Request) {
	if err := readForm(w, r, "grant_type"); err != nil {
		d.refuse(w, r, err)
		return
	}
	form := r.PostForm
	tokens, err := d.Service.Exchange(r.Context(), authorize.TokenRequest{
		Client: credentials(r), GrantType: form.Get("grant_type"), Code: form.Get("code"),
		CodeVerifier: form.Get("code_verifier"), RedirectURI: form.Get("redirect_uri"),
		RefreshToken: form.Get("refresh_token"), Resource: form.Get("resource"), Scope: form.Get("scope"),
	})
	if err != nil {
		d.refuse(w, r, err)
		return
	}
	reply(w, http.StatusOK, tokens)
}

// Revoke serves RFC 7009.
func (d *Door) Revoke(w http.ResponseWriter, r *http.Request) {
	err := readForm(w, r, "token")
	if err == nil {
		err = d.Service.Revoke(r.Context(), credentials(r), r.PostForm.Get("token"))
	}
	if err != nil {
		d.refuse(w, r, err)
	}
}

func readForm(w http.ResponseWriter, r *http.Request, required string) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	if r.ParseForm() != nil || r.PostForm.Get(required) == "" || authorize.RepeatsParameter(r.PostForm) {
		return &authorize.Error{
			Code: "invalid_request", Description: "send a URL-encoded form with " + required + ", and no parameter twice",
		}
	}
	return nil
}

func credentials(r *http.Request) authorize.Credentials {
	id, secret, ok := r.BasicAuth()
	if !ok {
		return authorize.Credentials{ID: r.PostForm.Get("client_id"), Secret: r.PostForm.Get("client_secret")}
	}
	id, _ = url.QueryUnescape(id) // A malformed id is an unknown one. Our secrets need no escapes.
	return authorize.Credentials{ID: id, Secret: secret}
}

func (d *Door) refuse(w http.ResponseWriter, r *http.Request, err error) {
	refusal, ok := errors.AsType[*authorize.Error](err)
	switch {
	case !ok:
		d.Log.ErrorContext(r.Context(), "OAuth request failed", "path", r.URL.Path, "cause", err)
		reply(w, http.StatusServiceUnavailable,
			authorize.Error{Code: "temporarily_unavailable", Description: "try again later"})
	case refusal.Code == "invalid_client":
		if r.Header.Get("Authorization") != "" {
			w.Header().Set("WWW-Authenticate", `Basic realm="Catflap"`)
		}
		reply(w, http.StatusUnauthorized, refusal)
	default:
		reply(w, http.StatusBadRequest, refusal)
	}
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body) // A client that has gone needs no reply.
}
