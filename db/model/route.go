package model

// ConvertType says where arguments go that have no place of their own.
type ConvertType string

const (
	ConvertNone   ConvertType = "NONE"
	ConvertCustom ConvertType = "CUSTOM"
	ConvertForm   ConvertType = "JSON_TO_FORM"
	ConvertURL    ConvertType = "JSON_TO_URL"
)

// Place is a part of an HTTP request.
type Place string

const (
	InPath   Place = "path"
	InQuery  Place = "query"
	InHeader Place = "header"
	InCookie Place = "cookie"
	// InBody is one member of the body; AsBody is the whole of it.
	InBody Place = "body"
	AsBody Place = "wholeBody"
)

// Placement sends one argument to one place, and nowhere else.
type Placement struct {
	In   Place  `json:"in" jsonschema:"required,enum=path,enum=query,enum=header,enum=cookie,enum=body,enum=wholeBody"`
	Name string `json:"name,omitzero" doc:"Name on the wire, when it differs from the argument's."`
}

// RouteRule turns a tool call into an HTTP request.
type RouteRule struct {
	URL             string               `json:"url" jsonschema:"required,minLength=1" doc:"Address to call; {{name}} is replaced by that argument, escaped."`
	Method          string               `json:"method,omitzero" doc:"HTTP method; GET when empty."`
	ConvertType     ConvertType          `json:"convertType,omitzero" jsonschema:"enum=NONE,enum=CUSTOM,enum=JSON_TO_FORM,enum=JSON_TO_URL" doc:"Send arguments as a JSON body (NONE, CUSTOM), a form, or the query string. When empty: the query string for GET and DELETE, a JSON body for POST, PUT and PATCH."`
	AdditionHeaders map[string]string    `json:"additionHeaders,omitempty" doc:"Headers added to every request. Values are stored encrypted and read as ********."`
	ForwardHeaders  []string             `json:"forwardHeaders,omitempty" doc:"The caller's headers that are passed on."`
	Arguments       map[string]Placement `json:"arguments,omitempty" doc:"A place of its own for each named argument."`
	Timeout         Duration             `json:"timeout,omitzero" doc:"How long to wait for the reply, such as 10s; 30s when empty."`
	Protocol        string               `json:"protocol,omitzero" doc:"http or https, for a discovered service."`
	ServiceGroup    string               `json:"serviceGroup,omitzero"`
	ServiceName     string               `json:"serviceName,omitzero"`
	URLSecrets      []string             `json:"urlSecrets,omitempty" doc:"Pieces of the URL's path or query to store encrypted; they read as ********."`
}
