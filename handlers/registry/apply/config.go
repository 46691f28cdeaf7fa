package apply

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// Config is the configuration file: what Apply reads and Export writes.
type Config struct {
	ID          string                       `json:"id,omitzero" jsonschema:"maxLength=200" doc:"Tells this file from the namespace's others, wherever it is applied from, so that it can prune the servers that it made."`
	Namespace   *string                      `json:"namespace,omitzero" doc:"Must be the caller's namespace, when given."`
	ToolSpecs   []ConfigSpec                 `json:"toolSpecs,omitempty"`
	Connections []model.ConnectionDefinition `json:"connections,omitempty" doc:"Credentials that people give, and that are not in the file."`
	Upstreams   []model.UpstreamDefinition   `json:"upstreams,omitempty" doc:"Other MCP servers. Those that are not named are left alone."`
	Servers     []ConfigServer               `json:"servers,omitempty"`

	Nacos    *model.Nacos         `json:"nacos,omitzero" doc:"Where services without fixed addresses are looked up."`
	Services []model.FixedService `json:"services,omitempty"`

	Search *model.SearchDefinition `json:"search,omitzero" doc:"The embedding model with which searches match meaning. Add the model first."`

	SSO *model.Provider `json:"sso,omitzero" doc:"The OpenID Connect provider through which people sign in, for every namespace. No key can set it."`
}

// ToolsOf is the tool list of the named server.
func (c *Config) ToolsOf(uniqueKey string) []model.Binding {
	for i := range c.Servers {
		if c.Servers[i].UniqueKey == uniqueKey {
			return c.Servers[i].Tools
		}
	}
	return nil
}

// ConfigSpec is a tool spec in the file. A spec may be listed more than once, oldest first,
// when servers pin different versions of it.
type ConfigSpec struct {
	registry.SpecDefinition
	Version int `json:"version,omitzero" jsonschema:"minimum=0" doc:"The number by which a toolVersion in this file refers to this entry."`
}

// ConfigServer is a server in the file.
type ConfigServer struct {
	registry.ServerDefinition
	KeepDraft      bool                     `json:"keepDraft,omitzero" doc:"Written by an export: while the file says what is live, leave a draft that differs alone."`
	Keys           []registry.KeyDefinition `json:"keys,omitempty"`
	Switches       []model.Switch           `json:"switches,omitzero" doc:"When given, the whole list. A later switch overrides an earlier one."`
	FormerPrefixes model.Prefixes           `json:"formerPrefixes,omitempty" doc:"By upstream, earlier prefixes that denials and switches still follow."`
	FormerNames    model.FormerNames        `json:"formerNames,omitempty" doc:"By an override's pattern, earlier names that denials and switches still follow."`
	Access         model.AccessRules        `json:"access,omitzero" jsonschema:"maxItems=1000" doc:"Which people may use the server as themselves. Grants add up, and a denial in any of a person's rules wins."`
	OAuth          *model.Issuer            `json:"oauth,omitzero" doc:"Also accept this issuer's access tokens."`
}
