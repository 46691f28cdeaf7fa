package mcpservers

import (
	"testing"

	"github.com/go-json-experiment/json"
)

func FuzzRead(f *testing.F) {
	f.Add("[mcp_servers.a]\ncommand = 'npx'\nargs = ['-y', 1]\nenv_vars = ['A', {name = 'B'}]\ntool_timeout_sec = 1.5")
	f.Add("mcp_servers.b = {url = 'https://a.invalid', bearer_token_env_var = 'T', disabled_tools = ['x*', '!y']}")
	f.Add(`{"context_servers": {"z": {"command": {"path": "uvx", "args": ["猫"], "env": {"A": "b"}}}}} // Zed`)
	f.Add(`"a": {"httpUrl": "https://a.invalid", "includeTools": ["[", "b(c)"], "headers": {"A": "${input:x}"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		Is([]byte(text))
		servers, err := Read([]byte(text))
		if err != nil {
			return
		}
		for _, server := range servers {
			if server.Refusal.Text != "" {
				continue
			}
			_, err := json.Marshal(server.Binding())
			if err != nil || server.Include.Check("include") != nil || server.Exclude.Check("exclude") != nil {
				t.Errorf("%+v cannot be stored: %v", server, err)
			}
		}
	})
}
