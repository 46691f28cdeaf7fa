package mcp

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
)

// holder tells an upstream's connection about the key that uses it.
type holder struct {
	gateway    *Gateway
	credential credential
}

var _ upstream.HoldingClient = (*request)(nil)

// Holder implements upstream.HoldingClient. A connection outlives one token, as its session does.
func (r *request) Holder() upstream.Holder {
	c := r.credential()
	c.grant = c.grant.Lasting()
	return holder{r.gateway, c}
}

func (h holder) Authorized() bool { return h.gateway.current(h.credential) != nil }

func (h holder) Connected(sessionID string) bool {
	all := h.gateway.listeners
	if sessionID != "" {
		return all.oneOf(h.credential, sessionKey{h.credential.keyID, sessionID}) != nil
	}
	connected := false
	h.eachListener(func(*listener) { connected = true })
	return connected
}

func (h holder) ResourcesChanged() {
	h.eachListener(func(l *listener) { l.listsChanged(model.ResourceList) })
}

// eachListener also visits those that a subject has opened with other tokens.
func (h holder) eachListener(visit func(*listener)) {
	all := h.gateway.listeners
	all.mu.Lock()
	defer all.mu.Unlock()
	for c, group := range all.byKey {
		if c.keyID == h.credential.keyID && c.server == h.credential.server {
			for l := range group {
				visit(l)
			}
		}
	}
}
