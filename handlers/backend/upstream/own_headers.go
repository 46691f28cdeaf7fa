package upstream

import (
	"net/http"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/wire"
)

// CheckHeaders refuses a header that MCP's own would replace, and a session id that all callers would share.
// Clients' files often repeat what MCP sends anyway, and that is let be.
func CheckHeaders(e *model.Endpoint) error {
	for _, header := range backend.SortedHeaders(e.Headers) {
		name := http.CanonicalHeaderKey(header.Name)
		isMedia := name == "Accept" || name == "Content-Type"
		agrees := strings.Contains(header.Value, "application/json") ||
			strings.Contains(header.Value, wire.EventStream) || header.Value == "*/*"
		if header.Value != model.Masked && (name == wire.SessionHeader || isMedia && !agrees) {
			return model.Invalid("headers", "upstream.header_of_mcp", "cannot set %s, which belongs to MCP", header.Name)
		}
	}
	return nil
}
