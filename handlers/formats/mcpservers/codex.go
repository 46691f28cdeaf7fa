package mcpservers

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/wire"
)

// codexTable starts a line of Codex's config.toml that defines servers. No line of JSON starts so.
var codexTable = regexp.MustCompile(`(?m)^[ \t]*(\[[ \t]*mcp_servers[ \t]*[.\]]|mcp_servers[ \t]*[.=])`)

// parseCodex respells the servers of Codex's TOML as the JSON of other clients, in the order of their names.
func parseCodex(text []byte) (*loose.Object, error) {
	var config struct {
		Servers map[string]any `toml:"mcp_servers" json:"mcpServers"`
	}
	err := toml.Unmarshal(text, &config)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position() // Its message may quote a secret.
		return nil, model.Problemf("mcpservers.bad_toml", "line %d is not valid TOML", line)
	}
	if err != nil {
		return nil, err
	}
	value, err := json.Marshal(config, json.Deterministic(true))
	return loose.Parse(value), err
}

// readCodexFields takes the time-out, and reports the values that Codex reads from its own environment.
func (e *entry) readCodexFields() {
	e.readCodexTimeout()
	token := e.text("bearer_token_env_var")
	if token != "" {
		e.omitVariable("headers.Authorization", "$"+token)
	}
	for header, variable := range wire.Members(e.fields.Raw("env_http_headers")) {
		e.omitVariable("headers."+header, "$"+wire.Text(variable))
	}
	for _, variable := range wire.Items(e.fields.Raw("env_vars")) {
		name := cmp.Or(wire.Text(variable), wire.Text(wire.Member(variable, "name")))
		e.omitVariable("env."+name, "$"+name)
	}
	e.fields.Delete("env_http_headers", "env_vars")
}

func (e *entry) readCodexTimeout() {
	const field = "tool_timeout_sec"
	seconds := e.fields.Float(0, field)
	e.fields.Delete(field)
	if seconds < 0 || seconds > math.MaxInt32 {
		e.omit(field, model.Phrasef("mcpservers.bad_timeout", "it is negative or too large, so the default is used"))
		return
	}
	e.Timeout = model.Duration(seconds * float64(time.Second))
}
