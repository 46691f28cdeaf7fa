package oauthclient

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/secret"
)

var errNoToken = model.Problemf("oauthclient.token_missing", "the token URL's reply has no usable access_token")

// Session is a person's tokens, and all that refreshing them takes. A pasted token has only AccessToken.
type Session struct {
	AccessToken  string `json:"accessToken,omitzero"`
	RefreshToken string `json:"refreshToken,omitzero"`
	// RenewAt is a little before ExpiresAt. Both are zero for a token that does not state its life.
	RenewAt   model.Time `json:"renewAt,omitzero"`
	ExpiresAt model.Time `json:"expiresAt,omitzero"`
	Client    Client     `json:"client,omitzero"`
	Resource  string     `json:"resource,omitzero"`
	// Scopes are those that were asked for.
	Scopes []string `json:"scopes,omitempty"`
}

// TokenError is a failure to get a token.
type TokenError struct {
	Reason model.Phrase
	// Refused is set when the server said no, so that asking again would not help.
	Refused bool
	// Code is the server's own word for the error, if it gave one.
	Code string
}

func (e *TokenError) Error() string { return e.Reason.Text }

// Translatable implements model.Translatable.
func (e *TokenError) Translatable() model.Phrase { return e.Reason }

// Exchange turns a callback's code into tokens. web is a backend.Client's TokenClient.
func (a *Attempt) Exchange(ctx context.Context, web *http.Client, code string) (Session, error) {
	form := url.Values{
		"grant_type": {"authorization_code"}, "code": {code},
		"code_verifier": {a.Verifier}, "redirect_uri": {a.Client.RedirectURL},
	}
	s := a.Session
	if s.Client.Secret == "" {
		s.Client.Style = oauth2.AuthStyleInParams
	}
	if s.Client.Style != oauth2.AuthStyleAutoDetect {
		return s.request(ctx, web, form)
	}
	// oauth2 would try both ways too, but not say which worked, and a refresh token must be sent only once.
	s.Client.Style = oauth2.AuthStyleInHeader
	issued, err := s.request(ctx, web, form)
	if failure, ok := errors.AsType[*TokenError](err); ok && failure.Refused && failure.Code != "invalid_grant" {
		s.Client.Style = oauth2.AuthStyleInParams
		return s.request(ctx, web, form)
	}
	return issued, err
}

// Refresh returns the session with new tokens.
func (s Session) Refresh(ctx context.Context, web *http.Client) (Session, error) {
	return s.request(ctx, web, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {s.RefreshToken}})
}

func (s Session) request(ctx context.Context, web *http.Client, form url.Values) (Session, error) {
	if s.Resource != "" {
		form.Set("resource", s.Resource)
	}
	// Of oauth2's configurations only this one takes any grant with any parameters; a refresh needs resource.
	config := clientcredentials.Config{
		ClientID: s.Client.ID, ClientSecret: s.Client.Secret, TokenURL: s.Client.TokenURL,
		AuthStyle: s.Client.Style, EndpointParams: form,
	}
	issued, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, web))
	if err != nil {
		return s, s.explain(err, form)
	}
	if !httpguts.ValidHeaderFieldValue(issued.AccessToken) {
		return s, errNoToken
	}
	s.AccessToken = issued.AccessToken
	s.RefreshToken = cmp.Or(issued.RefreshToken, s.RefreshToken)
	s.ExpiresAt = 0
	s.RenewAt = 0
	if !issued.Expiry.IsZero() {
		s.ExpiresAt = model.TimeOf(issued.Expiry)
		s.RenewAt = s.ExpiresAt.Add(-min(time.Until(issued.Expiry)/10, time.Minute))
	}
	return s, nil
}

// explain words a failure. oauth2's own messages quote the reply unmasked.
func (s Session) explain(err error, form url.Values) error {
	basic := backend.BasicAuth(url.UserPassword(url.QueryEscape(s.Client.ID), url.QueryEscape(s.Client.Secret)))
	sent := []string{s.Client.Secret, strings.TrimPrefix(basic, "Basic "), s.AccessToken, s.RefreshToken, form.Get("code")}
	scrubber := secret.NewScrubber(secret.AtLeast(secret.MinScrubbed, sent))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		status := refusal.Response.StatusCode
		// GitHub refuses with a 200.
		refused := status == http.StatusBadRequest || status == http.StatusUnauthorized ||
			(refusal.ErrorCode != "" && (status == http.StatusOK || status == http.StatusForbidden))
		return &TokenError{
			Reason:  backend.Refusal(status, "", refusal.Body, scrubber.Replace),
			Refused: refused, Code: refusal.ErrorCode,
		}
	}
	if _, unanswered := errors.AsType[*url.Error](err); unanswered {
		return &TokenError{Reason: model.Phrasef("oauthclient.token_unreachable",
			"the token URL could not be reached: %s", scrubber.Phrase(backend.Reason(err)))}
	}
	return errNoToken
}
