package mcp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/gorilla/mux"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/site"
	"github.com/catflap/catflap/handlers/wire"
)

// SSE opens a session of the old HTTP+SSE transport, at a route with the variables of Streamable's.
func (g *Gateway) SSE(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		// This answer to a POST is what makes a client fall back to the old transport.
		w.Header().Set("Allow", http.MethodGet)
		refusef(w, http.StatusMethodNotAllowed,
			"METHOD_NOT_ALLOWED: open this URL with GET, and POST to the endpoint that it names")
		return
	}
	p := g.authenticate(w, r, model.DoorSSE)
	if p == nil {
		return
	}
	response := &stream{w: w, closing: g.closing.Done()}
	defer response.end()
	server := p.key.Server.UniqueKey
	p.out = response
	p.sessionID = g.signer.mint(g.nodes.self(), handshake{Revision: wire.Rev20241105}, server)
	l, err := p.listen()
	if err != nil {
		refusef(w, http.StatusTooManyRequests, "%v", err)
		return
	}
	defer l.close()

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	session := p.startSession(ctx)
	defer g.endSession(p.sessionKey())
	g.sseSessions.Store(session.id, session)
	defer g.sseSessions.Delete(session.id)
	endpoint := fmt.Appendf(nil, "%s/rnacos/mcp/sse/messages/%d/%s/%s",
		g.Site.BasePath(), g.nodes.self(), url.PathEscape(server), session.id)
	if response.event(wire.EndpointEvent, wire.Frame{endpoint}) == nil {
		l.run(ctx, session.notify)
	}
	// At shutdown, calls may finish. A revoked key's may not.
	if g.closing.Err() == nil {
		cancel()
	}
	session.drain()
}

// SSEMessage takes a message for such a session, at a route with {nodeId}, {serverKey} and {sessionId}.
// The session id is the credential.
func (g *Gateway) SSEMessage(w http.ResponseWriter, r *http.Request) {
	if !g.trusted(w, r) {
		return
	}
	vars := mux.Vars(r)
	node, _, ours := g.signer.open(vars["sessionId"], vars["serverKey"])
	if !ours || strconv.Itoa(node) != vars["nodeId"] {
		noSession(w)
		return
	}
	if node != g.nodes.self() {
		// Only the other node knows the key, so what is passed on for one server counts as one key's.
		if body, ok := g.bodies.read(w, r, "forwarded for "+vars["serverKey"]); ok {
			defer body.release()
			g.nodes.relay(w, r, body.bytes, node)
		}
		return
	}
	found, _ := g.sseSessions.Load(vars["sessionId"])
	session, live := found.(*streamSession)
	if !live {
		noSession(w)
		return
	}
	body, ok := g.bodies.read(w, r, string(session.credential.principal))
	if !ok {
		return
	}
	// The call outlives this request, and a client that opened the stream with a Bearer key sends it here too.
	header := r.Header.Clone()
	secret, _ := site.Bearer(header)
	if g.Catalog.Authenticate(vars["serverKey"], secret) != nil {
		header.Del("Authorization")
	}
	failure := session.receive(body, header)
	switch failure {
	case nil:
		w.WriteHeader(http.StatusAccepted)
		_, _ = io.WriteString(w, "Accepted")
	case errSessionOver:
		noSession(w)
	default:
		refuse(w, http.StatusBadRequest, failure)
	}
}

func noSession(w http.ResponseWriter) {
	refusef(w, http.StatusNotFound, "no such session is open; connect to the SSE URL again")
}
