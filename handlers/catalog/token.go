package catalog

import (
	"sync"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/signed"
)

// ServersPath follows the site's URL in that of every server.
const ServersPath = "/rnacos/mcp/"

// Suffix may follow the URL of a server, because some clients insist on it.
const Suffix = "/mcp"

// maxVerified bounds the tokens whose signature need not be checked again.
const maxVerified = 10_000

// Reasons why a server refuses one of Catflap's own access tokens.
var (
	ErrToken = model.Problemf("catalog.token_invalid",
		"the token or key is wrong, revoked or expired, or is for another server")
	ErrNoAccess = model.Problemf("catalog.token_no_access", "no access rule of this server covers you any more")
)

// AccessToken is what one of Catflap's own access tokens says.
type AccessToken struct {
	Authorization string       `json:"a"`
	Generation    int          `json:"g"`
	UserID        string       `json:"u"`
	ServerID      string       `json:"s"`
	Scopes        model.Scopes `json:"p,omitempty"`
	ExpiresAt     model.Time   `json:"e"`
}

// accessTokens signs tokens, and remembers those that it has verified.
type accessTokens struct {
	signed.Codec[AccessToken]
	mu       sync.RWMutex
	verified map[string]*Pass
}

func newAccessTokens(derive func(string) []byte) *accessTokens {
	return &accessTokens{Codec: signed.New[AccessToken]("cfat_", derive), verified: map[string]*Pass{}}
}

// AccessTokens makes and reads Catflap's own access tokens.
func (c *Catalog) AccessTokens() signed.Codec[AccessToken] { return c.tokens.Codec }

// IssuesTokens reports whether Catflap is the server's authorization server.
func (s *LiveServer) IssuesTokens() bool { return s.access != nil && s.OAuth == nil }

// OfferedScopes are those that any access rule gives. They must not be changed.
func (s *LiveServer) OfferedScopes() model.Scopes { return s.access.offered }

// AdmitToken turns one of Catflap's own access tokens into its person's rights, without reading the database.
func (c *Catalog) AdmitToken(server *LiveServer, token string) (*LiveKey, error) {
	pass := c.tokens.passFor(token)
	if pass == nil {
		return nil, ErrToken
	}
	key := server.Admit(pass)
	switch {
	case key != nil:
		return key, nil
	case pass.ExpiresAt <= model.Now() || !pass.Valid(server) || c.Person(pass.UserID) == nil:
		return nil, ErrToken
	default:
		return nil, ErrNoAccess
	}
}

// passFor is nil for a token that Catflap did not sign.
func (t *accessTokens) passFor(token string) *Pass {
	t.mu.RLock()
	pass := t.verified[token]
	t.mu.RUnlock()
	if pass != nil {
		return pass
	}
	claims, ok := t.Verify(token)
	if !ok {
		return nil
	}
	pass = &Pass{
		UserID: claims.UserID, Client: claims.Authorization, Scopes: claims.Scopes, ExpiresAt: claims.ExpiresAt,
		Valid: func(s *LiveServer) bool {
			return s.ID == claims.ServerID && s.IssuesTokens() && !s.access.people.revoked[claims.Authorization]
		},
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.verified) >= maxVerified {
		clear(t.verified)
	}
	t.verified[token] = pass
	return pass
}
