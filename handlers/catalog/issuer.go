package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/oidc"
)

// Why a valid token gets no standing at a server.
var (
	ErrAudience = errors.New("the token's audience is not this server")
	ErrSubject  = errors.New("the token's subject is not allowed on this server")
	ErrNoScope  = errors.New("the token has no scope that this server knows")
)

// LiveIssuer is a server's OAuth, compiled.
type LiveIssuer struct {
	*model.Issuer
	verifier *oidc.Issuer
	// grantable is ordered, and standings has one for each subset of it, indexed by bit mask.
	grantable model.Scopes
	standings []*LiveKey
}

// Grant is a verified token, as presented at one URL. It can be weighed again when the server changes.
type Grant struct {
	token    *oidc.Token
	resource string
	lasting  bool
}

// Lasting is a Grant that does not end with its token, for a subscription that a session keeps
// across refreshes. Its notices still leave only by a stream, which does end with its own token.
func (g Grant) Lasting() Grant {
	g.lasting = g.IsToken()
	return g
}

// IsToken tells a Grant from the zero value, which stands for a key.
func (g Grant) IsToken() bool { return g.token != nil }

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

// newLiveIssuer makes every standing that a token could get, so that tokens share the keys' encoded lists.
func newLiveIssuer(stored *storedServer, admit func(model.Key, string) *LiveKey) *LiveIssuer {
	if stored.issuer == nil {
		return nil
	}
	i := &LiveIssuer{Issuer: stored.issuer, verifier: stored.verifier, grantable: slices.Sorted(maps.Keys(stored.issuer.Scopes))}
	for subset := range 1 << len(i.grantable) {
		var scopes model.Scopes
		for bit, scope := range i.grantable {
			if subset&(1<<bit) != 0 {
				scopes = append(scopes, scope)
			}
		}
		i.standings = append(i.standings, admit(model.Key{Scopes: scopes}, ""))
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

// Authenticate verifies a token that came to resource, the server's URL, and gives it a standing.
func (i *LiveIssuer) Authenticate(ctx context.Context, raw, resource string) (*LiveKey, error) {
	token, err := i.verifier.Verify(ctx, raw)
	if err != nil {
		return nil, err
	}
	return i.admit(Grant{token: token, resource: resource})
}

func (i *LiveIssuer) admit(grant Grant) (*LiveKey, error) {
	token, audience := grant.token, strings.TrimSuffix(cmp.Or(i.Audience, grant.resource), "/")
	if !slices.ContainsFunc(token.Audiences, func(named string) bool { return strings.TrimSuffix(named, "/") == audience }) {
		return nil, ErrAudience
	}
	if len(i.Subjects) > 0 && !slices.Contains(i.Subjects, token.Subject) {
		return nil, ErrSubject
	}
	subset := 0
	for bit, scope := range i.grantable {
		if slices.Contains(token.Scopes, i.Scopes[scope]) {
			subset |= 1 << bit
		}
	}
	if subset == 0 {
		return nil, ErrNoScope
	}
	key := *i.standings[subset]
	// Sessions, streams and calls belong to this id. It outlives one token, and no two users or clients share it.
	key.ID = fmt.Sprintf("oauth %q %q %q %s", token.Issuer, token.Subject, token.Client, key.Server.ID)
	key.Name, key.ExpiresAt, key.Grant, key.caller.Actor = token.Subject, token.ExpiresAt, grant, "oauth:"+token.Subject
	return &key, nil
}

// Readmit is Key for a token: its standing now, or nil once it has expired or is no longer accepted.
func (s *LiveServer) Readmit(grant Grant) *LiveKey {
	if s.OAuth == nil || s.OAuth.URL != grant.token.Issuer || (!grant.lasting && grant.token.ExpiresAt <= model.Now()) {
		return nil
	}
	key, _ := s.OAuth.admit(grant)
	return key
}

// ProbeIssuer fetches an issuer's metadata and keys afresh, to tell whether its tokens could be verified.
func (c *Catalog) ProbeIssuer(ctx context.Context, issuer *model.Issuer) error {
	return c.newVerifier(issuer).Probe(ctx)
}
