package registry

import "github.com/catflap/catflap/db/model"

// Config is the configuration file: what Apply reads and Export writes.
type Config struct {
	Namespace *string                    `json:"namespace,omitzero" doc:"Must be the caller's namespace, when given."`
	ToolSpecs []ConfigSpec               `json:"toolSpecs,omitempty"`
	Upstreams []model.UpstreamDefinition `json:"upstreams,omitempty" doc:"Other MCP servers. Those that are not named are left alone."`
	Servers   []ConfigServer             `json:"servers,omitempty"`

	Nacos    *model.Nacos         `json:"nacos,omitzero" doc:"Where services without fixed addresses are looked up."`
	Services []model.FixedService `json:"services,omitempty"`
}

// ConfigSpec is a tool spec in the file. A spec may be listed more than once, oldest first,
// when servers pin different versions of it.
type ConfigSpec struct {
	SpecDefinition
	Version int `json:"version,omitzero" jsonschema:"minimum=0" doc:"The number by which a toolVersion in this file refers to this entry."`
}

// ConfigServer is a server in the file.
type ConfigServer struct {
	ServerDefinition
	Keys     []KeyDefinition `json:"keys,omitempty"`
	Switches []SwitchSetting `json:"switches,omitzero" doc:"When given, every other switch of these tools is reset."`
	OAuth    *model.Issuer   `json:"oauth,omitzero" doc:"Also accept this issuer's access tokens."`
}

// Action is what applying does to one thing.
type Action string

const (
	Created   Action = "created"
	Changed   Action = "changed"
	Unchanged Action = "unchanged"
	Revoked   Action = "revoked"
	Skipped   Action = "skipped"
	// Noted is a remark that stands for no change.
	Noted Action = "note"
)

// Change is one line of the report of an apply.
type Change struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Action Action `json:"action"`
	Reason string `json:"reason,omitzero"`
}
