package oidc

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
)

const (
	maxToken   = 16 << 10
	maxSubject = 255
	// maxVerified is how many tokens are remembered, to spare each request a signature check.
	maxVerified = 4096
	// clockSkew lets a new token be used although the issuer's clock is ahead. Expiry gets no grace.
	clockSkew = time.Minute
)

// algorithms has no HMAC, whose key would be the public one.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512,
	jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

// Token is what a verified access token says. It never changes.
type Token struct {
	Issuer, Subject, Client string
	Audiences, Scopes       []string
	ExpiresAt               model.Time

	claims string
	scp    []string
}

var (
	errExpired   = model.Problemf("oidc.token_expired", "the token has expired")
	errSignature = model.Problemf("oidc.token_signature", "the token is not signed by a key of the issuer")
)

// Verify checks a token's signature, issuer and times; its audience and scopes are the caller's to
// judge. An error never quotes the token.
func (i *Issuer) Verify(ctx context.Context, raw string) (*Token, error) {
	set := i.keys.Load()
	hash := model.HashOf(raw)
	if set != nil && time.Since(set.fetchedAt) > keysFreshFor && time.Since(i.last.Load().at) >= fetchPause {
		set = i.renew(ctx, set)
	}
	token := set.recall(hash)
	if token == nil {
		var err error
		token, set, err = i.verify(ctx, set, raw)
		if err != nil {
			return nil, err
		}
		set.remember(hash, token)
	}
	if token.ExpiresAt <= model.Now() {
		return nil, errExpired
	}
	return token, nil
}

// renew replaces stale keys. Calls wait for that only after a quiet spell, when the keys may be far
// too old; under traffic, or while the issuer is down, it happens in the background.
func (i *Issuer) renew(ctx context.Context, stale *keySet) *keySet {
	if time.Since(i.last.Load().at) < 2*keysFreshFor {
		i.refresh()
		return stale
	}
	fresh, _ := i.awaitRefresh(ctx) // The failure is logged.
	return cmp.Or(fresh, stale)
}

func (i *Issuer) verify(ctx context.Context, set *keySet, raw string) (*Token, *keySet, error) {
	if len(raw) > maxToken {
		return nil, nil, model.Problemf("oidc.token_too_long", "the token is longer than the limit of 16 KiB")
	}
	signed, err := jose.ParseSignedCompact(raw, algorithms)
	if err != nil {
		return nil, nil, model.Problemf("oidc.token_not_jwt",
			"this is neither a key of the server nor a JWT signed with RSA, ECDSA or EdDSA")
	}
	// Read first, so that another issuer's token costs no fetch. It counts only once a key matches.
	token, err := i.read(signed.UnsafePayloadWithoutVerification())
	if err != nil || set.signed(signed) {
		return token, set, err
	}
	set, err = i.awaitRefresh(ctx) // The issuer may have a new key.
	if err != nil {
		return nil, nil, err
	}
	if !set.signed(signed) {
		return nil, nil, errSignature
	}
	return token, set, nil
}

func (s *keySet) signed(token *jose.JSONWebSignature) bool {
	header := token.Signatures[0].Protected
	return s != nil && slices.ContainsFunc(s.keys, func(key jose.JSONWebKey) bool {
		otherKey := header.KeyID != "" && key.KeyID != header.KeyID
		otherAlgorithm := key.Algorithm != "" && key.Algorithm != header.Algorithm
		if otherKey || otherAlgorithm {
			return false
		}
		_, err := token.Verify(key)
		return err == nil
	})
}

func (i *Issuer) read(payload []byte) (*Token, error) {
	var claims struct {
		Issuer       string         `json:"iss"`
		Subject      string         `json:"sub"`
		Audiences    texts          `json:"aud"`
		Expires      float64        `json:"exp"`
		NotBefore    float64        `json:"nbf"`
		ClientID     string         `json:"client_id"`
		Party        string         `json:"azp"`
		Scope        texts          `json:"scope"`
		Scp          texts          `json:"scp"`
		Confirmation jsontext.Value `json:"cnf"`
	}
	const latestExpiry = 1 << 37 // Some thousands of years from now, and far from any overflow.
	err := json.Unmarshal(payload, &claims)
	switch {
	case err != nil:
		return nil, model.Problemf("oidc.token_claims", "the token's claims cannot be read")
	case claims.Issuer != i.url:
		return nil, model.Problemf("oidc.token_other_issuer", "the token is from another issuer")
	case claims.Subject == "" || len(claims.Subject) > maxSubject || claims.Expires <= 0:
		return nil, model.Problemf("oidc.token_incomplete", "the token needs an exp, and a sub of at most 255 bytes")
	case claims.NotBefore > float64(time.Now().Add(clockSkew).Unix()):
		return nil, model.Problemf("oidc.token_not_yet_valid", "the token is not valid yet")
	case claims.Confirmation.Kind() == '{':
		return nil, model.Problemf("oidc.token_bound",
			"the token is bound to a key of its client (cnf), and only plain bearer tokens are accepted")
	}
	return &Token{
		Issuer: claims.Issuer, Subject: claims.Subject, Client: cmp.Or(claims.ClientID, claims.Party),
		Audiences: claims.Audiences, claims: string(payload), scp: strings.Fields(strings.Join(claims.Scp, " ")),
		Scopes:    strings.Fields(strings.Join(slices.Concat(claims.Scope, claims.Scp), " ")),
		ExpiresAt: model.Time(min(claims.Expires, latestExpiry) * 1000),
	}, nil
}

// texts is a claim that issuers write as one string or as a list.
type texts []string

func (t *texts) UnmarshalJSON(value []byte) error {
	if jsontext.Value(value).Kind() == '"' {
		*t = make(texts, 1)
		return json.Unmarshal(value, &(*t)[0])
	}
	return json.Unmarshal(value, (*[]string)(t))
}

func (s *keySet) recall(hash model.Hash) *Token {
	if s == nil {
		return nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.verified[hash]
}

func (s *keySet) remember(hash model.Hash, token *Token) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.verified) >= maxVerified {
		clear(s.verified)
	}
	s.verified[hash] = token
}
