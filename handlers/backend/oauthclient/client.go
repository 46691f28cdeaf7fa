package oauthclient

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

// Where the console takes people back, and where it describes Catflap as a client.
const (
	CallbackPath = "/me/connections/callback"
	DocumentPath = "/client-metadata.json"
)

// Client is Catflap as one authorization server knows it.
type Client struct {
	Issuer      string `json:"issuer,omitzero"`
	TokenURL    string `json:"tokenUrl"`
	RedirectURL string `json:"redirectUrl"`
	ID          string `json:"id"`
	Secret      string `json:"secret,omitzero"`
	// Style is zero until a token request has shown where the server wants the secret.
	Style     oauth2.AuthStyle `json:"style,omitzero"`
	ExpiresAt model.Time       `json:"expiresAt,omitzero"`
}

// Document is Catflap's client ID metadata document.
type Document struct {
	ClientID string `json:"client_id"`
	oauthex.ClientRegistrationMetadata
}

// DocumentOf describes the Catflap at a URL.
func DocumentOf(site string) Document {
	kind := "web"
	if !strings.HasPrefix(site, "https://") {
		kind = "native" // OpenID providers let no other kind redirect to plain HTTP on loopback.
	}
	return Document{site + DocumentPath, oauthex.ClientRegistrationMetadata{
		ClientName: "Catflap", RedirectURIs: []string{site + CallbackPath}, ApplicationType: kind,
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		TokenEndpointAuthMethod: "none",
	}}
}

// Client is the configured one, else a known one that still fits, else a new one. The metadata document comes
// before registering, except on a private network, where only a provider on the same one could fetch it.
func (p *Provider) Client(
	ctx context.Context, web *http.Client, config *model.ConnectionOAuth, site string, known []Client,
) (Client, error) {
	c := Client{Issuer: p.Issuer, TokenURL: p.TokenEndpoint, RedirectURL: site + CallbackPath}
	reusable := slices.IndexFunc(known, func(k Client) bool {
		return k.Issuer == c.Issuer && k.TokenURL == c.TokenURL && k.RedirectURL == c.RedirectURL &&
			(k.ExpiresAt == 0 || k.ExpiresAt > model.Now())
	})
	takesDocument := p.ClientIDMetadataDocumentSupported && strings.HasPrefix(site, "https://")
	switch {
	case config.ClientID != "":
		c.ID = config.ClientID
		c.Secret = config.ClientSecret
		c.Style = styleOf(p.method("client_secret_basic", "client_secret_post"))
	case reusable >= 0:
		return known[reusable], nil
	case takesDocument && (p.RegistrationEndpoint == "" || !backend.IsPrivateURL(ctx, site)):
		c.ID = site + DocumentPath
	case p.RegistrationEndpoint != "":
		return p.register(ctx, web, c, site)
	default:
		return c, model.Problemf("oauthclient.needs_client_id",
			"%s does not let Catflap register itself; an administrator must give the connection a clientId", p.Issuer)
	}
	return c, nil
}

func (p *Provider) register(ctx context.Context, web *http.Client, c Client, site string) (Client, error) {
	metadata := DocumentOf(site).ClientRegistrationMetadata
	method := p.method("none", "client_secret_basic", "client_secret_post")
	if method != "" {
		metadata.TokenEndpointAuthMethod = method
	}
	registered, err := oauthex.RegisterClient(ctx, p.RegistrationEndpoint, &metadata, web)
	if err != nil {
		return c, model.Problemf("oauthclient.registration_failed",
			"%s did not register Catflap, so the connection may need a clientId: %s",
			p.Issuer, model.Head(backend.Reason(err).Text, 300))
	}
	if registered.TokenEndpointAuthMethod != "" {
		method = registered.TokenEndpointAuthMethod
	}
	c.ID = registered.ClientID
	if method != "none" {
		c.Secret = registered.ClientSecret
	}
	c.Style = styleOf(method)
	if registered.ClientSecretExpiresAt.Unix() > 0 {
		c.ExpiresAt = model.TimeOf(registered.ClientSecretExpiresAt)
	}
	return c, nil
}

// method is the first way of authenticating that the token URL is known to take, or "".
func (p *Provider) method(preferred ...string) string {
	for _, method := range preferred {
		if slices.Contains(p.TokenEndpointAuthMethodsSupported, method) {
			return method
		}
	}
	return ""
}

func styleOf(method string) oauth2.AuthStyle {
	switch method {
	case "":
		return oauth2.AuthStyleAutoDetect
	case "client_secret_basic":
		return oauth2.AuthStyleInHeader
	default:
		return oauth2.AuthStyleInParams
	}
}

// Attempt is a sign-in that has begun: all that its callback needs.
type Attempt struct {
	Session
	Verifier string `json:"verifier"`
	// AuthorizeURL stands for the issuer where that is not known.
	AuthorizeURL string `json:"authorizeUrl"`
	SendsIssuer  bool   `json:"sendsIssuer,omitzero"`
}

// Begin returns the URL to send a person to, and what to keep until they are back.
func (p *Provider) Begin(client Client, state string) (string, Attempt) {
	attempt := Attempt{
		Session:  Session{Client: client, Resource: p.Resource, Scopes: p.Scopes},
		Verifier: oauth2.GenerateVerifier(), AuthorizeURL: p.AuthorizationEndpoint,
		SendsIssuer: p.AuthorizationResponseIssParameterSupported,
	}
	config := oauth2.Config{
		ClientID: client.ID, RedirectURL: client.RedirectURL, Scopes: p.Scopes,
		Endpoint: oauth2.Endpoint{AuthURL: p.AuthorizationEndpoint},
	}
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(attempt.Verifier)}
	if p.Resource != "" {
		options = append(options, oauth2.SetAuthURLParam("resource", p.Resource))
	}
	return config.AuthCodeURL(state, options...), attempt
}

// CheckIssuer refuses a callback from another server than the person was sent to (RFC 9207).
func (a *Attempt) CheckIssuer(iss string) error {
	fits := iss == a.Client.Issuer
	if iss == "" {
		fits = !a.SendsIssuer
	} else if a.Client.Issuer == "" {
		named, err := url.Parse(iss)
		asked, _ := url.Parse(a.AuthorizeURL) // It was checked when it was saved.
		fits = err == nil && backend.SameHost(asked, named)
	}
	if !fits {
		return model.Problemf("oauthclient.wrong_issuer", "the answer does not come from the server that was asked")
	}
	return nil
}
