package mcp

import (
	"errors"
	"net/http"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// authenticateOwnToken is authenticateToken for a server whose tokens Catflap issues.
func (g *Gateway) authenticateOwnToken(
	w http.ResponseWriter, token string, server *catalog.LiveServer, suffix string, header http.Header,
) *peer {
	if token == "" { // This is how every client begins, so it is not logged as a refusal.
		g.challenge(w, server.UniqueKey+suffix, "", server.OfferedScopes().Spaced())
		refusef(w, http.StatusUnauthorized, "sign in, or send a key as Authorization: Bearer")
		return nil
	}
	key, err := g.Catalog.AdmitToken(server, token)
	if err == nil {
		return &peer{gateway: g, key: key, door: model.DoorHTTP, header: header, suffix: suffix}
	}
	status := http.StatusForbidden // Signing in again would not help someone who has lost their access.
	if errors.Is(err, catalog.ErrToken) {
		status = http.StatusUnauthorized
		g.challenge(w, server.UniqueKey+suffix, "invalid_token", server.OfferedScopes().Spaced())
	}
	anonymous := &op.Caller{
		Actor: "anonymous", Door: model.DoorHTTP, Namespace: server.Namespace, Server: server.UniqueKey,
	}
	refusal := model.NewError(model.PermissionDenied, "", model.PhraseOf(err))
	refusef(w, status, "%v", g.Guard.Refuse(anonymous, "", refusal))
	return nil
}

// ownTokenSuffices is tokenSuffices for a client that asked for less than its person may do.
func (p *peer) ownTokenSuffices(w http.ResponseWriter, messages []wire.Message) bool {
	pass := p.key.Grant.Pass()
	if pass == nil || pass.Scopes == nil {
		return true
	}
	server := p.key.Server
	for i := range messages {
		name, needed := scopeNeeded(server, &messages[i])
		if needed == "" || p.key.Scopes.Allow(needed) {
			continue
		}
		whole := server.Admit(&catalog.Pass{UserID: pass.UserID})
		if whole == nil || !whole.Scopes.Allow(needed) {
			continue
		}
		reason := model.Errorf(model.PermissionDenied, "mcp.token_scope_needed",
			"%s needs a token with the scope %s", name, needed)
		wider := append(slices.Clone(pass.Scopes), needed)
		p.gateway.challenge(w, server.UniqueKey+p.suffix, "insufficient_scope", wider.Spaced())
		refusef(w, http.StatusForbidden, "%v", p.gateway.Guard.Refuse(p.key.Caller(p.door), name, reason))
		return false
	}
	return true
}
