package mcpservers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func describe(t *testing.T, text string) string {
	servers, err := Read([]byte(text))
	if err != nil {
		return "error: " + err.Error()
	}
	var parts []string
	for _, s := range servers {
		definition, err := json.Marshal(s.UpstreamDefinition, json.Deterministic(true))
		if err != nil {
			t.Fatal(err)
		}
		if s.Refusal.Text != "" {
			parts = append(parts, "refused: "+s.Refusal.Text)
			continue
		}
		parts = append(parts, string(definition))
		for _, omission := range s.Omitted {
			parts = append(parts, "-"+omission.Field)
		}
	}
	return strings.Join(parts, " ")
}

func TestEveryClientsSpellingGivesTheSameServer(t *testing.T) {
	const entry, want = `"a": {"command": "npx", "args": ["-y", "x//y"]}`, `{"name":"a","command":["npx","-y","x//y"]}`
	for shape, unmistakable := range map[string]bool{
		`{"mcpServers": {%s}}`: true,
		"// mine\r\n{\"servers\": {%s, /* last */},\r\n\"inputs\": [],}": true,
		`{"editor.tabSize": 2, "mcp": {"servers": {%s}}}`:                true,
		`{"mcpServers": {}, "projects": {"/a.b": {"mcpServers": {%s}}}}`: true,
		`"mcpServers": {%s}`:                     true,
		"```json\n{\"mcpServers\": {%s}}\n```\n": true,
		`{%s}`:                                   false,
		`%s,`:                                    false,
	} {
		text := fmt.Sprintf(shape, entry)
		if got := describe(t, text); got != want || Is([]byte(text)) != unmistakable {
			t.Errorf("%s gave %s, and Is gave %t", text, got, Is([]byte(text)))
		}
	}
	if Is([]byte(`{"openapi": "3.1.0", "servers": [{"url": "/v1"}]}`)) {
		t.Error("an OpenAPI document was taken")
	}
}

func TestEntries(t *testing.T) {
	for entry, want := range map[string]string{
		`"a": {"type": "sse", "url": "http://a.invalid", "headers": {"K": "v"}}`:           `{"name":"a","url":"http://a.invalid","transport":"sse","headers":{"K":"v"}}`,
		`"a": {"type": "streamableHttp", "serverUrl": "http://a.invalid", "env": {"A":1}}`: `{"name":"a","url":"http://a.invalid"} -env`,
		`"a": {"command": "x", "args": ["", 80], "env": {"N": 1.50, "G": null}}`:           `{"name":"a","command":["x","","80"],"env":{"N":"1.50"}}`,
		`"a": {"command": "x", "envFile": ".env", "timeout": 60, "autoApprove": []}`:       `{"name":"a","command":["x"]} -envFile -timeout`,
		`"a": {"command": "x", "env": {"T": "${input:t}", "L": "${L:-info}"}}`:             `{"name":"a","command":["x"],"env":{"L":"info"}} -env.T -env.L`,
		`"a": {"command": "uvx some-server", "args": ["-v"]}`:                              `{"name":"a","command":["uvx","some-server","-v"]}`,
		`"a": {"command": "C:\\Program Files\\x.exe"}`:                                     `{"name":"a","command":["C:\\Program Files\\x.exe"]}`,
		`"My Files!": {"command": "x"}`:                                                    `{"name":"My-Files","description":"My Files!","command":["x"]}`,
		`"a": {"command": "x", "args": ["${workspaceFolder}"]}`:                            "refused: only the client knows ${workspaceFolder};",
		`"a": {"command": "x", "env": {"T": "$TOKEN", "P": "pa$SWORD"}}`:                   `{"name":"a","command":["x"],"env":{"P":"pa$SWORD"}} -env.T`,
		`"a": {"httpUrl": "http://a.invalid", "headers": {"K": "v", "A": "Bearer $T"}}`:    `{"name":"a","url":"http://a.invalid","headers":{"K":"v"}} -headers.A`,
		`"a": {"command": "sh", "args": ["-c", "cd $HOME"]}`:                               `{"name":"a","command":["sh","-c","cd $HOME"]}`,
		`"a": {"command": "x", "args": ["--root=$HOME/docs"]}`:                             "refused: only the client knows $HOME;",
		`"a": {"command": "x", "args": "-y z"}`:                                            "refused: its args",
		`"a": {"command": "cd y && x"}`:                                                    "refused: its command needs a shell",
		`"a": {"command": "x", "disabled": true}`:                                          "refused: it is disabled",
		`"a": {"command": "x", "url": "http://a.invalid"}`:                                 "refused: it has both",
		`"a": {"type": "ws", "url": "ws://a.invalid"}`:                                     `refused: its type "ws"`,
		`"a": null`:          "refused: it has no command",
		`"a": {}, "a": {}`:   "error: line 1 is not valid JSON",
		"\n\"a\": {command}": "error: line 2 is not valid JSON",
		``:                   "error: it has no server",
	} {
		got := describe(t, `{"mcpServers": {`+entry+`}}`)
		if got != want && (strings.HasPrefix(want, "{") || !strings.HasPrefix(got, want)) {
			t.Errorf("%s gave\n%s, want\n%s", entry, got, want)
		}
	}
	if maps, weather := fitName("高德地图"), fitName("天气"); maps == weather || !strings.HasPrefix(maps, "server-") || len(fitName(strings.Repeat("x", 99))) != maxName {
		t.Errorf("names became %s and %s", maps, weather)
	}
}

