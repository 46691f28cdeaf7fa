package registry

import (
	"context"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// ConnectionOperations lists the operations that define connections.
func (s *Service) ConnectionOperations() []op.Tool {
	return []op.Tool{
		op.Define(s.Store, s, ListConnections{}),
		op.Define(s.Store, s, GetConnection{}),
		op.Define(s.Store, s, SaveConnection{}),
		op.Define(s.Store, s, DeleteConnection{}),
	}
}

// ConnectionRef names the connection that an operation acts on.
type ConnectionRef struct {
	Name string `json:"name" jsonschema:"required,minLength=1" doc:"Name of the connection."`
}

// ConnectionSummary is a connection with what uses it.
type ConnectionSummary struct {
	model.Connection
	// Connected counts the credentials that work.
	Connected int      `json:"connected"`
	Upstreams []string `json:"upstreams"`
	// Servers are those that have it on a route, or that use one of Upstreams.
	Servers []string `json:"servers"`
}

// SummarizeConnection finds what uses a connection.
func SummarizeConnection(tx *db.Tx, c *model.Connection) (summary ConnectionSummary, err error) {
	summary.Connection = *c
	grants, err := tx.ConnectionGrants(c.ID)
	if err != nil {
		return summary, err
	}
	for i := range grants {
		if c.StateOf(&grants[i]) != model.NeedsSignIn {
			summary.Connected++
		}
	}
	if summary.Servers, err = tx.ConnectionServers(c); err != nil {
		return summary, err
	}
	upstreams, err := tx.ConnectionUpstreams(c)
	if err != nil {
		return summary, err
	}
	for i := range upstreams {
		servers, err := tx.UpstreamUsers(&upstreams[i])
		if err != nil {
			return summary, err
		}
		summary.Upstreams = append(summary.Upstreams, upstreams[i].Name)
		summary.Servers = append(summary.Servers, servers...)
	}
	slices.Sort(summary.Servers)
	summary.Servers = slices.Compact(summary.Servers)
	return summary, nil
}

type ListConnections struct{}

type ConnectionList struct {
	Connections []ConnectionSummary `json:"connections"`
}

func (ListConnections) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_connections", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "List the namespace's connections: credentials that each person, or the team, gives for an API " +
			"or an upstream. No credential is ever shown.",
	}
}

func (ListConnections) Run(ctx context.Context, _ *Service, r *op.Request) (out ConnectionList, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		stored, err := tx.Connections(r.Namespace())
		out.Connections = make([]ConnectionSummary, len(stored))
		for i := 0; i < len(stored) && err == nil; i++ {
			out.Connections[i], err = SummarizeConnection(tx, &stored[i])
		}
		return err
	})
	return out, err
}

type GetConnection struct{ ConnectionRef }

// ConnectionDetail adds who has connected.
type ConnectionDetail struct {
	Connection ConnectionSummary `json:"connection"`
	Grants     []GrantSummary    `json:"grants"`
	// Tools have the connection on their route, in a draft or a live release.
	Tools []ConnectionTool `json:"tools"`
}

// ConnectionTool is an HTTP tool that uses a connection.
type ConnectionTool struct {
	Server string `json:"server"`
	Name   string `json:"name"`
}

func toolsOfConnection(tx *db.Tx, c *model.Connection) (tools []ConnectionTool, err error) {
	keys, err := tx.ConnectionServers(c)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		server, err := tx.Server(c.Namespace, key)
		if err != nil {
			return nil, err
		}
		var names []string
		for _, release := range []int{model.Draft, server.LiveRelease} {
			bindings, err := tx.Bindings(server.ID, release)
			if err != nil {
				return nil, err
			}
			for _, binding := range bindings {
				if binding.RouteRule != nil && binding.RouteRule.Connection == c.Name {
					names = append(names, binding.ToolName)
				}
			}
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			tools = append(tools, ConnectionTool{key, name})
		}
	}
	return tools, nil
}

// GrantSummary says that someone has connected. User is empty for the team.
type GrantSummary struct {
	User        string           `json:"user,omitzero"`
	State       model.GrantState `json:"state"`
	ConnectedAt model.Time       `json:"connectedAt"`
}

func (GetConnection) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_connection", Scope: model.Host, Effect: op.Reads,
		Description: "Get a connection, and who has connected it.",
	}
}

func (in GetConnection) Run(ctx context.Context, _ *Service, r *op.Request) (out ConnectionDetail, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		c, err := tx.Connection(r.Namespace(), in.Name)
		if err != nil {
			return err
		}
		if out.Connection, err = SummarizeConnection(tx, &c); err != nil {
			return err
		}
		if out.Tools, err = toolsOfConnection(tx, &c); err != nil {
			return err
		}
		grants, err := tx.ConnectionGrants(c.ID)
		for i := 0; i < len(grants) && err == nil; i++ {
			var user model.User
			if grants[i].Owner != "" {
				user, err = tx.UserByID(grants[i].Owner)
			}
			out.Grants = append(out.Grants, GrantSummary{user.Name, c.StateOf(&grants[i]), grants[i].ConnectedAt})
		}
		return err
	})
	slices.SortFunc(out.Grants, func(a, b GrantSummary) int { return strings.Compare(a.User, b.User) })
	return out, err
}

type SaveConnection struct {
	model.ConnectionDefinition
	OnlyNew bool `json:"onlyNew,omitzero" doc:"Refuse if a connection of that name exists."`
}

func (SaveConnection) Spec() op.Spec {
	return op.Spec{
		Name: "registry_save_connection", Scope: model.Host, Effect: op.Updates,
		Description: "Create or replace a connection. People must connect again if it gains an origin, " +
			"or if whose it is, its kind or its OAuth client changes.",
	}
}

func (in SaveConnection) Run(ctx context.Context, s *Service, r *op.Request) (ConnectionDetail, error) {
	err := s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		previous, next, err := s.DefineConnection(tx, r.Caller, in.ConnectionDefinition)
		if in.OnlyNew && previous.ID != "" {
			return "", model.Within("name", model.Errorf(model.Conflict, "connections.taken",
				"there is already a connection named %q", in.Name))
		}
		if err != nil || ConnectionDigest(&previous) == ConnectionDigest(&next) {
			return op.Unchanged, err
		}
		return in.Name, StoreConnection(tx, &previous, &next)
	})
	if err != nil {
		return ConnectionDetail{}, err
	}
	return GetConnection{ConnectionRef{in.Name}}.Run(ctx, s, r)
}

type DeleteConnection struct{ ConnectionRef }

func (DeleteConnection) Spec() op.Spec {
	return op.Spec{
		Name: "registry_delete_connection", Scope: model.Host, Effect: op.Deletes,
		Description: "Delete a connection that no route or upstream uses, with everyone's credentials for it.",
	}
}

func (in DeleteConnection) Run(ctx context.Context, s *Service, r *op.Request) (Done, error) {
	return Done{}, s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		c, err := tx.Connection(r.Namespace(), in.Name)
		if err != nil {
			return "", err
		}
		summary, err := SummarizeConnection(tx, &c)
		if err != nil {
			return "", err
		}
		users := slices.Concat(summary.Upstreams, summary.Servers)
		if len(users) > 0 {
			return "", model.Errorf(model.Conflict, "connections.in_use",
				"connection %q is used by %s; remove it there first", in.Name, strings.Join(users, ", "))
		}
		return in.Name, tx.DeleteConnection(&c)
	})
}
