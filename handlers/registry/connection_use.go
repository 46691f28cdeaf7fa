package registry

import (
	"net/http"
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

// CheckRouteConnection tells an author early of a route that could not use its connection. Each call
// checks again, as the connection may have changed since.
func CheckRouteConnection(tx *db.Tx, namespace string, rule *model.RouteRule) error {
	if rule.Connection == "" {
		return nil
	}
	c, err := tx.Connection(namespace, rule.Connection)
	switch {
	case err != nil:
		return model.Within("connection", err)
	case rule.OAuth != nil:
		return model.Invalid("connection", "connections.with_oauth", "cannot be combined with oauth")
	default:
		return checkConnectionURL(&c, rule.URL, rule.AdditionHeaders)
	}
}

// CheckUpstreamConnection refuses an upstream that could not use its connection.
func CheckUpstreamConnection(tx *db.Tx, u *model.Upstream) error {
	if u.Connection == "" {
		return nil
	}
	c, err := tx.Connection(u.Namespace, u.Connection)
	switch {
	case err != nil:
		return model.Within("connection", err)
	case u.Shared && c.Per == model.PerPerson:
		return model.Invalid("shared", "connections.shared",
			"cannot be combined with connection %s, which is each person's own", c.Name)
	case len(u.Command) == 0:
		return checkConnectionURL(&c, u.URL, u.Headers)
	case !c.ForCommands():
		return model.Invalid("connection", "connections.command_needs_env",
			"%s cannot go to a command; that takes a connection with token: {env: NAME}", c.Name)
	default:
		return nil
	}
}

func checkConnectionURL(c *model.Connection, address string, headers map[string]string) error {
	if c.ForCommands() {
		return model.Invalid("connection", "connections.only_commands", "%s is only for commands", c.Name)
	}
	for name := range headers {
		if http.CanonicalHeaderKey(name) == "Host" {
			return model.Invalid("connection", "connections.with_host", "cannot be combined with a Host header")
		}
	}
	origin, err := backend.OriginOfURL(address)
	// A discovered service has no origin until it is called.
	if err == nil && !slices.Contains(c.Origins, origin.String()) {
		return model.Invalid("connection", "connections.outside_origins",
			"%s may not be sent to %s; an administrator can add that to its origins", c.Name, origin)
	}
	return nil
}