func TestCodexAndZed(t *testing.T) {
	const local = `{"name":"a","command":["npx","-y"],"env":{"K":"v"}}`
	for text, want := range map[string]string{
		"model = 'm'\nat = 2026-01-01\n[mcp_servers.a]\ncommand = 'npx'\nargs = ['-y']\n[mcp_servers.a.env]\nK = 'v'":                   local,
		"```toml\nmcp_servers.a = {command = 'npx', args = ['-y'], env = {K = 'v'}}\n```":                                               local,
		"[mcp_servers.a]\ncommand = 'x'\nenv_vars = ['T']\ntool_timeout_sec = 90\nenabled_tools = ['t']":                                `{"name":"a","command":["x"],"timeout":"1m30s"} -env.T`,
		"[mcp_servers.a]\nurl = 'http://a.invalid'\nhttp_headers = {K = 'v'}\nbearer_token_env_var = 'T'\nenv_http_headers = {L = 'L'}": `{"name":"a","url":"http://a.invalid","headers":{"K":"v"}} -headers.Authorization -headers.L`,
		"[mcp_servers.a]\ncommand = 'x'\nenabled = false":                                                                               "refused: it is disabled in the file",
		"[mcp_servers.a]\ncommand = x": "error: line 2 is not valid TOML",

		`// Zed
		{"context_servers": {"a": {"source": "custom", "command": "npx", "args": ["-y"], "env": {"K": "v"}},}}`: local,
		`{"context_servers": {"a": {"command": {"path": "npx", "args": ["-y"], "env": {"K": "v"}}, "settings": {}}}}`: local,
		`{"context_servers": {"a": {"url": "http://a.invalid", "headers": {"K": "v"}}}}`:                              `{"name":"a","url":"http://a.invalid","headers":{"K":"v"}}`,
		`{"context_servers": {"a": {"settings": {"token": "t"}}}}`:                                                    "refused: a Zed extension runs it, so the file has no command for it",
	} {
		got := describe(t, text)
		if got != want || !Is([]byte(text)) {
			t.Errorf("%s gave\n%s, want\n%s", text, got, want)
		}
	}
}

func TestLimitsOnTools(t *testing.T) {
	for fields, want := range map[string]string{
		`"enabled_tools": ["a", "b"], "disabled_tools": ["b"]`: "[a b] [b] ",
		`"includeTools": ["a"], "excludeTools": ["b"]`:         "[a] [b] ",
		`"disabledTools": ["b"]`:                               "[] [b] ",
		`"disabled_tools": []`:                                 "[] [] ",
		`"enabled_tools": []`:                                  "[] [*] ",
		`"includeTools": ["*"]`:                                "[*] [] its includeTools should be a list of tool names, without wildcards",
	} {
		servers, err := Read([]byte(`{"mcpServers": {"s": {"command": "x", ` + fields + `}}}`))
		if err != nil {
			t.Fatal(err)
		}
		s := servers[0]
		got := fmt.Sprintf("%v %v %s", s.Include, s.Exclude, s.Refusal.Text)
		if got != want || len(s.Omitted) > 0 {
			t.Errorf("%s gave %q without %v, want %q", fields, got, s.Omitted, want)
		}
	}
}

func TestATimeoutThatCannotBeStoredIsLeftOut(t *testing.T) {
	for _, seconds := range []string{"-5", "1e12"} {
		got := describe(t, "[mcp_servers.a]\ncommand = 'x'\ntool_timeout_sec = "+seconds)
		if got != `{"name":"a","command":["x"]} -tool_timeout_sec` {
			t.Errorf("%s gave %s", seconds, got)
		}
	}
}
