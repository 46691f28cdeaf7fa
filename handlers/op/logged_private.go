package op

import (
	"context"
	"errors"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// Connections tells the guard whose credential a call goes out with.
type Connections interface {
	// IsTeams is false for a connection that is per person, and for one that cannot be found.
	IsTeams(ctx context.Context, namespace, name string) bool
}

// reasonWithheld stands in the log for an error that may quote a private call's arguments or result.
var reasonWithheld = model.Phrasef("op.reason_private", "the reason was shown only to the person who called")

// UsesOwnCredential reports whether a tool reaches into the caller's own account, which others may not see.
func (g *Guard) UsesOwnCredential(ctx context.Context, caller *Caller, tool *Info) bool {
	if caller.UserID == "" || tool.Connection == "" {
		return false
	}
	return !g.Connections.IsTeams(ctx, caller.Namespace, tool.Connection)
}

// isPrivate reports whether a call's arguments and result are its person's alone. Those of a built-in
// tool may be their private memories and chats.
func (g *Guard) isPrivate(ctx context.Context, caller *Caller, tool *Info) bool {
	if caller.Owner() != "" && tool.Origin.Source == BuiltinSource {
		return true
	}
	return g.UsesOwnCredential(ctx, caller, tool)
}

// mayQuoteCall reports whether the first line of an error can hold words of the caller's or of the tool's.
func mayQuoteCall(err error) bool {
	_, relayed := errors.AsType[*wire.Error](err)
	code := model.CodeOf(err)
	return relayed || code == model.InvalidInput || code == model.NotFound || code == model.Conflict
}
