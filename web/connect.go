package web

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
)

// Connection is what a client needs to reach a server.
type Connection struct {
	Server string
	// Secret is empty but for the moment at which a key is made.
	Secret string
	// Stdio is the command that serves it without a key, and its arguments.
	Stdio []string
	// Sample is a tool that changes nothing and needs no arguments, if there is one.
	Sample string
}

type clientEntry struct {
	Type    string            `json:"type,omitzero"`
	URL     string            `json:"url,omitzero"`
	HTTPURL string            `json:"httpUrl,omitzero"`
	Headers map[string]string `json:"headers,omitzero"`
	Command string            `json:"command,omitzero"`
	Args    []string          `json:"args,omitzero"`
}

func (c Connection) secret() string { return cmp.Or(c.Secret, "YOUR_KEY") }

// clientName is the server's key without the dots that some clients refuse in a name.
func (c Connection) clientName() string { return strings.ReplaceAll(c.Server, ".", "-") }

func (c Connection) file(list string, entry clientEntry) string {
	encoded, _ := json.Marshal(
		map[string]map[string]clientEntry{list: {c.clientName(): entry}},
	) // Strings alone cannot fail.
	return IndentJSON(encoded)
}

func (c Connection) httpEntry(ctx context.Context, kind string) clientEntry {
	return clientEntry{
		Type:    kind,
		URL:     mcpURL(ctx, c.Server),
		Headers: c.headers(),
	}
}

func (c Connection) headers() map[string]string {
	return map[string]string{"Authorization": "Bearer " + c.secret()}
}

// geminiFile has no underscore in the name, at which Gemini CLI would split it when it matches policies.
func (c Connection) geminiFile(ctx context.Context, headers map[string]string) string {
	entry := clientEntry{HTTPURL: mcpURL(ctx, c.Server), Headers: headers}
	c.Server = strings.ReplaceAll(c.Server, "_", "-")
	return c.file("mcpServers", entry)
}

func (c Connection) codexTable(ctx context.Context) string {
	return fmt.Sprintf("[mcp_servers.%s]\nurl = %q\nhttp_headers = { Authorization = %q }",
		c.clientName(), mcpURL(ctx, c.Server), "Bearer "+c.secret())
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func (c Connection) claudeCommand(ctx context.Context) string {
	return "claude mcp add --transport http " + c.clientName() + " " + shellQuoted(mcpURL(ctx, c.Server)) +
		" \\\n  --header " + shellQuoted("Authorization: Bearer "+c.secret())
}

func (c Connection) curlCommand(ctx context.Context) string {
	request := `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	name, _ := json.Marshal(c.Sample)
	if c.Sample != "" {
		request = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":` + string(name) + `}}`
	}
	return strings.Join([]string{
		"curl " + shellQuoted(mcpURL(ctx, c.Server)), "-H " + shellQuoted("Authorization: Bearer "+c.secret()),
		"-H 'Content-Type: application/json' -H 'Accept: application/json'", "-d " + shellQuoted(request),
	}, " \\\n  ")
}
