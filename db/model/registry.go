package model

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// DefaultGroup is the group of a tool spec that names none.
const DefaultGroup = "DEFAULT_GROUP"

// Namespace separates one team's servers, tool specs and agent data from another's.
type Namespace struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	CreatedAt   Time   `json:"createdAt"`
}

// Annotations are MCP's hints about what a tool does.
type Annotations struct {
	Title       string `json:"title,omitzero"`
	ReadOnly    *bool  `json:"readOnlyHint,omitzero"`
	Destructive *bool  `json:"destructiveHint,omitzero"`
	Idempotent  *bool  `json:"idempotentHint,omitzero"`
	OpenWorld   *bool  `json:"openWorldHint,omitzero"`
}

// ToolSpec is one version of what a model sees of an HTTP tool.
type ToolSpec struct {
	ID          string         `json:"-"`
	Namespace   string         `json:"namespace"`
	Group       string         `json:"group"`
	Name        string         `json:"name"`
	Version     int            `json:"version"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"inputSchema"`
	Annotations Annotations    `json:"annotations,omitzero"`
	SavedAt     Time           `json:"savedAt"`
	SavedBy     string         `json:"savedBy"`
}

// SpecName names a tool spec in messages, with its version unless that is 0.
func SpecName(group, name string, version int) string {
	if version == 0 {
		return group + "/" + name
	}
	return fmt.Sprintf("%s/%s v%d", group, name, version)
}

// Server is one MCP URL and the tools behind it.
type Server struct {
	ID          string `json:"-"`
	Namespace   string `json:"namespace"`
	UniqueKey   string `json:"uniqueKey"`
	Name        string `json:"name"`
	Description string `json:"description"`
	LogBodies   bool   `json:"logBodies"`
	ToolSearch  bool   `json:"toolSearch"`
	// ResultBudget is the most characters in one result. Zero is no limit.
	ResultBudget int `json:"resultBudget"`
	// Instructions, unless empty, replace those that are gathered from upstreams.
	Instructions string `json:"instructions,omitzero"`
	// LiveRelease is the number of the release that clients get.
	LiveRelease int `json:"liveRelease"`
	// Revision rises with every change to the server, its draft, keys or switches.
	Revision int64 `json:"revision"`
	// AppliedDigest fingerprints the server as the last apply left it.
	AppliedDigest string `json:"-"`
	CreatedAt     Time   `json:"createdAt"`
	UpdatedAt     Time   `json:"updatedAt"`
}

// Draft is the release number under which a server's unpublished tools are kept.
const Draft = 0

// Release is a published copy of a server's draft.
type Release struct {
	Number    int    `json:"number"`
	Note      string `json:"note"`
	CreatedAt Time   `json:"createdAt"`
	CreatedBy string `json:"createdBy"`
	// Replaced is the release that was live when this one was published, or 0.
	Replaced int `json:"replaced,omitzero"`
}

// Binding is one line of a server's tool list: an HTTP tool, a selector of other tools, or an override.
type Binding struct {
	ToolGroup    string     `json:"toolGroup,omitzero" doc:"Group of the tool spec; DEFAULT_GROUP when empty."`
	ToolName     string     `json:"toolName,omitzero" doc:"Name of the tool spec, for an HTTP tool."`
	ToolVersion  int        `json:"toolVersion,omitzero" jsonschema:"minimum=0" doc:"Version of the tool spec; the latest when empty."`
	RouteRule    *RouteRule `json:"routeRule,omitzero"`
	Builtin      string     `json:"builtin,omitzero" doc:"Built-in tools, by glob, such as web_*."`
	Upstream     string     `json:"upstream,omitzero" doc:"Name of an upstream, for all that this MCP server offers."`
	Include      Globs      `json:"include,omitempty" doc:"Only the names that match one of these globs."`
	Exclude      Globs      `json:"exclude,omitempty" doc:"Leave out the names that match one of these globs."`
	Prefix       string     `json:"prefix,omitzero" jsonschema:"pattern=^[A-Za-z0-9_.-]{0\\,32}$" doc:"Put before each name."`
	OriginalName string     `json:"originalName,omitzero" doc:"For an imported tool, its name without the prefix that toolName has. Denials and switches follow it."`
	Imported     string     `json:"imported,omitzero" doc:"Fingerprint of the tool as an import left it, by which the next import tells edits made by hand."`

	// Override is set alone. Authors write it among a server's overrides, and not among its tools.
	Override *Override `json:"override,omitzero" jsonschema:"-"`

	// Spec is the pinned version of an HTTP tool's spec.
	Spec *ToolSpec `json:"-"`
	// Source is the upstream as it is now, and nil once that has been deleted.
	Source *Upstream `json:"-"`
	// KnownPrefixes are all that the server has given this upstream's names.
	KnownPrefixes []string `json:"-"`
	// FormerNames are those of the whole server.
	FormerNames FormerNames `json:"-"`
	// Credentials are the secrets of RouteRule, sealed; the rule itself holds only masks.
	Credentials []byte `json:"-"`
}

// Key lets a client use one server.
type Key struct {
	ID            string `json:"id"`
	ServerID      string `json:"-"`
	Name          string `json:"name"`
	Hash          Hash   `json:"-"`
	Scopes        Scopes `json:"scopes"`
	Tools         Globs  `json:"tools,omitempty"`
	ReadOnly      bool   `json:"readOnly,omitzero"`
	ExpiresAt     Time   `json:"expiresAt,omitzero"`
	RatePerMinute int    `json:"ratePerMinute,omitzero"`
	// UserID is set for a personal key, which never gives more than its person has. With no Scopes it has theirs.
	UserID string `json:"-"`
	// User is that person's name, until they are deleted.
	User string `json:"user,omitzero"`
	// Applied marks a key that a configuration file made, and so may revoke.
	Applied    bool `json:"applied,omitzero"`
	CreatedAt  Time `json:"createdAt"`
	LastUsedAt Time `json:"lastUsedAt,omitzero"`
	RevokedAt  Time `json:"revokedAt,omitzero"`
}

// Label tells a key from the server's other active ones. A personal key's is USER/NAME.
func (k *Key) Label() string {
	if k.User == "" {
		return k.Name
	}
	return k.User + "/" + k.Name
}

// Expired reports whether the key's time has run out.
func (k *Key) Expired() bool { return k.ExpiresAt != 0 && k.ExpiresAt <= Now() }
