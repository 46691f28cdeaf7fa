package model

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Transport is how an upstream with a URL is spoken to.
type Transport string

const (
	StreamableHTTP Transport = "http"
	OldSSE         Transport = "sse"
)

// Endpoint says how to reach another MCP server: by a command, or at a URL.
type Endpoint struct {
	Command        []string          `json:"command,omitempty" doc:"A program and its arguments, spoken to over stdio. Only the command line and console administrators can set it."`
	Env            map[string]string `json:"env,omitempty" doc:"The command's environment variables. Values are stored encrypted and read as ********."`
	Dir            string            `json:"cwd,omitzero" doc:"The command's working folder."`
	URL            string            `json:"url,omitzero" doc:"Address of a server that speaks Streamable HTTP or the old SSE transport."`
	Transport      Transport         `json:"transport,omitzero" jsonschema:"enum=http,enum=sse" doc:"Found out when empty."`
	Headers        map[string]string `json:"headers,omitempty" doc:"Headers added to every request. Values are stored encrypted and read as ********."`
	Connection     string            `json:"connection,omitzero" doc:"Send the caller's credential for this connection."`
	ForwardHeaders []string          `json:"forwardHeaders,omitempty" doc:"The caller's headers that are passed on with each tool call."`
	TLS            *TLS              `json:"tls,omitzero" doc:"A client certificate to present, or a private CA to trust."`
	URLSecrets     []string          `json:"urlSecrets,omitempty" doc:"Pieces of the URL's path or query, or of the command's arguments, to store encrypted; they read as ********."`
	Plain          []string          `json:"plain,omitempty" doc:"What is no secret, and so stays in results: names of headers, variables, query parameters or flags, or pieces of the URL or the arguments."`
	Timeout        Duration          `json:"timeout,omitzero" doc:"How long a call may go without a reply or progress; 60s when empty."`
	Shared         bool              `json:"shared,omitzero" doc:"One connection for all callers, who then see each other's state in it; for a server that holds none, or cannot run twice. It then cannot ask clients for sampling or elicitation."`
}

// CommandLine is Command for people to read, with quotes wherever a word's ends would be in doubt.
func (e *Endpoint) CommandLine() string {
	words := make([]string, len(e.Command))
	for i, word := range e.Command {
		words[i] = word
		if word == "" || strings.ContainsFunc(word, func(r rune) bool {
			return r == ' ' || r == '"' || !strconv.IsPrint(r)
		}) {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}

// UpstreamDefinition is an upstream as its author writes it.
type UpstreamDefinition struct {
	Name        string `json:"name,omitzero" jsonschema:"required,pattern=^[A-Za-z0-9_][A-Za-z0-9_.-]{0\\,63}$"`
	Description string `json:"description,omitzero"`
	Review      bool   `json:"review,omitzero" doc:"Withhold new and changed tools, prompts and instructions until they are approved. Turning it off needs the admin scope."`
	Endpoint
	ConnectionLimits
}

// ConnectionLimits bound the processes or sessions that callers have at an upstream. Changing them ends none.
type ConnectionLimits struct {
	MaxConnections int      `json:"maxConnections,omitzero" jsonschema:"minimum=0,maximum=100000" doc:"Connections of all callers together; 512 for a command and 4096 for a URL when empty."`
	MaxPerCaller   int      `json:"maxConnectionsPerCaller,omitzero" jsonschema:"minimum=0,maximum=100000" doc:"Connections of one person or key; 16 for a command and 256 for a URL when empty, or half of maxConnections if that is less."`
	IdleTimeout    Duration `json:"idleTimeout,omitzero" doc:"How long a connection stays unused once its client has no stream open; 30m when empty."`
}

// Upstream is another MCP server, whose offer a server can pass on.
type Upstream struct {
	ID        string `json:"-"`
	Namespace string `json:"namespace"`
	UpstreamDefinition
	// Credentials are the secrets of Endpoint, sealed; it holds only masks itself.
	Credentials []byte `json:"-"`
	// Generation rises when Endpoint or Credentials change, which ends the connections.
	Generation int64 `json:"-"`
	// Revision rises with every change, also to Offer.
	Revision      int64  `json:"-"`
	AppliedDigest string `json:"-"`
	Offer         Offer  `json:"-"`
	// Approved is kept only under Review. It outlasts a part's removal, so that the same version may return.
	Approved Parts `json:"-"`
	// Withheld counts the parts that Served has left out of Offer.
	Withheld int `json:"-"`
	// ListedAt is when Offer last changed, and zero until it has been fetched.
	ListedAt Time `json:"listedAt,omitzero"`
	// ListProblem is why the last attempt to fetch Offer failed, and zero if it worked.
	ListProblem Phrase `json:"-"`
	CreatedAt   Time   `json:"createdAt"`
	UpdatedAt   Time   `json:"updatedAt"`
}

// Offer is what an upstream last said about itself.
type Offer struct {
	ServerInfo   jsontext.Value `json:"serverInfo,omitzero"`
	Capabilities jsontext.Value `json:"capabilities,omitzero"`
	Instructions string         `json:"instructions,omitzero"`
	Tools        []Listed       `json:"tools"`
	Prompts      []Listed       `json:"prompts"`
	Resources    []Listed       `json:"resources"`
	Templates    []Listed       `json:"resourceTemplates"`
	// Gaps are the lists that the last fetch did not get. Each keeps its earlier entries.
	Gaps []ListGap `json:"gaps,omitempty"`
	// OpenedAt is when the connection that fetched this offer began. It is not stored.
	OpenedAt Time `json:"-"`
	// GreetedAt is when these Instructions first arrived.
	GreetedAt Time `json:"greetedAt,omitzero"`
	// ListedBy is the id of the user with whose own credential it was fetched, if any.
	ListedBy string `json:"listedBy,omitzero"`
}

// Listed is one item of an upstream's list.
type Listed struct {
	// Key is the name of a tool or prompt, the URI of a resource, or a URI template.
	Key string `json:"key"`
	// Since is when it was first seen. The older of two entries keeps a name that both claim.
	Since Time `json:"since"`
	// Conditional marks a tool that is listed only to clients which can sample or elicit.
	Conditional bool `json:"conditional,omitzero"`
	// Listing is the item as the upstream wrote it.
	Listing jsontext.Value `json:"listing"`
}

// Lists is a set of the kinds of list that can change.
type Lists uint32

const (
	ToolList Lists = 1 << iota
	PromptList
	ResourceList
)

// ListKinds gives the protocol's word for each kind.
var ListKinds = []struct {
	Kind Lists
	Word string
}{{ToolList, "tools"}, {PromptList, "prompts"}, {ResourceList, "resources"}}
