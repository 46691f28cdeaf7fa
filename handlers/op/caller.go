package op

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/ratelimit"
)

// Caller is who is calling, as a door has established it. The zero Caller may do nothing.
type Caller struct {
	Principal model.Principal
	// Actor names the caller in the logs: "key:ci", "user:admin", "cli".
	Actor     string
	Door      model.Door
	Namespace string
	Scopes    model.Scopes
	// Server is the unique key of the server that the call goes through, if any.
	Server string
	// UserID is set for a person, at any door.
	UserID string
	// Rights narrow the tools that Scopes cover.
	Rights  Rights
	Limiter *ratelimit.Limiter
	// PersonLimiter is shared by all of a person's keys and tokens on the server.
	PersonLimiter *ratelimit.Limiter
	// Roaming callers (people, not keys) may choose their namespace.
	Roaming bool
	// Confirmed callers are people acting directly, who need no confirm argument.
	Confirmed bool
	// LogBodies keeps arguments and results in the call log.
	LogBodies bool
}

// Local is the administrator of this machine: the command line, or Catflap itself.
func Local(door model.Door, namespace string) *Caller {
	return &Caller{
		Principal: model.LocalPrincipal, Actor: string(door), Door: door,
		Namespace: model.CanonicalNamespace(namespace),
		Scopes:    model.Scopes{model.Host}, Roaming: true, Confirmed: true,
	}
}

// Owner is the person whose private memories and chats the call works with, or "". The console
// works with the shared ones alone, because what is done there, such as a chat, is open to every viewer.
func (c *Caller) Owner() string {
	if c.Door == model.DoorConsole {
		return ""
	}
	return c.UserID
}

// May reports whether the caller's rights cover a tool. One without a scope is closed to all.
func (c *Caller) May(tool *Info) bool {
	return tool.Scope != "" && c.Scopes.Allow(tool.Scope) && c.Rights.Admit(tool)
}
