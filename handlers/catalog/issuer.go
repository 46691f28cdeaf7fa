package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/oidc"
)

// Reasons why a server refuses a token whose signature is valid.
var (
	ErrAudience = model.Problemf("catalog.token_audience", "the token's audience is not this server")
	ErrSubject  = model.Problemf("catalog.token_subject", "the token's subject is not allowed on this server")
	ErrNoScope  = model.Problemf("catalog.token_scope", "the token has no scope that this server knows")
)

// LiveIssuer is a server's OAuth, compiled.
type LiveIssuer struct {
	*model.Issuer
	verifier *oidc.Issuer
	// grantable is ordered, and keysByScopes has a key for each subset of it, indexed by bit mask.
	grantable    model.Scopes
	keysByScopes []*LiveKey
}

// Grant is a verified token, as presented at one URL, or a person's Pass. It can be checked again when the server changes.
type Grant struct {
	token    *oidc.Token
	resource string
	pass     *Pass
	lasting  bool
}

// Lasting returns a Grant that outlives its token's expiry, for a subscription that a session keeps while the
// client refreshes tokens. That is safe: notifications are sent on a stream, which closes when its own token expires.
func (g Grant) Lasting() Grant {
	g.lasting = g.IsToken()
	return g
}

// IsToken is false for the zero Grant, which a client with a key has.
func (g Grant) IsToken() bool { return g.token != nil || g.pass != nil }

// Pass is what a person was admitted with, and nil for any other client.
func (g Grant) Pass() *Pass { return g.pass }

func (c *Catalog) newVerifier(issuer *model.Issuer) *oidc.Issuer {
	return oidc.New(issuer.URL, c.backends.HTTP(), c.log)
}

// verifierFor keeps the verifier of before, which may be nil, so that an edit loses no fetched keys.
func (c *Catalog) verifierFor(issuer *model.Issuer, before *LiveServer) *oidc.Issuer {
	switch {
	case issuer == nil:
		return nil
	case before != nil && before.OAuth != nil && before.OAuth.URL == issuer.URL:
		return before.OAuth.verifier
	default:
		return c.newVerifier(issuer)
	}
}

// newLiveIssuer prepares a key for every set of scopes that a token could get, so that tool lists are
// encoded once for each set and not for each token.
func newLiveIssuer(stored *storedServer, newKey func(model.Key, string) *LiveKey) *LiveIssuer {
	if stored.issuer == nil {
		return nil
	}
	i := &LiveIssuer{Issuer: stored.issuer, verifier: stored.verifier}
	i.grantable = slices.Sorted(maps.Keys(stored.issuer.Scopes))
	for subset := range 1 << len(i.grantable) {
		var scopes model.Scopes
		for bit, scope := range i.grantable {
			if subset&(1<<bit) != 0 {
				scopes = append(scopes, scope)
			}
		}
		i.keysByScopes = append(i.keysByScopes, newKey(model.Key{Scopes: scopes}, ""))
	}
	return i
}

// TokenScopes lists the token scopes that give anything here.
func (i *LiveIssuer) TokenScopes() []string {
	return slices.Compact(slices.Sorted(maps.Values(i.Scopes)))
}

// TokenScopeFor is the narrowest token scope that gives a scope, or "" if none does.
func (i *LiveIssuer) TokenScopeFor(needed model.Scope) string {
	for _, scope := range model.KeyScopes {
		if i.Scopes[scope] != "" && (model.Scopes{scope}).Allow(needed) {
			return i.Scopes[scope]
		}
	}
	return ""
}

// Authenticate verifies a token that came to resource, the server's URL, and returns a key with its rights.
func (i *LiveIssuer) Authenticate(ctx context.Context, raw, resource string) (*LiveKey, error) {
	token, err := i.verifier.Verify(ctx, raw)
	if err != nil {
		return nil, err
	}
	return i.keyFor(Grant{token: token, resource: resource})
}

func (i *LiveIssuer) keyFor(grant Grant) (*LiveKey, error) {
	token := grant.token
	audience := strings.TrimSuffix(cmp.Or(i.Audience, grant.resource), "/")
	isAudience := func(named string) bool {
		named = strings.TrimSuffix(named, "/")
		return named == audience || (i.Audience == "" && named == audience+Suffix)
	}
	if !slices.ContainsFunc(token.Audiences, isAudience) {
		return nil, ErrAudience
	}
	if len(i.Subjects) > 0 && !slices.Contains(i.Subjects, token.Subject) {
		return nil, ErrSubject
	}
	subset := i.subsetOf(token)
	if subset == 0 {
		return nil, ErrNoScope
	}
	key := new(*i.keysByScopes[subset])
	key.nameAfter(token)
	if key.Server.access != nil {
		key = key.Server.subjectKey(token, key.Scopes)
	}
	if key == nil {
		return nil, ErrSubject
	}
	// Sessions, streams and calls belong to this id. It outlives one token, and no two users or clients share it.
	key.ID = fmt.Sprintf("oauth %q %q %q %s %s", token.Issuer, token.Subject, token.Client, key.Server.ID, key.UserID)
	key.Name = token.Subject
	key.ExpiresAt = token.ExpiresAt
	key.Grant = grant
	return key, nil
}

// Recheck checks a token again after the server's rules change. It returns nil once the token has
// expired or is no longer accepted.
func (s *LiveServer) Recheck(grant Grant) *LiveKey {
	if grant.pass != nil {
		return s.admit(grant)
	}
	if s.OAuth == nil || s.OAuth.URL != grant.token.Issuer {
		return nil
	}
	if !grant.lasting && grant.token.ExpiresAt <= model.Now() {
		return nil
	}
	key, _ := s.OAuth.keyFor(grant)
	return key
}

// ProbeIssuer fetches an issuer's metadata and keys afresh, to tell whether its tokens could be verified.
func (c *Catalog) ProbeIssuer(ctx context.Context, issuer *model.Issuer) error {
	return c.newVerifier(issuer).Probe(ctx)
}
