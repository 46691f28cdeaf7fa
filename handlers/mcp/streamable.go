package mcp

import (
	"cmp"
	"io"
	"maps"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/site"
	"github.com/catflap/catflap/handlers/wire"
)

// Streamable serves the Streamable HTTP transport at a route with {serverKey}, and {authKey}
// unless the key comes as a Bearer token.
func (g *Gateway) Streamable(w http.ResponseWriter, r *http.Request) {
	p := g.authenticate(w, r, model.DoorHTTP)
	if p == nil {
		return
	}
	if given := r.Header[wire.SessionHeader]; len(given) > 0 {
		p.sessionID = given[0]
		if len(p.sessionID) > maxSessionID {
			refusef(w, http.StatusBadRequest, "%s is longer than the limit of %d bytes",
				wire.SessionHeader, maxSessionID)
			return
		}
	}
	plain, events := accepted(r.Header)
	sessions := !p.statedRevision().Stateless()
	switch {
	case r.Method == http.MethodPost && !plain && !events:
		refusef(w, http.StatusBadRequest, "the Accept header should hold application/json or text/event-stream")
	case r.Method == http.MethodPost:
		p.post(w, r, plain, events)
	case r.Method == http.MethodDelete && sessions:
		p.delete(w, r)
	case r.Method == http.MethodGet && sessions && events && p.sessionID != "":
		if p.alive(w) {
			p.get(w, r)
		}
	default:
		w.Header().Set("Allow", "POST, DELETE")
		refusef(w, http.StatusMethodNotAllowed,
			"METHOD_NOT_ALLOWED: this is an MCP endpoint; POST JSON-RPC messages to it, or use %s", g.oldSSEHint())
	}
}

// trusted refuses what a foreign web page could make a browser send.
func (g *Gateway) trusted(w http.ResponseWriter, r *http.Request) bool {
	err := g.Site.CheckHost(r)
	if err == nil {
		err = g.Site.CheckOrigin(r)
	}
	if err == nil {
		err = g.nodes.checkSender(r)
	}
	if err != nil {
		refusef(w, http.StatusForbidden, "%v", err)
	}
	return err == nil
}

// authenticate returns nil when it has refused the request.
func (g *Gateway) authenticate(w http.ResponseWriter, r *http.Request, door model.Door) *peer {
	if !g.trusted(w, r) {
		return nil
	}
	vars := mux.Vars(r)
	server := vars["serverKey"]
	secret := vars["authKey"]
	suffix := ""
	if "/"+secret == catalog.Suffix && g.Catalog.Authenticate(server, secret) == nil { // A key may be spelled so.
		suffix = catalog.Suffix
		secret = ""
	}
	header := r.Header
	keyless := secret == ""
	if keyless {
		// The header is removed, so that no route can forward the gateway's own key to a backend.
		secret, _ = site.Bearer(header)
		header = maps.Clone(header)
		delete(header, "Authorization")
	}
	key := g.Catalog.Authenticate(server, secret)
	if key != nil {
		return &peer{gateway: g, key: key, door: door, header: header}
	}
	anonymous := &op.Caller{Actor: "anonymous", Door: door}
	known := g.Catalog.Server(server)
	if known != nil {
		if known.OAuth != nil && keyless && door == model.DoorHTTP {
			return g.authenticateToken(w, r, known, suffix, header)
		}
		if known.IssuesTokens() && keyless && door == model.DoorHTTP {
			return g.authenticateOwnToken(w, secret, known, suffix, header)
		}
		anonymous.Namespace = known.Namespace
		anonymous.Server = server
	}
	// A 401 would send clients into OAuth, and two messages would tell which servers exist.
	reason := model.Phrasef("mcp.key_refused", "unknown server, or a wrong, revoked or expired key")
	if secret == "" {
		reason = model.Phrasef("mcp.key_missing",
			"no key was sent; add /KEY to the URL, or send Authorization: Bearer KEY")
	}
	g.refusalLog.Do(func() { g.Log.Warn("a key was refused", "client", site.Client(r), "server", anonymous.Server) })
	refusal := g.Guard.Refuse(anonymous, "", model.NewError(model.PermissionDenied, "", reason))
	refusef(w, http.StatusForbidden, "%v", refusal)
	return nil
}

