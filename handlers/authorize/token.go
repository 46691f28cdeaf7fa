package authorize

import (
	"context"

	"golang.org/x/oauth2"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
)

// idleDays is how long a refresh token works.
const idleDays = 30

// GrantTypes are those that the token endpoint takes.
var GrantTypes = []string{"authorization_code", "refresh_token"}

var errGrant = &Error{"invalid_grant", "the code or refresh token is wrong, used, revoked or expired"}

// ticket is what a code or a refresh token holds. Only that of its authorization's generation works,
// so a used one is known for what it is without being stored.
type ticket struct {
	Authorization string `json:"a"`
	Generation    int    `json:"g"`
}

// TokenRequest is a request to the token endpoint.
type TokenRequest struct {
	Client                                     Credentials
	GrantType, Code, CodeVerifier, RedirectURI string
	RefreshToken, Resource, Scope              string
}

// Tokens are the token endpoint's answer.
type Tokens struct {
	AccessToken  string `json:"access_token"`
	TokenType    string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token"`
	Scope        string `json:"scope"`
}

// Exchange gives new tokens for a code or a refresh token, once. A second use means that someone has
// a copy, and nobody can tell who, so it ends the authorization.
func (s *Service) Exchange(ctx context.Context, in TokenRequest) (out Tokens, err error) {
	given, err := s.ticketIn(in)
	if err != nil {
		return out, err
	}
	reused := false
	var refusal error
	err = s.store.Write(ctx, func(tx *db.Tx) error {
		a, err := tx.Authorization(given.Authorization)
		if err != nil {
			return err
		}
		if !in.comesFromClientOf(&a) {
			return model.Missing("sign-in", a.ID)
		}
		reused = given.Generation != a.Generation
		if reused {
			return s.revoke(tx, &a, "oauth_token_reused")
		}
		out, refusal = s.issue(&a, in)
		if refusal != nil {
			return nil //nolint:nilerr // It is returned below, once the write has ended.
		}
		return tx.RenewAuthorization(&a)
	})
	switch {
	case model.CodeOf(err) == model.NotFound:
		return Tokens{}, errGrant
	case err != nil:
		return Tokens{}, err
	case reused:
		s.catalog.Refresh(context.WithoutCancel(ctx))
		return Tokens{}, errGrant
	default:
		return out, refusal
	}
}

func (s *Service) ticketIn(in TokenRequest) (given ticket, err error) {
	var ok bool
	switch in.GrantType {
	case "authorization_code":
		given, ok = s.codes.Verify(in.Code)
	case "refresh_token":
		given, ok = s.refreshTokens.Verify(in.RefreshToken)
	default:
		return given, &Error{"unsupported_grant_type", "grant_type must be authorization_code or refresh_token"}
	}
	if err := s.authenticate(in.Client); err != nil {
		return given, err
	}
	if !ok {
		return given, errGrant
	}
	return given, nil
}

// comesFromClientOf lets the redirect URI be left out, as OAuth 2.1 does: PKCE has taken its place.
func (in TokenRequest) comesFromClientOf(a *model.Authorization) bool {
	if in.Client.ID != a.ClientID {
		return false
	}
	sameRedirect := in.RedirectURI == "" || in.RedirectURI == a.RedirectURI
	proven := oauth2.S256ChallengeFromVerifier(in.CodeVerifier) == a.CodeChallenge
	return in.GrantType == "refresh_token" || (sameRedirect && proven)
}

// issue moves an authorization on to its next generation.
func (s *Service) issue(a *model.Authorization, in TokenRequest) (Tokens, error) {
	scopes := scopesOf(a)
	key := s.admit(a, scopes)
	if key == nil {
		return Tokens{}, &Error{"invalid_grant", "the person may no longer use this server"}
	}
	if in.Resource != "" {
		server := s.serverAt(in.Resource)
		if server == nil || server.ID != a.ServerID {
			return Tokens{}, &Error{"invalid_target", "the person has not authorized this resource"}
		}
	}
	asked := narrowing(model.ScopesIn(in.Scope), key.Scopes)
	if asked != nil {
		scopes = key.Scopes.Within(asked)
		key = s.admit(a, scopes)
	}
	if key == nil {
		return Tokens{}, &Error{"invalid_scope", "the person has authorized none of these scopes"}
	}
	a.Generation++
	a.RefreshedAt = model.Now()
	a.ExpiresAt = a.RefreshedAt.AddDays(idleDays)
	access := catalog.AccessToken{
		Authorization: a.ID, Generation: a.Generation, UserID: a.UserID, ServerID: a.ServerID, Scopes: scopes,
		ExpiresAt: a.RefreshedAt.Add(model.AccessTokenLifetime),
	}
	return Tokens{
		AccessToken: s.catalog.AccessTokens().Sign(access), RefreshToken: s.refreshTokens.Sign(ticket{a.ID, a.Generation}),
		TokenType: "Bearer", ExpiresIn: int(model.AccessTokenLifetime.Seconds()), Scope: key.Scopes.Spaced(),
	}, nil
}

// scopesOf is nil, as a catalog.Pass needs it, for an authorization that narrows nothing.
func scopesOf(a *model.Authorization) model.Scopes {
	if len(a.Scopes) == 0 {
		return nil
	}
	return a.Scopes
}

// admit is nil when the authorization's person gets nothing from its server now.
func (s *Service) admit(a *model.Authorization, scopes model.Scopes) *catalog.LiveKey {
	server := s.catalog.ServerByID(a.ServerID)
	if server == nil || !server.IssuesTokens() {
		return nil
	}
	return server.Admit(&catalog.Pass{UserID: a.UserID, Scopes: scopes})
}
