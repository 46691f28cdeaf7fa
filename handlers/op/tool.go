// Package op defines what can be called (a Tool), who calls (a Caller), and the Guard between them.
package op

import (
	"context"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/formats/portable"
	"github.com/catflap/catflap/handlers/shape"
	"github.com/catflap/catflap/handlers/wire"
)

// Tool is anything that can be called: a built-in operation, an HTTP API or another server's tool.
type Tool interface {
	Info() *Info
	// Run is called by the Guard alone, with arguments that passed Info's schema.
	Run(ctx context.Context, call *Call) (Result, error)
}

// Info describes a tool to clients and to the Guard.
type Info struct {
	Name string
	// Origin stays the same when a server gives the tool another Name.
	Origin Origin
	// Aliases are other names that the tool has or had on its server, which denials and switches follow.
	Aliases     []string
	Description string
	Schema      *Schema
	Annotations model.Annotations
	Scope       model.Scope
	// Confirm is set on tools that need confirm: true: built-in writes, and those of NeedingConfirm.
	Confirm bool
	// addedConfirm is the argument that NeedingConfirm added. ownsConfirm is set if it used the tool's own.
	addedConfirm string
	ownsConfirm  bool
	// Unlogged keeps arguments and results out of the call log, whatever the server asks for.
	Unlogged bool
	// Connection names the one whose credential the tool presents, if any.
	Connection string
	// Route is an HTTP tool's, with its secrets masked.
	Route *model.RouteRule
	// Verbatim, when set, is the whole entry in tools/list, as another server wrote it.
	Verbatim jsontext.Value
	// Fields, when set, is what the guard keeps of a JSON result. Verbatim must have been through its Listing.
	Fields *shape.Fields
}

// ReadOnly reports whether the tool says that it changes nothing.
func (i *Info) ReadOnly() bool { return i.Annotations.ReadOnly != nil && *i.Annotations.ReadOnly }

// LoggedForAdministrators reports whether a tool's logged bodies are for administrators alone. A built-in
// tool shows each caller as much of the settings as their scopes allow, which may be more than a reader's do.
func (i *Info) LoggedForAdministrators() bool {
	return i.Origin.Source == BuiltinSource && i.Scope != model.WebRead && i.Scope != model.WebWrite
}

// ForAppsAlone reports whether the tool is for the page of an MCP App to call, and not for a model.
func (i *Info) ForAppsAlone() bool { return wire.IsForAppsAlone(i.Verbatim) }

// Listing is the tool's entry in tools/list.
func (i *Info) Listing() (jsontext.Value, error) {
	if i.Verbatim != nil {
		return portable.MendListing(i.Verbatim, i.Schema.Listed()), nil
	}
	return json.Marshal(struct {
		Name        string            `json:"name"`
		Description string            `json:"description"`
		InputSchema jsontext.Value    `json:"inputSchema"`
		Annotations model.Annotations `json:"annotations,omitzero"`
	}{i.Name, i.Description, i.Schema.Listed(), i.Annotations})
}

// Bound is a tool as one server offers it.
type Bound struct {
	Tool
	Disabled bool
	// SkipConfirm lets a built-in write run without confirm: true.
	SkipConfirm bool
	// Budget is nil unless the server limits the size of a result.
	Budget *shape.Budget
}

// Call is one use of a tool.
type Call struct {
	Caller *Caller
	// Arguments is a JSON object. Empty means {}.
	Arguments jsontext.Value
	// Header holds the caller's HTTP headers, if any. Only those that a route lists go further.
	Header http.Header
	// Client is the way back to an MCP client, and nil at other doors.
	Client Client
	// Sent, when not nil, is filled with the request that an HTTP tool makes.
	Sent *SentRequest
	// Memory, when not nil, counts the result until the door has sent it.
	Memory *budget.Lease

	// instance is Arguments as validated.
	instance map[string]any
	// input is the typed input of Do, which may hold more than its JSON does.
	input any
	// returned is the size of the result in bytes, and sent its size once shaped.
	returned, sent int
}

// Client lets a running tool talk to the MCP client that called it.
type Client interface {
	Revision() wire.Revision
	Capabilities() jsontext.Value
	// Params are those of the client's request, whose other members an upstream may need.
	Params() *wire.Params
	Session() Session
	Notify(ctx context.Context, method string, params jsontext.Value) error
	// Request returns the client's result, or its refusal as a *wire.Error.
	Request(ctx context.Context, method string, params jsontext.Value) (jsontext.Value, error)
}

// SessionID pairs a session id with its key, because a client may send any id it likes.
type SessionID struct{ Key, ID string }

// Session is what lasts from one call of a client to the next. Its ID is empty when nothing does.
type Session struct {
	SessionID
	// LogLevel is empty until the client asks for log messages.
	LogLevel string
	// Notify, which may be nil, queues a notification that belongs to no call. It never blocks.
	Notify func(method string, params jsontext.Value)
}

// SentRequest is an outgoing HTTP request with its secrets masked.
type SentRequest struct {
	Method string      `json:"method"`
	URL    string      `json:"url"`
	Header http.Header `json:"header"`
	Body   string      `json:"body,omitzero"`
	Status int         `json:"status,omitzero"`
}
