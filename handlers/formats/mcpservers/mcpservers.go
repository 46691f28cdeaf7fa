// Package mcpservers reads the JSON or TOML in which MCP clients keep their servers.
package mcpservers

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/jsonc"

	"github.com/catflap/catflap/handlers/formats/loose"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// MaxServers is the most that one file may hold.
const MaxServers = 1000

// Is reports whether text has servers in a place where clients keep them.
func Is(text []byte) bool {
	if codexTable.Match(text) {
		return true
	}
	if !bytes.Contains(text, []byte(`"mcpServers"`)) && !bytes.Contains(text, []byte(`servers"`)) {
		return false
	}
	top, err := parse(text)
	return err == nil && len(lists(top)) > 0
}

// Read returns the servers in their order. It also takes a bare list, with or without its braces,
// as a server's own instructions often give it.
func Read(text []byte) (servers []Server, err error) {
	top, err := parse(text)
	if err != nil {
		return nil, err
	}
	found := lists(top)
	if len(found) == 0 && holdsServer(top.JSON()) {
		found = append(found, top.JSON())
	}
	for _, list := range found {
		for name, entry := range wire.Items(list) {
			servers = append(servers, readServer(name, entry))
			if len(servers) > MaxServers {
				return nil, model.Problemf("mcpservers.too_many",
					"it has more than the limit of %d servers", MaxServers)
			}
		}
	}
	if len(servers) == 0 {
		return nil, model.Problemf("mcpservers.none",
			`it has no server; each needs a name and a command or url, under "mcpServers" or "servers"`)
	}
	return servers, nil
}

// fence is what comes along when text is copied out of Markdown.
var fence = regexp.MustCompile("(?m)^```[a-z5]*")

// parse takes the comments and trailing commas that editors allow in these files.
func parse(text []byte) (*loose.Object, error) {
	text = fence.ReplaceAll(text, nil)
	if codexTable.Match(text) {
		return parseCodex(text)
	}
	if bytes.HasPrefix(bytes.TrimSpace(jsonc.ToJSON(text)), []byte(`"`)) {
		text = slices.Concat([]byte("{"), text, []byte("\n}"))
	}
	value, err := loose.Clean(jsonc.ToJSON(text))
	return loose.Parse(value), err
}

// lists finds Claude's and Cursor's list, Zed's, VS Code's in mcp.json or settings.json,
// and those of Claude Code's projects.
func lists(top *loose.Object) (found []jsontext.Value) {
	for _, list := range []jsontext.Value{top.Raw("mcpServers"), top.Raw("context_servers")} {
		if list.Kind() == '{' {
			found = append(found, list)
		}
	}
	// Other kinds of file have "servers" too.
	for _, list := range []jsontext.Value{top.Raw("servers"), top.Raw("mcp.servers")} {
		if holdsServer(list) {
			found = append(found, list)
		}
	}
	for _, project := range wire.Items(top.Raw("projects")) {
		list := loose.Parse(project).Raw("mcpServers")
		if list.Kind() == '{' {
			found = append(found, list)
		}
	}
	return found
}

func holdsServer(list jsontext.Value) bool {
	for _, entry := range wire.Items(list) {
		o := loose.Parse(entry)
		if list.Kind() == '{' && (o.Has("command") || o.Raw(urlFields...) != nil) {
			return true
		}
	}
	return false
}
