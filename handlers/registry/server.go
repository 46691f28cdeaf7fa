package registry

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

type ListServers struct {
	NameFilter string `json:"nameFilter,omitzero" doc:"Only names that hold this text."`
	WithTools  bool   `json:"withTools,omitzero" doc:"Include the live release's tools with their schemas."`
	Limit      int    `json:"limit,omitzero" jsonschema:"minimum=1,maximum=1000,default=100"`
	Offset     int    `json:"offset,omitzero" jsonschema:"minimum=0"`
	// MaxBytes, unless zero, replaces the size at which a page ends early.
	MaxBytes int `json:"-"`
}

type ServerList struct {
	// NextOffset is set while more remain.
	NextOffset int             `json:"next_offset,omitzero"`
	Total      int             `json:"total"`
	Servers    []ServerSummary `json:"servers"`
}

type ServerSummary struct {
	model.Server
	// ToolCount leaves out those that are switched off.
	ToolCount int          `json:"toolCount"`
	Tools     []ListedTool `json:"tools,omitzero"`
}

// ListedTool is a tool as a client would see it.
type ListedTool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"inputSchema"`
}

func (ListServers) Spec() op.Spec {
	return op.Spec{
		Name: "registry_list_servers", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "List the MCP servers of the namespace in creation order.",
	}
}

func (in ListServers) Run(ctx context.Context, s *Service, r *op.Request) (out ServerList, err error) {
	window := listWindow(in.Offset, in.Limit, in.MaxBytes)
	room := window.Room()
	err = r.Read(ctx, func(tx *db.Tx) error {
		servers, total, err := tx.Servers(r.Namespace(), in.NameFilter, window)
		if err != nil {
			return err
		}
		out.Total = total
		for _, server := range servers {
			infos, err := s.Catalog.LiveInfos(tx, &server)
			if err != nil {
				return err
			}
			switches, err := tx.Switches(server.ID)
			if err != nil {
				return err
			}
			summary := ServerSummary{Server: server, ToolCount: countEnabled(switches, infos)}
			size := len(server.Description)
			if in.WithTools {
				summary.Tools = make([]ListedTool, len(infos))
				for i, info := range infos {
					summary.Tools[i] = ListedTool{info.Name, info.Description, info.Schema.JSON()}
					size += len(info.Description) + len(info.Schema.JSON())
				}
			}
			if !room.Take(size) {
				break
			}
			out.Servers = append(out.Servers, summary)
		}
		out.NextOffset = window.NextOffset(len(out.Servers), total)
		return nil
	})
	return out, err
}

type GetServer struct{ ServerRef }

// ServerDetail is shared between its readers, who must not change what it points to.
type ServerDetail struct {
	Server model.Server   `json:"server"`
	Draft  model.Bindings `json:"draft"`
	Live   model.Bindings `json:"live"`
	// Overrides are those of the draft.
	Overrides     []model.Override `json:"overrides,omitempty"`
	LiveOverrides []model.Override `json:"liveOverrides,omitempty"`
	// Unpublished is set while the draft differs from the live release.
	Unpublished bool            `json:"unpublished"`
	Releases    []model.Release `json:"releases"`
	// Tools are those of the live release, each with its switches.
	Tools []ToolState `json:"tools"`
	// Switches are the rules as written, in the order in which they apply.
	Switches []SwitchRule `json:"switches,omitempty"`
	// Warned says what of its upstreams the live release leaves out, and what in its entries has no effect.
	Warned
	// FailingUpstreams are those of the draft and the live release whose last contact failed.
	FailingUpstreams []FailingUpstream `json:"failingUpstreams,omitempty"`
	// Changes lead from the live release to the draft.
	Changes      []EntryChange `json:"-"`
	changeByName map[string]*EntryChange
	// restricted holds the Tools that are disabled or need confirming, by the name of the entry that gives each.
	restricted map[string][]ToolState
}

func (GetServer) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_server", Scope: model.RegistryRead, Effect: op.Reads,
		Description: "Get a server: its draft, its live release, its history and the switches of each tool. " +
			"Secrets are masked.",
	}
}

func (in GetServer) Run(ctx context.Context, s *Service, r *op.Request) (out ServerDetail, err error) {
	err = readServer(ctx, r, in.Server, func(tx *db.Tx, server *model.Server) error {
		out, err = s.detailOf(tx, server)
		return err
	})
	out.FailingUpstreams = s.failingUpstreams(out.Live, out.Draft)
	if !secret.SeesAddresses(r.Caller.Scopes) {
		out.outline()
	}
	return out, err
}

// ServerDefinition is a server as its author writes it.
type ServerDefinition struct {
	UniqueKey    string           `json:"uniqueKey,omitzero" jsonschema:"required,pattern=^[A-Za-z0-9_][A-Za-z0-9_.-]{0\\,127}$" doc:"The server's part of its URL."`
	Name         string           `json:"name,omitzero" jsonschema:"maxLength=200" doc:"The unique key when empty."`
	Description  string           `json:"description,omitzero"`
	LogBodies    bool             `json:"logBodies,omitzero" doc:"Keep arguments and results in the call log."`
	ToolSearch   bool             `json:"toolSearch,omitzero" doc:"List only search_tools and call_tool, through which clients find and call the others."`
	ResultBudget int              `json:"resultBudget,omitzero" doc:"Most characters in one result, from 500; read_result reads the rest. 0 is no limit."`
	Tools        []model.Binding  `json:"tools,omitzero" doc:"HTTP tools (toolName with routeRule), built-in ones (builtin) and those of other MCP servers (upstream)."`
	Overrides    []model.Override `json:"overrides,omitzero" jsonschema:"maxItems=2000" doc:"New names, descriptions, pinned arguments and result fields for tools."`
	Instructions string           `json:"instructions,omitzero" jsonschema:"maxLength=20000" doc:"What a client tells its model about the server, in place of what upstreams say."`
	Preset       string           `json:"preset,omitzero" jsonschema:"enum=memory" doc:"memory adds five small tools for memories and documents, with instructions."`
}

// IsReservedKey reports whether a server's unique key would collide with a fixed URL.
func IsReservedKey(key string) bool { return strings.EqualFold(key, "sse") }

func checkUniqueKey(key string) error {
	if IsReservedKey(key) {
		return model.Invalid("uniqueKey", "registry.server_key_reserved",
			"%q is reserved for the SSE transport's URLs", key)
	}
	return nil
}

// newServer stores a server that has no tools yet.
func newServer(tx *db.Tx, namespace string, d *ServerDefinition) (model.Server, error) {
	server := model.Server{
		ID: model.NewID(), Namespace: namespace, UniqueKey: d.UniqueKey, Name: cmp.Or(d.Name, d.UniqueKey),
		Description: d.Description, LogBodies: d.LogBodies, ToolSearch: d.ToolSearch, CreatedAt: model.Now(),
		ResultBudget: d.ResultBudget,
		Instructions: d.Instructions,
	}
	if err := checkUniqueKey(d.UniqueKey); err != nil {
		return server, err
	}
	if err := tx.SaveServer(&server); err != nil {
		return server, err
	}
	return server, tx.InheritRevokedKeys(&server)
}

// FindOrCreateServer reports Created for a new server, and Changed for one that exists.
func FindOrCreateServer(tx *db.Tx, namespace string, d *ServerDefinition) (model.Server, Action, error) {
	server, err := tx.Server(namespace, d.UniqueKey)
	if model.CodeOf(err) != model.NotFound {
		return server, Changed, err
	}
	server, err = newServer(tx, namespace, d)
	return server, Created, err
}

type CreateServer struct{ ServerDefinition }

func (CreateServer) Spec() op.Spec {
	return op.Spec{
		Name: "registry_create_server", Scope: model.RegistryWrite, Effect: op.Adds,
		Description: "Create an MCP server and publish its tools. Clients need a key: see registry_create_key.",
	}
}

func (in CreateServer) Run(ctx context.Context, s *Service, r *op.Request) (out DraftChanged, err error) {
	switches := in.ExpandPreset()
	if err := s.refreshBoundLists(ctx, r, in.Tools); err != nil {
		return out, err
	}
	err = s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		if out.Server, err = newServer(tx, r.Namespace(), &in.ServerDefinition); err != nil {
			return "", err
		}
		draft, err := s.replaceDraft(tx, &out.Server, in.Tools, in.Overrides)
		if err != nil {
			return "", err
		}
		s.warnOfOverrides(&out.Warned, draft)
		if err := tx.SaveSwitches(out.Server.ID, switches); err != nil {
			return "", err
		}
		if err := s.Publish(tx, &out.Server, draft, r.Caller, ""); err != nil {
			return "", err
		}
		return in.UniqueKey, tx.SaveServer(&out.Server)
	})
	return out, err
}

type UpdateServer struct {
	ServerEdit
	UniqueKey    *string          `json:"uniqueKey,omitzero" jsonschema:"pattern=^[A-Za-z0-9_][A-Za-z0-9_.-]{0\\,127}$" doc:"A new unique key; the old URL stops working."`
	Name         *string          `json:"name,omitzero" jsonschema:"minLength=1,maxLength=200"`
	Description  *string          `json:"description,omitzero"`
	LogBodies    *bool            `json:"logBodies,omitzero" doc:"Keep arguments and results in the call log."`
	ToolSearch   *bool            `json:"toolSearch,omitzero" doc:"List only search_tools and call_tool, through which clients find and call the others."`
	ResultBudget *int             `json:"resultBudget,omitzero" doc:"Most characters in one result, from 500; read_result reads the rest. 0 is no limit."`
	Tools        []model.Binding  `json:"tools,omitzero" doc:"Replaces all the draft's tools."`
	Overrides    []model.Override `json:"overrides,omitzero" jsonschema:"maxItems=2000" doc:"Replaces all the draft's overrides."`
	Instructions *string          `json:"instructions,omitzero" jsonschema:"maxLength=20000" doc:"What a client tells its model about the server. Empty quotes what upstreams say."`
}

func (UpdateServer) Spec() op.Spec {
	return op.Spec{
		Name: "registry_update_server", Scope: model.RegistryWrite, Effect: op.Updates,
		Description: "Change the given fields of a server. Tools and overrides go to the draft and need publishing; " +
			"the rest holds at once.",
	}
}

func (in UpdateServer) Run(ctx context.Context, s *Service, r *op.Request) (out DraftChanged, err error) {
	update := func(tx *db.Tx, server *model.Server) (string, error) {
		before := *server
		op.Assign(&server.Instructions, in.Instructions)
		op.Assign(&server.UniqueKey, in.UniqueKey)
		op.Assign(&server.Name, in.Name)
		op.Assign(&server.Description, in.Description)
		op.Assign(&server.LogBodies, in.LogBodies)
		op.Assign(&server.ToolSearch, in.ToolSearch)
		op.Assign(&server.ResultBudget, in.ResultBudget)
		if server.UniqueKey != before.UniqueKey {
			if err := tx.RememberRevokedKeys(&before); err != nil {
				return "", err
			}
		}
		if in.Tools != nil || in.Overrides != nil {
			draft, err := s.replaceDraft(tx, server, in.Tools, in.Overrides)
			if err != nil {
				return "", err
			}
			s.warnOfOverrides(&out.Warned, draft)
		} else if *server == before {
			return op.Unchanged, nil
		}
		return "edited", checkUniqueKey(server.UniqueKey)
	}
	out.ServerChanged, err = s.editServer(ctx, r, in.ServerEdit, update)
	return out, err
}

type DeleteServer struct{ ServerRef }

func (DeleteServer) Spec() op.Spec {
	return op.Spec{
		Name: "registry_delete_server", Scope: model.RegistryWrite, Effect: op.Deletes,
		Description: "Delete a server with its releases and keys, for good. Tool specs and agent data stay.",
	}
}

func (in DeleteServer) Run(ctx context.Context, s *Service, r *op.Request) (Done, error) {
	return Done{}, s.Write(ctx, r, func(tx *db.Tx) (string, error) {
		server, err := tx.Server(r.Namespace(), in.Server)
		if err != nil {
			return "", err
		}
		return in.Server, tx.DeleteServer(&server)
	})
}
