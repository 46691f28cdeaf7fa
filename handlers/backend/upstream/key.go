package upstream

import (
	"context"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// connectionKey says which callers may share a connection. A server may keep state for it, such as
// a browser's login, so it belongs to one principal. Its log messages and its requests for sampling
// or elicitation do not say which call they belong to, so a client that accepts them gets a private one.
type connectionKey struct {
	era wire.Era
	// principal is empty for a connection that all may share, and for the one over which Catflap fetches lists.
	principal model.Principal
	// owner is zero unless the connection is private.
	owner op.SessionID
	// capabilities are declared in the handshake.
	capabilities string
	// slot numbers the connections of an owner that has no session. Each takes one call at a time.
	slot int
	// grant tells apart the credentials that connections were opened with. It is nil without one.
	grant context.Context
}

func (k connectionKey) private() bool { return k.owner != op.SessionID{} }

// requirements are what a caller needs of its connection.
type requirements struct {
	// caller is nil for Catflap's own requests, and client also at doors other than MCP.
	caller       *op.Caller
	client       op.Client
	era          wire.Era
	session      op.Session
	capabilities string
	// credential is nil unless the upstream takes a person's or the team's.
	credential *backend.Connected
}

func requirementsOf(caller *op.Caller, client op.Client) requirements {
	needs := requirements{caller: caller, client: client, era: wire.HandshakeEra}
	if client == nil {
		return needs
	}
	needs.session = client.Session()
	if client.Revision().Stateless() {
		needs.era = wire.StatelessEra
		return needs
	}
	// Roots are not passed on: a file server would put the client's in place of its configured folders.
	declared := []byte("{")
	for name, value := range wire.Members(client.Capabilities()) {
		if name == "sampling" || name == "elicitation" {
			declared = wire.AppendMember(declared, name, value)
		}
	}
	if len(declared) > 1 && needs.session.ID != "" {
		needs.capabilities = string(declared) + "}"
	}
	return needs
}

func (u *Upstream) keyFor(needs requirements) connectionKey {
	key := connectionKey{era: needs.era}
	if u.config.Shared || u.config.Transport == model.OldSSE {
		key.era = wire.HandshakeEra
	}
	if key.era == u.attemptsWith(needs.credential).refused {
		key.era = key.era.Other()
	}
	if needs.credential != nil {
		key.grant = needs.credential.Life
		if needs.credential.Owner != "" {
			key.principal = needs.caller.Principal
		}
	}
	if u.config.Shared || (key.era == wire.StatelessEra && !u.isCommand()) {
		return key
	}
	if needs.caller != nil {
		key.principal = needs.caller.Principal
	}
	if key.era == wire.HandshakeEra {
		key.capabilities = needs.capabilities
	}
	if key.capabilities != "" || needs.session.LogLevel != "" {
		key.owner = needs.session.SessionID
		for key.owner.ID == "" && u.connections[key] != nil && u.connections[key].users > 0 {
			key.slot++
		}
	}
	return key
}

// connectionFor returns the open connection that serves a key, or nil.
func (u *Upstream) connectionFor(key connectionKey) *connection {
	conn := u.connections[key]
	if conn == nil && key.era == wire.HandshakeEra && !key.private() && key.grant == nil {
		return u.common
	}
	return conn
}

// keepsState reports whether the server can tell the connection from others: by its process, stream or session.
func (conn *connection) keepsState() bool {
	overHTTP, ok := conn.transport.(*streamable)
	return !ok || overHTTP.session != ""
}

// personal reports whether what a ready connection sees is one principal's alone.
func (conn *connection) personal() bool {
	return conn.key.private() || conn.owner() != "" || (conn.key.principal != "" && conn.keepsState())
}
