package rnacostest

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
)

// Everything is made in this namespace and group.
const (
	Namespace = "public"
	Group     = "DEFAULT_GROUP"
)

// ToolSpec is what a tool shows to clients.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

// Route is where a tool's calls go. It is a GET that sends its arguments as JSON, unless it says otherwise.
type Route struct {
	URL             string            `json:"url"`
	Method          string            `json:"method"`
	ConvertType     string            `json:"convertType"`
	AdditionHeaders map[string]string `json:"additionHeaders"`
	ServiceName     string            `json:"serviceName"`
}

// Tool binds the latest version of the spec of that name to a route.
type Tool struct {
	Name  string
	Route Route
}

// Server is served at MCPURL.
type Server struct {
	UniqueKey   string   `json:"uniqueKey"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	AuthKeys    []string `json:"authKeys"`
	Tools       []Tool   `json:"-"`
}

type specKey struct {
	Namespace string `json:"namespace"`
	Group     string `json:"group"`
	ToolName  string `json:"toolName"`
}

type toolParams struct {
	specKey
	// ToolVersion is left at 0, which no spec has, so r-nacos takes the latest.
	ToolVersion int       `json:"toolVersion"`
	RouteRule   routeRule `json:"routeRule"`
}

type routeRule struct {
	Route
	Protocol     string `json:"protocol"`
	ServiceGroup string `json:"serviceGroup"`
}

type serverParams struct {
	Server
	ID        int64        `json:"id,omitzero"`
	Namespace string       `json:"namespace"`
	Tools     []toolParams `json:"tools"`
}

// params fills in what r-nacos has no default for.
func (s Server) params(id int64) serverParams {
	params := serverParams{Server: s, ID: id, Namespace: Namespace}
	for _, tool := range s.Tools {
		rule := routeRule{Route: tool.Route, Protocol: "http", ServiceGroup: Group}
		rule.Method = cmp.Or(rule.Method, http.MethodGet)
		rule.ConvertType = cmp.Or(rule.ConvertType, "NONE")
		if rule.AdditionHeaders == nil {
			rule.AdditionHeaders = map[string]string{}
		}
		params.Tools = append(params.Tools, toolParams{specKey: specKey{Namespace, Group, tool.Name}, RouteRule: rule})
	}
	return params
}

// SaveToolSpec makes a spec, or a new version of it.
func (r *RNacos) SaveToolSpec(ctx context.Context, spec ToolSpec) error {
	_, err := r.console(ctx, "/mcp/toolspec/add", struct {
		specKey
		Function ToolSpec `json:"function"`
	}{specKey{Namespace, Group, spec.Name}, spec})
	return err
}

// AddServer makes and publishes a server, and returns its id.
func (r *RNacos) AddServer(ctx context.Context, server Server) (int64, error) {
	id, err := r.console(ctx, "/mcp/server/add", server.params(0))
	return id.Int(), err
}

// UpdateServer changes a server's draft.
func (r *RNacos) UpdateServer(ctx context.Context, id int64, server Server) error {
	_, err := r.console(ctx, "/mcp/server/update", server.params(id))
	return err
}

// Publish makes a server's draft what clients get.
func (r *RNacos) Publish(ctx context.Context, id int64) error {
	_, err := r.console(ctx, "/mcp/server/publish", map[string]int64{"id": id})
	return err
}

// MCPURL is where clients reach a server.
func (r *RNacos) MCPURL(uniqueKey, authKey string) string {
	return r.URL + "/rnacos/mcp/" + uniqueKey + "/" + authKey
}

// ExportToolSpecs returns the zip that the console's button gives.
func (r *RNacos) ExportToolSpecs(ctx context.Context) ([]byte, error) {
	return r.export(ctx, "toolspec")
}

// ExportServers returns the zip that the console's button gives.
func (r *RNacos) ExportServers(ctx context.Context) ([]byte, error) { return r.export(ctx, "server") }

func (r *RNacos) export(ctx context.Context, kind string) ([]byte, error) {
	address := r.ConsoleURL + consoleAPI + "/mcp/" + kind + "/download?namespaceId=" + Namespace
	return r.send(ctx, http.MethodGet, address, formType, nil)
}
