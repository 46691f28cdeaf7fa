// Package rnacos reads the files in r-nacos's two export zips: one YAML file for each tool spec or server.
package rnacos

import (
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/yamljson"
)

// MaxFile is the limit on one file of an export.
const MaxFile = 8 << 20

// ToolSpec is r-nacos's ToolSpecImportDto.
type ToolSpec struct {
	Group       string         `json:"group"`
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"inputSchema"`
}

// Server is r-nacos's McpServerImportDto.
type Server struct {
	UniqueKey   string   `json:"uniqueKey"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	AuthKeys    []string `json:"authKeys"`
	Tools       []Tool   `json:"tools"`
}

// Tool binds the latest version of a spec to a route.
type Tool struct {
	ToolName  string    `json:"toolName"`
	ToolGroup string    `json:"toolGroup"`
	RouteRule RouteRule `json:"routeRule"`
}

// RouteRule is r-nacos's ToolRouteRule.
type RouteRule struct {
	Protocol        string            `json:"protocol"`
	URL             string            `json:"url"`
	Method          string            `json:"method"`
	AdditionHeaders map[string]string `json:"additionHeaders"`
	ConvertType     model.ConvertType `json:"convertType"`
	ServiceGroup    string            `json:"serviceGroup"`
	ServiceName     string            `json:"serviceName"`
	// ServiceNamespace is accepted by r-nacos, which neither exports nor uses it.
	ServiceNamespace string `json:"serviceNamespace"`
}

// Route is the rule as Catflap has it. It has no protocol, because r-nacos ignores that field and
// calls a URL without a scheme over HTTP.
func (r *RouteRule) Route() *model.RouteRule {
	return &model.RouteRule{
		URL: r.URL, Method: r.Method, ConvertType: r.ConvertType, AdditionHeaders: r.AdditionHeaders,
		ServiceGroup: r.ServiceGroup, ServiceName: r.ServiceName,
	}
}

var (
	specField   = regexp.MustCompile(`(?:^|[\r\n])["']?inputSchema["']?\s*:`)
	serverField = regexp.MustCompile(`(?:^|[\r\n])["']?authKeys["']?\s*:`)
)

// IsToolSpec reports whether YAML text looks like an exported tool spec.
func IsToolSpec(text []byte) bool { return specField.Match(text) }

// IsServer reports whether YAML text looks like an exported server.
func IsServer(text []byte) bool { return serverField.Match(text) }

// ReadToolSpec returns a spec whose schema is standard JSON Schema.
func ReadToolSpec(file []byte) (spec ToolSpec, err error) {
	if err := decode(file, &spec); err != nil {
		return spec, err
	}
	if spec.Name == "" {
		return spec, missing("name")
	}
	if spec.InputSchema.Kind() != '{' {
		return spec, missing("inputSchema")
	}
	spec.InputSchema = standardSchema(spec.InputSchema)
	return spec, nil
}

// ReadServer refuses a file that lacks what r-nacos always writes, as one that was cut short does.
func ReadServer(file []byte) (server Server, err error) {
	if err := decode(file, &server); err != nil {
		return server, err
	}
	switch {
	case server.UniqueKey == "":
		return server, missing("uniqueKey")
	case server.AuthKeys == nil:
		return server, missing("authKeys")
	case server.Tools == nil:
		return server, missing("tools")
	}
	for i, tool := range server.Tools {
		if tool.ToolName == "" {
			return server, missing(fmt.Sprintf("tools.%d.toolName", i))
		}
		if tool.RouteRule.ConvertType == "" {
			return server, missing(fmt.Sprintf("tools.%d.routeRule.convertType", i))
		}
	}
	return server, nil
}

func decode(file []byte, into any) error {
	if len(file) > MaxFile {
		return model.Problemf("rnacosfile.too_large", "the file is larger than the limit of %d MiB", MaxFile>>20)
	}
	document, err := yamljson.Parse(file)
	if err != nil {
		return err
	}
	return document.Decode(into)
}

func missing(field string) error {
	return model.Problemf("rnacosfile.missing_field", "%s is missing; the file may be cut short", field)
}
