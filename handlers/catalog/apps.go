package catalog

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// HasAppTools reports whether some tool is only for the pages of MCP Apps to call.
func (s *LiveServer) HasAppTools() bool { return s.tools.hasAppTools }

// WithoutAppTools leaves those out of a list, for a client that would show them to its model.
func WithoutAppTools(tools jsontext.Value) jsontext.Value {
	array := jsontext.Value("[")
	for _, listing := range wire.Items(tools) {
		if !wire.IsForAppsAlone(listing) {
			array = appendItem(array, listing)
		}
	}
	return append(array, ']')
}
