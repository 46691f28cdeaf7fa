package mcp

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/gorilla/mux"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/oidc"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/site"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// metadataPath is where RFC 9728 puts what a client must know to get a token.
	metadataPath = "/.well-known/oauth-protected-resource"
	serversPath  = catalog.ServersPath
)

// resource is a server's key-less URL, and so the audience of its tokens.
func (g *Gateway) resource(server *catalog.LiveServer) string {
	return g.Site.URL() + serversPath + server.UniqueKey
}

// ResourceMetadata serves a route whose {resource} is the path of a server's key-less URL, with or
// without the public URL's own path.
func (g *Gateway) ResourceMetadata(w http.ResponseWriter, r *http.Request) {
	path := "/" + mux.Vars(r)["resource"]
	if !strings.HasPrefix(path, serversPath) {
		path = strings.TrimPrefix(path, g.Site.BasePath())
	}
	endpoint := strings.TrimPrefix(path, serversPath)
	server := g.Catalog.Server(strings.TrimSuffix(endpoint, catalog.Suffix))
	var issuer string
	var scopes []string
	switch {
	case server != nil && server.OAuth != nil:
		issuer = server.OAuth.URL
		scopes = server.OAuth.TokenScopes()
	case server != nil && server.IssuesTokens():
		issuer = g.Site.URL()
		scopes = server.OfferedScopes().Words()
	default:
		http.NotFound(w, r)
		return
	}
	w.Header()["Content-Type"] = jsonType
	_ = json.MarshalWrite(w, struct { // A client that has gone needs no reply.
		Resource string   `json:"resource"`
		Issuers  []string `json:"authorization_servers"`
		Scopes   []string `json:"scopes_supported"`
		Methods  []string `json:"bearer_methods_supported"`
	}{g.Site.URL() + serversPath + endpoint, []string{issuer}, scopes, []string{"header"}})
}

// authenticateToken is for a server with an issuer, when the request holds none of its keys.
// header has lost its Authorization. It returns nil when it has refused the request.
func (g *Gateway) authenticateToken(
	w http.ResponseWriter, r *http.Request, server *catalog.LiveServer, suffix string, header http.Header,
) *peer {
	token, _ := site.Bearer(r.Header)
	scopes := strings.Join(server.OAuth.TokenScopes(), " ")
	if token == "" { // This is how every client begins, so it is not logged as a refusal.
		g.challenge(w, server.UniqueKey+suffix, "", scopes)
		refusef(w, http.StatusUnauthorized, "send an access token or a key as Authorization: Bearer")
		return nil
	}
	key, err := server.OAuth.Authenticate(r.Context(), token, g.resource(server))
	if err == nil {
		return &peer{gateway: g, key: key, door: model.DoorHTTP, header: header, suffix: suffix}
	}
	status := http.StatusForbidden
	refusal := model.NewError(model.PermissionDenied, "", model.PhraseOf(err))
	_, unavailable := errors.AsType[*oidc.UnavailableError](err)
	switch {
	case unavailable: // A 401 would make the client throw a good token away.
		status = http.StatusServiceUnavailable
		refusal = model.Errorf(model.BackendError, "mcp.issuer_unavailable",
			"the token cannot be checked now, because its issuer's keys cannot be read")
		w.Header().Set("Retry-After", "5")
	case errors.Is(err, catalog.ErrSubject):
	case errors.Is(err, catalog.ErrNoScope):
		g.challenge(w, server.UniqueKey+suffix, "insufficient_scope", scopes)
	default:
		status = http.StatusUnauthorized
		g.challenge(w, server.UniqueKey+suffix, "invalid_token", scopes)
	}
	anonymous := &op.Caller{
		Actor: "anonymous", Door: model.DoorHTTP, Namespace: server.Namespace, Server: server.UniqueKey,
	}
	refusef(w, status, "%v", g.Guard.Refuse(anonymous, "", refusal))
	return nil
}

// challenge sets WWW-Authenticate. Its metadata URL is under the public URL's path, which a proxy
// is sure to pass on. endpoint is what follows serversPath in the client's URL, which the metadata must repeat.
func (g *Gateway) challenge(w http.ResponseWriter, endpoint, problem, scopes string) {
	if problem != "" {
		problem = fmt.Sprintf("error=%q, ", problem)
	}
	metadata := g.Site.URL() + metadataPath + serversPath + endpoint
	w.Header().Set("WWW-Authenticate",
		fmt.Sprintf("Bearer %sresource_metadata=%q, scope=%q", problem, metadata, scopes))
}

// tokenSuffices answers 403, before anything of the body runs, when a wider token would be let
// through. What no token could do is left to the guard.
func (p *peer) tokenSuffices(w http.ResponseWriter, messages []wire.Message) bool {
	if !p.key.Grant.IsToken() || p.key.Server.OAuth == nil {
		return p.ownTokenSuffices(w, messages)
	}
	server := p.key.Server
	var lacking []string
	var refusal error
	for i := range messages {
		name, needed := scopeNeeded(server, &messages[i])
		if needed == "" || p.key.Scopes.Allow(needed) || p.key.TokenGives(needed) {
			continue
		}
		scope := server.OAuth.TokenScopeFor(needed)
		if scope != "" {
			lacking = append(lacking, scope)
			reason := model.Errorf(model.PermissionDenied, "mcp.token_scope_needed",
				"%s needs a token with the scope %s", name, scope)
			refusal = p.gateway.Guard.Refuse(p.key.Caller(p.door), name, reason)
		}
	}
	if refusal != nil {
		slices.Sort(lacking)
		scopes := strings.Join(slices.Compact(lacking), " ")
		p.gateway.challenge(w, server.UniqueKey+p.suffix, "insufficient_scope", scopes)
		refusef(w, http.StatusForbidden, "%v", refusal)
	}
	return refusal == nil
}

func scopeNeeded(server *catalog.LiveServer, m *wire.Message) (name string, scope model.Scope) {
	switch m.Method {
	case "tools/call":
		if tool, found := server.Called(m.Params.Name, m.Params.Arguments); found {
			return tool.Info().Name, tool.Info().Scope
		}
	case "resources/read", "resources/subscribe", "prompts/get", "completion/complete":
		return m.Method, model.ToolsCall
	}
	return "", ""
}
