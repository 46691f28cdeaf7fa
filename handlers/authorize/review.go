package authorize

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
)

// s256Challenge is a SHA-256 hash in base64url.
var s256Challenge = regexp.MustCompile(`^[A-Za-z0-9_-]{43}$`)

// Review is me_review_client.
type Review struct {
	Query string `json:"query" doc:"The query of the client's authorization request."`
}

// Consent is what a person is asked to agree to.
type Consent struct {
	ClientName string `json:"clientName"`
	// Publisher is the host of the client's metadata document. Without one, nothing vouches for the name.
	Publisher   string       `json:"publisher,omitzero"`
	Destination Destination  `json:"destination"`
	Server      string       `json:"server,omitzero"`
	Scopes      model.Scopes `json:"scopes,omitempty"`
	// Refusal is why the person cannot agree, and OAuthError is how the client is told.
	Refusal    *model.Error `json:"-"`
	OAuthError string       `json:"error,omitzero"`

	authorization model.Authorization
	server        *catalog.LiveServer
	state         string
}

// Spec implements op.Input.
func (Review) Spec() op.Spec {
	return op.Spec{
		Name: "me_review_client", Scope: model.Self, Effect: op.Reads, Unlogged: true,
		Description: "Say which client asks to sign in as you, and what it would get.",
	}
}

// Run fails unless the client and its redirect URI are right, since only then may the browser be sent there.
func (in Review) Run(ctx context.Context, s *Service, r *op.Request) (Consent, error) {
	user, err := r.User(ctx)
	if err != nil {
		return Consent{}, err
	}
	query, err := url.ParseQuery(in.Query)
	if err != nil || RepeatsParameter(query) {
		return Consent{}, model.Errorf(model.InvalidInput, "authorize.query",
			"the client's request is malformed, or repeats a parameter")
	}
	clientID := query.Get("client_id")
	client, err := s.findClient(ctx, clientID)
	if err != nil {
		return Consent{}, err
	}
	redirectURI := query.Get("redirect_uri")
	if redirectURI == "" && len(client.RedirectURIs) == 1 {
		redirectURI = client.RedirectURIs[0]
	}
	if !allowsRedirect(client.RedirectURIs, redirectURI) {
		return Consent{}, model.Errorf(model.InvalidInput, "authorize.redirect",
			"the client asks to be answered at %q, which it has not registered", redirectURI)
	}
	consent := Consent{Destination: destinationOf(redirectURI), state: query.Get("state")}
	if isDocumentURL(clientID) {
		consent.Publisher = destinationOf(clientID).Host
	}
	consent.ClientName = cmp.Or(client.Name, consent.Publisher, consent.Destination.String())
	consent.authorization = model.Authorization{
		UserID: user.ID, ClientID: clientID, ClientName: consent.ClientName, RedirectURI: redirectURI,
		CodeChallenge: query.Get("code_challenge"),
	}
	consent.OAuthError, consent.Refusal = s.weigh(&consent, query, &user)
	return consent, nil
}

// RepeatsParameter finds what OAuth forbids, because two readers could each take a different value.
func RepeatsParameter(values url.Values) bool {
	for _, given := range values {
		if len(given) > 1 {
			return true
		}
	}
	return false
}

// weigh fills in the server and scopes, or says why the request cannot be granted.
func (s *Service) weigh(consent *Consent, query url.Values, user *model.User) (string, *model.Error) {
	if query.Get("response_type") != "code" {
		return "unsupported_response_type", model.Errorf(model.InvalidInput, "authorize.response_type",
			"the client must ask with response_type=code")
	}
	if query.Get("code_challenge_method") != "S256" || !s256Challenge.MatchString(query.Get("code_challenge")) {
		return "invalid_request", model.Errorf(model.InvalidInput, "authorize.pkce",
			"the client must protect the sign-in with PKCE, by the method S256")
	}
	server := s.serverFor(query.Get("resource"), user)
	if server == nil {
		return "invalid_target", model.Errorf(model.InvalidInput, "authorize.resource",
			"the client's resource, %q, is not the URL of a server to which people sign in at %s",
			query.Get("resource"), s.Issuer)
	}
	consent.server = server
	consent.Server = server.UniqueKey
	if server.Admit(&catalog.Pass{UserID: user.ID}) == nil {
		return "access_denied", model.Errorf(model.PermissionDenied, "authorize.no_access",
			"no access rule of the server %s covers %s; ask an administrator to add you, or one of your groups",
			server.UniqueKey, user.Name)
	}
	asked := narrowing(model.ScopesIn(query.Get("scope")), server.OfferedScopes())
	key := server.Admit(&catalog.Pass{UserID: user.ID, Scopes: asked})
	if key == nil {
		return "invalid_scope", model.Errorf(model.PermissionDenied, "authorize.no_scope",
			"the client asks only for %s, which you do not have on this server", asked.Spaced())
	}
	consent.Scopes = key.Scopes
	consent.authorization.ServerID = server.ID
	consent.authorization.Scopes = asked
	return "", nil
}

// serverFor lets an older client, which names no resource, sign in a person who has only one server.
func (s *Service) serverFor(resource string, user *model.User) *catalog.LiveServer {
	if resource != "" {
		return s.serverAt(resource)
	}
	keys := slices.DeleteFunc(s.catalog.AdmitEverywhere(user.ID), func(key *catalog.LiveKey) bool {
		return !key.Server.IssuesTokens()
	})
	if len(keys) != 1 {
		return nil
	}
	return keys[0].Server
}

// narrowing is nil for a client that asks for everything on offer, so that it follows a change of the rules.
func narrowing(asked, offered model.Scopes) model.Scopes {
	leftOut := func(scope model.Scope) bool { return !asked.Allow(scope) }
	if len(asked) == 0 || !slices.ContainsFunc(offered, leftOut) {
		return nil
	}
	return asked
}
