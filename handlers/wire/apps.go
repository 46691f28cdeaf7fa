package wire

import "github.com/go-json-experiment/json/jsontext"

const (
	// AppsExtension is MCP Apps, by which a tool names a page for the client to show.
	AppsExtension = "io.modelcontextprotocol/ui"
	// AppsOnly is a value for the extensions of capabilities that declares MCP Apps and no other.
	AppsOnly = `{"` + AppsExtension + `":{"mimeTypes":["text/html;profile=mcp-app"]}}`
)

// DeclaresApps reports whether capabilities hold MCP Apps.
func DeclaresApps(capabilities jsontext.Value) bool {
	return Member(capabilities, "extensions", AppsExtension).Kind() == '{'
}

// IsForAppsAlone reports whether a tool's listing says that a page may call it and a model may not.
func IsForAppsAlone(listing jsontext.Value) bool {
	visibility := Member(listing, "_meta", "ui", "visibility")
	for _, audience := range Items(visibility) {
		if Text(audience) == "model" {
			return false
		}
	}
	return visibility.Kind() == '['
}
