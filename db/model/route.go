package model

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ConvertType says where arguments go that have no place of their own.
type ConvertType string

const (
	ConvertNone      ConvertType = "NONE"
	ConvertCustom    ConvertType = "CUSTOM"
	ConvertForm      ConvertType = "JSON_TO_FORM"
	ConvertURL       ConvertType = "JSON_TO_URL"
	ConvertMultipart ConvertType = "JSON_TO_MULTIPART"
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

// Style is how a list or an object is spelled outside JSON. The names are OpenAPI's.
type Style string

const (
	StyleSimple Style = "simple"
	StyleLabel  Style = "label"
	StyleMatrix Style = "matrix"
	StyleForm   Style = "form"
	StyleSpaces Style = "spaceDelimited"
	StylePipes  Style = "pipeDelimited"
	StyleTabs   Style = "tabDelimited"
	StyleDeep   Style = "deepObject"
	// StyleJSON sends the value's JSON as one text.
	StyleJSON Style = "json"
	// StyleFile sends the bytes that a Base64 text or a data URL holds.
	StyleFile Style = "file"
)

// Placement sends one argument to one place, and nowhere else.
type Placement struct {
	In      Place  `json:"in" jsonschema:"required,enum=path,enum=query,enum=header,enum=cookie,enum=body,enum=wholeBody"`
	Name    string `json:"name,omitzero" doc:"Name on the wire, when it differs from the argument's."`
	Style   Style  `json:"style,omitzero" jsonschema:"enum=simple,enum=label,enum=matrix,enum=form,enum=spaceDelimited,enum=pipeDelimited,enum=tabDelimited,enum=deepObject,enum=json,enum=file" doc:"How a list or object is spelled, as in OpenAPI; json sends its JSON, and file the bytes of a Base64 text."`
	Explode bool   `json:"explode,omitzero" doc:"With a style: send each item or member on its own."`
	// ContentType is written as in OpenAPI's encoding object.
	ContentType string `json:"contentType,omitzero" doc:"Media type of the argument's part in a multipart form. For a file, those that it may have, as in image/*, application/pdf."`
}

// OAuth gets a route's bearer token with the client credentials grant.
type OAuth struct {
	TokenURL     string   `json:"tokenUrl" jsonschema:"required,minLength=1"`
	ClientID     string   `json:"clientId" jsonschema:"required,minLength=1"`
	ClientSecret string   `json:"clientSecret" jsonschema:"required,minLength=1" doc:"Stored encrypted; reads as ********."`
	Scopes       []string `json:"scopes,omitempty"`
	Audience     string   `json:"audience,omitzero" doc:"Sent to a token URL that needs one, such as Auth0's."`
}

// RouteRule turns a tool call into an HTTP request.
type RouteRule struct {
	URL             string               `json:"url" jsonschema:"required,minLength=1" doc:"Address to call; {{name}} is replaced by that argument, escaped."`
	Method          string               `json:"method,omitzero" doc:"HTTP method; GET when empty."`
	ConvertType     ConvertType          `json:"convertType,omitzero" jsonschema:"enum=NONE,enum=CUSTOM,enum=JSON_TO_FORM,enum=JSON_TO_URL,enum=JSON_TO_MULTIPART" doc:"Send arguments as a JSON body (NONE, CUSTOM), a form, the query string, or a multipart form. When empty: the query string for GET and DELETE, a JSON body for POST, PUT and PATCH."`
	AdditionHeaders map[string]string    `json:"additionHeaders,omitempty" doc:"Headers added to every request. Values are stored encrypted and read as ********."`
	ForwardHeaders  []string             `json:"forwardHeaders,omitempty" doc:"The caller's headers that are passed on."`
	Arguments       map[string]Placement `json:"arguments,omitempty" doc:"A place of its own for each named argument."`
	Defaults        jsontext.Value       `json:"defaults,omitzero" doc:"Arguments that are sent with these values when a call leaves them out."`
	ContentType     string               `json:"contentType,omitzero" doc:"Media type of the body, in place of application/json. Under a type that is not JSON, a wholeBody text is sent as it is."`
	Accept          string               `json:"accept,omitzero" doc:"The Accept header; */* when empty."`
	OAuth           *OAuth               `json:"oauth,omitzero" doc:"Get a bearer token with OAuth client credentials."`
	Connection      string               `json:"connection,omitzero" doc:"Send the caller's credential for this connection."`
	TLS             *TLS                 `json:"tls,omitzero" doc:"A client certificate to present, or a private CA to trust."`
	Timeout         Duration             `json:"timeout,omitzero" doc:"How long to wait for the reply, such as 10s; 30s when empty."`
	Protocol        string               `json:"protocol,omitzero" doc:"http or https, for a discovered service."`
	ServiceGroup    string               `json:"serviceGroup,omitzero"`
	ServiceName     string               `json:"serviceName,omitzero"`
	Tags            []string             `json:"tags,omitempty" doc:"More words by which search_tools finds the tool."`
	URLSecrets      []string             `json:"urlSecrets,omitempty" doc:"Pieces of the URL's path or query to store encrypted; they read as ********."`
	Plain           []string             `json:"plain,omitempty" doc:"What is no secret, and so stays in results: names of headers or query parameters, or pieces of the URL."`
}

// IsJSON reports whether a media type is application/json or one of its kin, such as application/problem+json.
func IsJSON(mediaType string) bool {
	mediaType, _, _ = strings.Cut(strings.ToLower(mediaType), ";")
	mediaType = strings.TrimSpace(mediaType)
	return strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
}
