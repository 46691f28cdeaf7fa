// Package oauthclient signs people in to other servers with OAuth's authorization code grant, as MCP asks of a client.
package oauthclient

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

const (
	maxMetadata      = 1 << 20
	resourceMetadata = "/.well-known/oauth-protected-resource"
)

// Provider is an authorization server, and what to ask it for.
type Provider struct {
	oauthex.AuthServerMeta
	Resource string
	Scopes   []string
}

// Discover completes a configuration. address is the API's, and isMCP says that it is an upstream's.
func Discover(
	ctx context.Context, client *http.Client, config *model.ConnectionOAuth, address string, isMCP bool,
) (*Provider, error) {
	p := &Provider{Resource: config.Resource, Scopes: config.Scopes}
	p.Issuer = config.Issuer
	if config.Resource != "" {
		address = config.Resource
	} else if isMCP {
		p.Resource, _, _ = strings.Cut(address, "?")
	}
	if config.AuthorizeURL != "" {
		p.AuthorizationEndpoint = config.AuthorizeURL
		p.TokenEndpoint = config.TokenURL
		return p, nil
	}
	if p.Issuer == "" {
		if err := p.askResource(ctx, client, address, isMCP); err != nil {
			return nil, err
		}
	}
	found, err := auth.GetAuthServerMetadata(ctx, p.Issuer, client)
	switch {
	case err != nil:
		return nil, model.Problemf("oauthclient.metadata_unusable",
			"the metadata of %s cannot be used: %s", p.Issuer, model.Head(err.Error(), 300))
	case found == nil: // Revision 2025-03-26 gives these paths to a server without metadata.
		base := strings.TrimSuffix(p.Issuer, "/")
		p.AuthorizationEndpoint = base + "/authorize"
		p.TokenEndpoint = base + "/token"
		p.RegistrationEndpoint = base + "/register"
	case !slices.Contains(found.CodeChallengeMethodsSupported, "S256"):
		return nil, model.Problemf("oauthclient.no_pkce", "%s does not offer PKCE with S256", p.Issuer)
	default:
		p.AuthServerMeta = *found
	}
	if len(config.Scopes) == 0 && len(p.Scopes) > 0 && slices.Contains(p.ScopesSupported, "offline_access") {
		p.Scopes = Union(p.Scopes, []string{"offline_access"})
	}
	return p, nil
}

// askResource learns from the API which issuer it trusts, and which scopes it wants.
func (p *Provider) askResource(ctx context.Context, client *http.Client, address string, isMCP bool) error {
	challenge, err := provoke(ctx, client, address, isMCP)
	if err != nil {
		return model.Problemf("oauthclient.unreachable", "the API could not be reached: %s", backend.Reason(err))
	}
	if len(p.Scopes) == 0 {
		p.Scopes = strings.Fields(challenge["scope"])
	}
	api, _ := url.Parse(address) // It has just been requested.
	p.Issuer = api.Scheme + "://" + api.Host
	places := []string{
		challenge["resource_metadata"], p.Issuer + resourceMetadata + strings.TrimSuffix(api.EscapedPath(), "/"),
		p.Issuer + resourceMetadata,
	}
	for _, place := range slices.Compact(places) {
		metadata := fetchMetadata(ctx, client, place)
		if metadata == nil {
			continue
		}
		// Otherwise one API could obtain tokens that are meant for another.
		if !covers(metadata.Resource, api) {
			return model.Problemf("oauthclient.other_resource",
				"the API's metadata is for another resource, %s", model.Head(metadata.Resource, 200))
		}
		p.Resource = metadata.Resource
		p.Issuer = metadata.AuthorizationServers[0]
		if len(p.Scopes) == 0 {
			p.Scopes = metadata.ScopesSupported
		}
		break
	}
	return nil
}

// provoke makes a harmless request without a credential, and returns the parameters of the reply's challenge.
func provoke(ctx context.Context, client *http.Client, address string, isMCP bool) (map[string]string, error) {
	method := http.MethodGet
	var body io.Reader
	if isMCP {
		method = http.MethodPost
		body = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{}}`)
	}
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return BearerChallenge(response.Header.Values("WWW-Authenticate")), nil
}

// BearerChallenge returns the parameters of the Bearer challenge in WWW-Authenticate headers, or nil.
func BearerChallenge(headers []string) map[string]string {
	challenges, _ := oauthex.ParseWWWAuthenticate(headers) // A malformed header says nothing.
	for _, challenge := range challenges {
		if challenge.Scheme == "bearer" {
			return challenge.Params
		}
	}
	return nil
}

// fetchMetadata is nil where there is none. oauthex's own function does not tell that from metadata for
// another resource, and refuses that of a parent path.
func fetchMetadata(ctx context.Context, client *http.Client, place string) *oauthex.ProtectedResourceMetadata {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, place, nil)
	if err != nil {
		return nil
	}
	response, err := client.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	var metadata oauthex.ProtectedResourceMetadata
	err = json.UnmarshalRead(io.LimitReader(response.Body, maxMetadata), &metadata)
	if err != nil || response.StatusCode != http.StatusOK || len(metadata.AuthorizationServers) == 0 {
		return nil
	}
	return &metadata
}

// covers reports whether a resource is the API's own address, or a parent of it.
func covers(resource string, api *url.URL) bool {
	named, err := url.Parse(resource)
	return err == nil && backend.SameHost(api, named) &&
		strings.HasPrefix(api.Path+"/", strings.TrimSuffix(named.Path, "/")+"/")
}

// Union joins lists of scopes, and has each once.
func Union(lists ...[]string) (scopes []string) {
	for _, scope := range slices.Concat(lists...) {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}
