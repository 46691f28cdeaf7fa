package handlers

import (
	"net/http"

	"github.com/catflap/catflap/handlers/mcp"
	"github.com/catflap/catflap/handlers/oauth"
)

// oauthRoutes are those that a client needs to get a token. A client in a web page may use them all.
func (a *App) oauthRoutes(config ServeConfig, gateway *mcp.Gateway) (routes []Route) {
	a.Authorizations.Issuer = config.Site.URL()
	a.Authorizations.PrivateDocuments = config.PrivateClients
	door := &oauth.Door{Site: config.Site, Service: a.Authorizations, Log: a.Log}
	for _, route := range []Route{
		{http.MethodGet, "/.well-known/oauth-protected-resource/{resource:.*}", gateway.ResourceMetadata},
		{http.MethodGet, "/.well-known/oauth-authorization-server{issuer:(?:/.*)?}", door.Metadata},
		{http.MethodGet, "/.well-known/openid-configuration{issuer:(?:/.*)?}", door.Metadata},
		{http.MethodGet, "/oauth/keys", door.Keys},
		{http.MethodPost, "/oauth/register", door.Register},
		{http.MethodPost, "/oauth/token", door.Token},
		{http.MethodPost, "/oauth/revoke", door.Revoke},
	} {
		route.Handler = config.Site.ForAnyPage(route.Handler)
		routes = append(routes, route, Route{http.MethodOptions, route.Path, route.Handler})
	}
	return routes
}
