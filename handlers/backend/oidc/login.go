package oidc

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	gooidc "github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"github.com/catflap/catflap/db/model"
)

const (
	loginTimeout = 15 * time.Second
	// maxReason cuts a library's message, which may quote a whole page.
	maxReason = 300
)

// Login signs people in at a provider, by the authorization code flow.
type Login struct {
	client *http.Client
	known  atomic.Pointer[discovered]
}

type discovered struct {
	*gooidc.Provider
	issuer string
	at     time.Time
}

// Attempt is what ties a provider's answer to the browser that asked for it.
type Attempt struct {
	State, Nonce, Verifier string
	RedirectURL            string
}

// NewAttempt makes fresh secrets for one sign-in.
func NewAttempt(redirectURL string) Attempt {
	return Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), RedirectURL: redirectURL}
}

// NewLogin makes a Login that calls providers through client.
func NewLogin(client *http.Client) *Login {
	// The library fetches keys outside any request's context, so the limit must be the client's.
	limited := *client
	limited.Timeout = loginTimeout
	return &Login{client: &limited}
}

// Probe reads a provider's metadata afresh.
func (l *Login) Probe(ctx context.Context, issuer string) error {
	l.known.Store(nil)
	_, err := l.discover(ctx, issuer)
	return err
}

func (l *Login) discover(ctx context.Context, issuer string) (*gooidc.Provider, error) {
	known := l.known.Load()
	if known != nil && known.issuer == issuer && time.Since(known.at) < keysFreshFor {
		return known.Provider, nil
	}
	provider, err := gooidc.NewProvider(gooidc.ClientContext(ctx, l.client), issuer)
	if err != nil {
		return nil, model.Errorf(model.BackendError, "oidc.login_metadata",
			"the provider's metadata cannot be read: %s", model.Head(err.Error(), maxReason))
	}
	if err := checkEndpoints(provider, issuer); err != nil {
		return nil, err
	}
	l.known.Store(&discovered{Provider: provider, issuer: issuer, at: time.Now()})
	return provider, nil
}

func checkEndpoints(provider *gooidc.Provider, issuer string) error {
	var metadata struct {
		Keys string `json:"jwks_uri"`
	}
	_ = provider.Claims(&metadata) // What cannot be read stays empty, and is refused below.
	endpoint := provider.Endpoint()
	profile := cmp.Or(provider.UserInfoEndpoint(), issuer)
	for _, address := range []string{endpoint.AuthURL, endpoint.TokenURL, metadata.Keys, profile} {
		parsed, err := url.Parse(address)
		if err != nil || !secure(parsed, strings.HasPrefix(issuer, "http:")) {
			return model.Errorf(model.BackendError, "oidc.login_endpoints",
				"the provider's metadata should give https URLs for authorization, tokens and keys")
		}
	}
	return nil
}

func configFor(provider *gooidc.Provider, settings *model.Provider, attempt *Attempt) *oauth2.Config {
	scopes := []string{gooidc.ScopeOpenID, "profile", "email"}
	for _, scope := range settings.Scopes {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return &oauth2.Config{
		ClientID: settings.ClientID, ClientSecret: settings.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: attempt.RedirectURL, Scopes: scopes,
	}
}

// Begin returns the provider's page to which the browser goes.
func (l *Login) Begin(ctx context.Context, settings *model.Provider, attempt *Attempt) (string, error) {
	provider, err := l.discover(ctx, settings.Issuer)
	if err != nil {
		return "", err
	}
	return configFor(provider, settings, attempt).AuthCodeURL(attempt.State,
		gooidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), nil
}

// Finish exchanges the code that the browser came back with, and says who has signed in.
func (l *Login) Finish(
	ctx context.Context, settings *model.Provider, attempt *Attempt, code string,
) (*model.Profile, error) {
	provider, err := l.discover(ctx, settings.Issuer)
	if err != nil {
		return nil, err
	}
	ctx = gooidc.ClientContext(ctx, l.client)
	token, err := configFor(provider, settings, attempt).Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return nil, exchangeFailure(err)
	}
	raw, _ := token.Extra("id_token").(string)
	id, err := provider.Verifier(&gooidc.Config{ClientID: settings.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, refusedToken(err.Error())
	}
	claims := claimsOf(id.Claims)
	party := claims.Get("azp")
	switch {
	case id.Nonce != attempt.Nonce:
		return nil, refusedToken("nonce")
	case id.Subject == "" || len(id.Subject) > maxSubject:
		return nil, refusedToken("sub")
	case party.Exists() && party.Str != settings.ClientID:
		return nil, refusedToken("azp")
	}
	sources := []gjson.Result{claims}
	// Many providers keep the ID token small, and say the rest only when asked.
	lacksGroups := settings.GroupsClaim != "" && !claim(claims, settings.GroupsClaim).Exists()
	lacksEmail := !claims.Get("email").Exists() &&
		(len(settings.Join.EmailDomains) > 0 || !claims.Get("preferred_username").Exists())
	if (lacksGroups || lacksEmail) && provider.UserInfoEndpoint() != "" {
		info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token))
		if err != nil || info.Subject != id.Subject {
			return nil, model.Errorf(model.BackendError, "oidc.login_profile",
				"the provider's userinfo endpoint did not give this person's profile")
		}
		sources = append(sources, claimsOf(info.Claims))
	}
	return profileOf(settings, id.Subject, sources), nil
}

func claimsOf(decode func(any) error) gjson.Result {
	var claims jsontext.Value
	_ = decode(&claims) // The library has parsed them once already.
	return gjson.ParseBytes(claims)
}

func profileOf(settings *model.Provider, subject string, sources []gjson.Result) *model.Profile {
	profile := &model.Profile{Identity: model.Identity{Issuer: settings.Issuer, Subject: subject}}
	for _, claims := range sources {
		email := strings.ToLower(claims.Get("email").Str)
		profile.Name = cmp.Or(profile.Name, claims.Get("preferred_username").Str, email)
		if claims.Get("email_verified").String() == "true" { // Cognito sends it as text.
			profile.VerifiedEmail = cmp.Or(profile.VerifiedEmail, email)
		}
		if profile.Groups == nil {
			profile.Groups = groupsIn(claims, settings.GroupsClaim)
		}
	}
	return profile
}

// exchangeFailure leaves out the reply's body, which may echo the client's secret.
func exchangeFailure(err error) error {
	refusal, refused := errors.AsType[*oauth2.RetrieveError](err)
	if !refused {
		return model.Errorf(model.BackendError, "oidc.login_no_token", "the provider's token URL gave no token")
	}
	return model.Errorf(model.PermissionDenied, "oidc.login_code",
		"the provider refused the sign-in (%s); try again, and if it goes on, have the client ID and secret checked",
		model.Head(cmp.Or(refusal.ErrorCode, refusal.Response.Status), maxReason))
}

func refusedToken(reason string) error {
	return model.Errorf(model.PermissionDenied, "oidc.login_token",
		"the provider's ID token is not valid: %s", model.Head(reason, maxReason))
}