// alive refuses a session that was ended. One that is merely unknown is served.
func (p *peer) alive(w http.ResponseWriter) bool {
	if p.sessionID != "" && p.gateway.ended.has(p.sessionKey()) {
		refusef(w, http.StatusNotFound, "the session has ended; send initialize to start another")
		return false
	}
	return true
}

func (p *peer) post(w http.ResponseWriter, r *http.Request, plain, events bool) {
	body, ok := p.gateway.bodies.read(w, r, string(p.key.Principal()))
	if !ok {
		return
	}
	defer body.release()
	messages, batch, failure := wire.Parse(body.bytes)
	if failure != nil {
		refuse(w, http.StatusBadRequest, failure)
		return
	}
	if !p.tokenSuffices(w, messages) || !p.joinSession(w, messages) {
		return
	}
	response := &stream{w: w, closing: p.gateway.closing.Done()}
	defer response.end()
	if events {
		p.out = response
	}
	work, failure := p.accept(r.Context(), messages, batch)
	if failure != nil {
		refuse(w, http.StatusBadRequest, failure)
		return
	}
	if len(work.requests) == 0 {
		if work.unclaimed && p.sessionID != "" {
			p.gateway.nodes.broadcast(r, body.bytes)
		}
		w.WriteHeader(http.StatusAccepted)
		return
	}

	answer, status := work.run(func(early wire.Frame) {
		// An upstream may yet ask the client something, which takes a stream.
		if plain && (!events || !p.key.Server.Federates()) {
			response.element(early)
		} else {
			_ = response.send(early) // A client that has gone needs no reply.
		}
	})
	defer work.release(answer)
	if work.batch && (response.endArray(answer.bytes) || len(answer.bytes) == 0) {
		return
	}
	first := work.requests[0]
	changedState := first.method.broadcast && !work.batch && first.failure == nil
	if changedState && p.sessionID != "" && p.key.Server.Federates() {
		p.gateway.nodes.broadcast(r, body.bytes)
	}
	if (plain || status != http.StatusOK) && response.endUnstarted() {
		writeGathered(r.Context(), w, status, answer.frame())
	} else {
		_ = response.send(answer.frame()) // A client that has gone needs no reply.
	}
}

// joinSession gives a client of the handshake era its session id, and reports whether to go on.
func (p *peer) joinSession(w http.ResponseWriter, messages []wire.Message) bool {
	if p.statelessMessage(messages[0]) {
		p.sessionID = ""
		return true
	}
	p.agreed = handshakeIn(messages)
	if p.agreed != nil || p.sessionID == "" {
		p.sessionID = ""
		if p.agreed == nil {
			p.agreed = &handshake{Revision: cmp.Or(p.statedRevision(), wire.Rev20250326)}
		}
		// The client learns the id with the reply, so nothing of this request can be addressed by it.
		id := p.gateway.signer.mint(p.gateway.nodes.self(), *p.agreed, p.key.ID)
		w.Header()[wire.SessionHeader] = []string{id}
		return true
	}
	w.Header()[wire.SessionHeader] = p.header[wire.SessionHeader]
	return p.alive(w)
}

// get holds a session's stream of notifications open.
func (p *peer) get(w http.ResponseWriter, r *http.Request) {
	response := &stream{w: w, closing: p.gateway.closing.Done()}
	defer response.end()
	p.out = response
	l, err := p.listen()
	if err != nil {
		refusef(w, http.StatusTooManyRequests, "%v", err)
		return
	}
	defer l.close()
	if response.event(wire.PrimingEvent, wire.Frame{}) != nil {
		return
	}
	// A client that reconnects may have missed a notification while it was away.
	if r.Header.Get("Last-Event-ID") != "" {
		missed := model.ToolList
		if p.key.Server.Federates() {
			missed = everyList
		}
		l.listsChanged(missed)
	}
	l.run(r.Context(), func(n notification) error { return n.send(response) })
}

func (p *peer) delete(w http.ResponseWriter, r *http.Request) {
	if !p.alive(w) {
		return
	}
	g := p.gateway
	session := p.sessionKey()
	if p.sessionID != "" {
		g.ended.add(session)
		g.listeners.endSession(p.credential(), session)
		g.calls.cancelSession(session)
		g.endSession(session)
		g.nodes.broadcast(r, nil)
	}
	_, _ = io.WriteString(w, "ok")
}
